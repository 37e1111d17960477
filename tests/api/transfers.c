/* Buffers, and moving bytes to, from and between them. */
#include <stdalign.h>

#include "harness/layer.h"

enum { SIZE = 4096 };

TEST(buffers_have_the_size_asked_for) {
    const uint64_t sizes[] = {0, 1, 63, 1000003};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        snn_buffer *buffer = filled_buffer(sizes[i], 9);
        assert_int_equal(snn_buffer_size(buffer), sizes[i]);
        check_bytes(buffer, 0, sizes[i], 9);
        snn_buffer_release(buffer);
    }
    assert_int_equal(snn_buffer_size(NULL), 0);
}

static uint64_t alignment_of(const snn_buffer *buffer) {
    snn_buffer_info info = SNN_BUFFER_INFO_INIT;
    OK(snn_buffer_get_info(buffer, &info));
    CHECK(!info.read_only && !info.write_only);
    return info.alignment;
}

TEST(buffers_tell_their_alignment_and_overlap) {
    static alignas(128) char memory[256];
    snn_buffer *own = filled_buffer(256, 0), *whole, *part;
    OK(snn_buffer_wrap(test_device(), memory, 256, &whole));
    OK(snn_buffer_wrap(test_device(), memory + 72, 8, &part));
    CHECK(alignment_of(own) == 64 && alignment_of(whole) == 64 && alignment_of(part) == 8);
    INVALID(snn_buffer_get_info(NULL, &(snn_buffer_info)SNN_BUFFER_INFO_INIT), "buffer is NULL");
    INVALID(snn_buffer_get_info(own, &(snn_buffer_info){0}), "struct_size");
    for (uint64_t at = 68; at < 82; at++) {
        const int shared = at > 70 && at < 80;
        CHECK(snn_buffer_overlaps(whole, at, 2, part, 0, UINT64_MAX) == shared);
        CHECK(snn_buffer_overlaps(part, 0, 8, whole, at, 2) == shared);
        CHECK(snn_buffer_overlaps(own, 72, 8, own, at, 2) == shared);
    }
    CHECK(!snn_buffer_overlaps(own, 0, 256, whole, 0, 256) && !snn_buffer_overlaps(own, 0, 256, own, 8, 0));
    CHECK(!snn_buffer_overlaps(whole, 0, 256, part, UINT64_MAX, 8) && !snn_buffer_overlaps(NULL, 0, 1, NULL, 0, 1));
    snn_buffer_release(part);
    snn_buffer_release(whole);
    snn_buffer_release(own);
}

TEST(bad_buffers) {
    char byte;
    snn_buffer *buffer = (snn_buffer *)&byte;
    const uint64_t largest = info_of(test_device()).max_buffer_size;
    FAILS(snn_buffer_create(test_device(), largest + 1, &buffer), SNN_ERROR_OUT_OF_MEMORY, "largest");
    CHECK(buffer == NULL);
    FAILS(snn_buffer_create(test_device(), UINT64_MAX, &buffer), SNN_ERROR_OUT_OF_MEMORY, "18446744073709551615");
    INVALID(snn_buffer_create(NULL, 1, &buffer), "device|NULL");
    INVALID(snn_buffer_create(test_device(), 1, NULL), "buffer|NULL");
    INVALID(snn_buffer_wrap(test_device(), NULL, 1, &buffer), "memory|NULL");
}

/* Random transfers with no waits between them, beside the same on plain memory. */
TEST(transfers_run_in_order_and_touch_only_their_ranges) {
    static unsigned char source[SIZE], model[2][SIZE], got[SIZE];
    rng r = {settings.seed};
    for (size_t i = 0; i < SIZE; i++)
        source[i] = (unsigned char)random_bits(&r);
    snn_buffer *buffers[] = {filled_buffer(SIZE, 0), filled_buffer(SIZE, 0)};
    memset(model, 0, sizeof model);
    for (int step = 0; step < 300; step++) {
        const int64_t to = between(&r, 0, 1), from = between(&r, 0, 1), unit = step % 3 ? 1 : 1 << step / 3 % 8;
        const int64_t size = between(&r, 0, 512 / unit) * unit;
        const int64_t at = between(&r, 0, (SIZE - size) / unit) * unit, start = between(&r, 0, SIZE - 512);
        if (step % 3 == 0) {
            unsigned char pattern[128];
            memcpy(pattern, &source[start], sizeof pattern);
            OK(snn_queue_fill(test_queue(), buffers[to], at, pattern, unit, size, NO_EVENTS));
            memset(pattern, 0, sizeof pattern);
            for (int64_t i = 0; i < size; i++)
                model[to][at + i] = source[start + i % unit];
        } else if (step % 3 == 1) {
            OK(snn_queue_write(test_queue(), buffers[to], at, &source[start], size, NO_EVENTS));
            memcpy(&model[to][at], &source[start], size);
        } else if (to != from || llabs(at - start) >= size) {
            OK(snn_queue_copy(test_queue(), buffers[to], at, buffers[from], start, size, NO_EVENTS));
            memcpy(&model[to][at], &model[from][start], size);
        }
    }
    for (int i = 0; i < 2; i++) {
        read_now(buffers[i], 0, got, 13);
        read_now(buffers[i], 13, got + 13, SIZE - 13);
        assert_memory_equal(got, model[i], SIZE);
        snn_buffer_release(buffers[i]);
    }
}

TEST(bad_transfers_write_nothing) {
    snn_queue *queue = test_queue();
    snn_buffer *buffer = filled_buffer(256, 5), *foreign;
    snn_device *other = open_target(NULL);
    OK(snn_buffer_create(other, 256, &foreign));
    unsigned char data[512] = {0};
    INVALID(snn_queue_write(queue, buffer, 1, data, 256, NO_EVENTS), "snn_queue_write|too small|256");
    INVALID(snn_queue_write(queue, buffer, UINT64_MAX, data, 2, NO_EVENTS), "too small");
    INVALID(snn_queue_write(queue, buffer, 0, NULL, 1, NO_EVENTS), "data|NULL");
    INVALID(snn_queue_write(queue, NULL, 0, data, 1, NO_EVENTS), "buffer|NULL");
    INVALID(snn_queue_write(NULL, buffer, 0, data, 1, NO_EVENTS), "queue|NULL");
    INVALID(snn_queue_write(queue, foreign, 0, data, 1, NO_EVENTS), "another device");
    INVALID(snn_queue_read(queue, buffer, 2, data, UINT64_MAX, NO_EVENTS), "snn_queue_read|too small");
    INVALID(snn_queue_read(queue, buffer, 257, data, 0, NO_EVENTS), "too small");
    INVALID(snn_queue_read(queue, buffer, 0, NULL, 1, NO_EVENTS), "data|NULL");
    INVALID(snn_queue_copy(queue, buffer, 0, buffer, 63, 64, NO_EVENTS), "overlap");
    INVALID(snn_queue_copy(queue, buffer, 63, buffer, 0, 64, NO_EVENTS), "overlap");
    INVALID(snn_queue_copy(queue, buffer, 200, buffer, 0, 64, NO_EVENTS), "destination|too small");
    INVALID(snn_queue_copy(queue, buffer, 0, buffer, 200, 64, NO_EVENTS), "source|too small");
    INVALID(snn_queue_copy(queue, buffer, 0, foreign, 0, 64, NO_EVENTS), "source|another device");
    INVALID(snn_queue_fill(queue, buffer, 0, data, 0, 64, NO_EVENTS), "pattern_size|0");
    INVALID(snn_queue_fill(queue, buffer, 0, data, 3, 63, NO_EVENTS), "pattern_size|3");
    INVALID(snn_queue_fill(queue, buffer, 0, data, 256, 256, NO_EVENTS), "pattern_size|256");
    INVALID(snn_queue_fill(queue, buffer, 2, data, 4, 64, NO_EVENTS), "pattern_size|offset 2");
    INVALID(snn_queue_fill(queue, buffer, 0, data, 4, 66, NO_EVENTS), "pattern_size|size 66");
    INVALID(snn_queue_fill(queue, buffer, 0, NULL, 4, 64, NO_EVENTS), "pattern|NULL");
    check_bytes(buffer, 0, 256, 5);
    CHECK(data[0] == 0);
    snn_buffer_release(buffer);
    snn_buffer_release(foreign);
    snn_device_release(other);
}

TEST(a_mapping_sees_earlier_work_and_later_work_sees_it) {
    snn_queue *queue = test_queue();
    snn_buffer *buffer = filled_buffer(SIZE, 1);
    OK(snn_queue_fill(queue, buffer, 100, &(unsigned char){2}, 1, 100, NO_EVENTS));
    void *memory;
    OK(snn_queue_map(queue, buffer, 99, 200, SNN_MAP_READ_WRITE, &memory));
    unsigned char *bytes = memory;
    CHECK(bytes[0] == 1 && bytes[1] == 2 && bytes[100] == 2 && bytes[101] == 1);
    bytes[0] = 2;
    OK(snn_queue_unmap(queue, buffer, memory, NO_EVENTS));

    OK(snn_queue_map(queue, buffer, 1001, 50, SNN_MAP_WRITE, &memory));
    memset(memory, 3, 50);
    OK(snn_queue_unmap(queue, buffer, memory, NO_EVENTS));
    check_bytes(buffer, 0, 99, 1);
    check_bytes(buffer, 99, 101, 2);
    check_bytes(buffer, 200, 801, 1);
    check_bytes(buffer, 1001, 50, 3);
    check_bytes(buffer, 1051, SIZE - 1051, 1);
    snn_buffer_release(buffer);
}

TEST(bad_mappings) {
    snn_queue *queue = test_queue();
    snn_buffer *buffer = filled_buffer(256, 5);
    char data[4] = {0};
    void *memory = data, *second;
    INVALID(snn_queue_map(queue, buffer, 0, 0, SNN_MAP_READ, &memory), "size");
    CHECK(memory == NULL);
    INVALID(snn_queue_map(queue, buffer, 200, 57, SNN_MAP_READ, &memory), "too small");
    INVALID(snn_queue_map(queue, buffer, 0, 4, (snn_map_access)0, &memory), "access|0");
    INVALID(snn_queue_map(queue, buffer, 0, 4, SNN_MAP_READ, NULL), "memory|NULL");
    INVALID(snn_queue_unmap(queue, buffer, data, NO_EVENTS), "not mapped");

    OK(snn_queue_map(queue, buffer, 0, 4, SNN_MAP_READ, &memory));
    INVALID(snn_queue_map(queue, buffer, 128, 4, SNN_MAP_READ, &second), "mapped");
    INVALID(snn_queue_write(queue, buffer, 128, data, 4, NO_EVENTS), "mapped");
    INVALID(snn_queue_read(queue, buffer, 128, data, 4, NO_EVENTS), "mapped");
    INVALID(snn_queue_unmap(queue, buffer, data, NO_EVENTS), "memory");
    INVALID(snn_queue_unmap(queue, buffer, memory, NULL, 1, NULL), "wait");
    OK(snn_queue_unmap(queue, buffer, memory, NO_EVENTS));
    INVALID(snn_queue_unmap(queue, buffer, memory, NO_EVENTS), "not mapped");
    check_bytes(buffer, 0, 256, 5);
    snn_buffer_release(buffer);
}

TEST(wrapped_memory_is_the_buffer) {
    static alignas(4096) float values[256];
    for (int i = 0; i < 256; i++)
        values[i] = (float)(i - 128);
    layer l = make_layer(standard_activation());
    snn_buffer *buffer;
    OK(snn_buffer_wrap(test_device(), values, sizeof values, &buffer));
    l.args[0] = snn_arg_at(SNN_ARG_INPUT, buffer, 0);
    l.args[1] = snn_arg_at(SNN_ARG_OUTPUT, buffer, 0);
    OK(run_layer(&l));
    void *memory;
    OK(snn_queue_map(test_queue(), buffer, 0, sizeof values, SNN_MAP_READ, &memory));
    assert_ptr_equal(memory, values);
    for (int i = 0; i < 256; i++)
        CHECK(values[i] == (float)(i < 128 ? 0 : i - 128));
    OK(snn_queue_unmap(test_queue(), buffer, memory, NO_EVENTS));
    snn_buffer_release(buffer);
    free_layer(&l);
}
