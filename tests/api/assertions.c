/* snn_queue_assert() on any device, where its failure comes from the call itself or from a later wait. */
#include <pthread.h>

#include "harness/layer.h"

static const snn_range digits[] = {{.name = "the first", .least = 0, .most = 9},
                                   {.name = "the second", .least = INT64_MIN, .most = -(INT64_C(1) << 60)}};

/* The values start at offset 3. */
static snn_status assert_and_finish(int64_t first, int64_t second) {
    const int64_t values[] = {first, second};
    snn_buffer *buffer = filled_buffer(3 + sizeof values, 0);
    OK(snn_queue_write(test_queue(), buffer, 3, values, sizeof values, NO_EVENTS));
    const snn_status status = snn_queue_assert(test_queue(), buffer, 3, digits, COUNT_OF(digits), NO_EVENTS);
    snn_buffer_release(buffer);
    return status == SNN_OK ? snn_queue_finish(test_queue()) : status;
}

TEST(both_ends_of_a_range_are_in_it) {
    OK(assert_and_finish(0, INT64_MIN));
    OK(assert_and_finish(9, digits[1].most));
}

TEST(the_first_value_out_of_range_is_named_and_the_queue_goes_on) {
    FAILS(assert_and_finish(10, 0), SNN_ERROR_OUT_OF_RANGE, "the first is 10, but must be from 0 to 9");
    FAILS(assert_and_finish(-1, INT64_MIN), SNN_ERROR_OUT_OF_RANGE, "the first is -1,");
    FAILS(assert_and_finish(5, digits[1].most + 1), SNN_ERROR_OUT_OF_RANGE, "the second is -1152921504606846975,");
    OK(snn_queue_finish(test_queue()));
    OK(assert_and_finish(5, INT64_MIN));
}

/* Every assertion holds, so a failure means that a wait has looked at values that were not read yet. */
static void *assert_and_wait(void *buffer) {
    for (int round = 0; round < 300; round++) {
        snn_event *event;
        OK(snn_queue_assert(test_queue(), buffer, 0, &(snn_range){"the word", -1, -1, {0}}, 1, NULL, 0, &event));
        OK(round % 4 ? snn_event_wait(event) : snn_queue_finish(test_queue()));
        snn_event_release(event);
    }
    return NULL;
}

TEST(threads_share_a_queue) {
    snn_buffer *buffer = filled_buffer(8, 0xff);
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, assert_and_wait, buffer) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    snn_buffer_release(buffer);
}

TEST(no_range_is_no_work) {
    snn_buffer *buffer = filled_buffer(8, 0xff);
    snn_event *event;
    OK(snn_queue_assert(test_queue(), buffer, 8, NULL, 0, NULL, 0, &event));
    OK(snn_event_wait(event));
    snn_event_release(event);
    snn_buffer_release(buffer);
}

TEST(bad_assertions) {
    snn_queue *queue = test_queue();
    snn_buffer *buffer = filled_buffer(16, 0);
    snn_event *event = (snn_event *)buffer;
    INVALID(snn_queue_assert(NULL, buffer, 0, digits, 1, NULL, 0, &event), "snn_queue_assert|queue|NULL");
    CHECK(event == NULL);
    INVALID(snn_queue_assert(queue, NULL, 0, digits, 1, NO_EVENTS), "buffer|NULL");
    INVALID(snn_queue_assert(queue, buffer, 0, NULL, 1, NO_EVENTS), "ranges|NULL");
    INVALID(snn_queue_assert(queue, buffer, 1, digits, 2, NO_EVENTS), "16");
    INVALID(snn_queue_assert(queue, buffer, 0, digits, SIZE_MAX, NO_EVENTS), "16");
    INVALID(snn_queue_assert(queue, buffer, 0, &(snn_range){.most = 1}, 1, NO_EVENTS), "ranges[0].name");
    INVALID(snn_queue_assert(queue, buffer, 0, &(snn_range){.name = "", .reserved = {0, 1}}, 1, NO_EVENTS), "reserved");
    INVALID(snn_queue_assert(queue, buffer, 0, digits, 1, NULL, 1, NULL), "wait");
    snn_buffer_release(buffer);
}
