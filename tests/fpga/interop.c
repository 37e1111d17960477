/* The caller's buffers and memory on a card, where XRT keeps two copies of each and leaves their agreement to us. */
#include <stdalign.h>
#include <sys/mman.h>

#include "fpga/bench.h"

static bool allows(cl_mem_flags flags, action a) {
    if (a == SET_CONSTANT || a == RUN_FROM)
        return !(flags & CL_MEM_WRITE_ONLY);
    return a != RUN_INTO || !(flags & CL_MEM_READ_ONLY);
}

static cl_mem part_of(cl_mem whole, size_t at, size_t count) {
    cl_mem part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){BYTES(at), BYTES(count)}, NULL);
    CHECK(part);
    return part;
}

typedef struct kind {
    const char *name;
    cl_mem_flags flags;
    size_t shift; /* of the caller's memory from a page, in floats */
} kind;

static cl_mem buffer_of_kind(const bench *b, const kind *k, const float *values) {
    static alignas(BYTES(PAGE)) float memory[COUNT + PAGE];
    const bool given = k->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    void *host = given ? memcpy(memory + k->shift, values, BYTES(COUNT)) : NULL;
    cl_mem made = clCreateBuffer(b->card.context, k->flags, BYTES(COUNT), host, NULL);
    CHECK(made);
    if (!given)
        WORKS(clEnqueueWriteBuffer(b->card.queue, made, CL_TRUE, 0, BYTES(COUNT), values, NO_WAIT));
    return made;
}

/* Every two actions in turn, and then a read by the first one's way. Each has a handle of its own, which cannot know
 * where the others have left the bytes. The three ways to the same bytes are a buffer and two sub-buffers of it. */
static void check_pairs(const void *data) {
    const kind *k = data;
    static const size_t starts[] = {0, 0, PAGE}, counts[] = {COUNT, 2 * PAGE, 2 * PAGE};
    static float model[COUNT];
    bench b = bench_on(open_target(NULL));
    for (int n = 0; n < 3 * ACTIONS * 3 * ACTIONS; n++) {
        const action actions[] = {n % ACTIONS, n / ACTIONS % ACTIONS, READ_IT};
        const int pair = n / (ACTIONS * ACTIONS), ways[] = {pair % 3, pair / 3, pair % 3};
        if (!allows(k->flags, actions[0]) || !allows(k->flags, actions[1]))
            continue;
        set_context("action %d by way %d, then action %d by way %d\n", actions[0], ways[0], actions[1], ways[1]);
        draw(&b, model, COUNT);
        cl_mem memories[3] = {buffer_of_kind(&b, k, model)};
        for (int i = 1; i < 3; i++)
            memories[i] = part_of(memories[0], starts[i], counts[i]);
        for (size_t i = 0; i < COUNT_OF(actions); i++) {
            snn_buffer *buffer;
            OK(snn_opencl_adopt_buffer(b.device, memories[ways[i]], &buffer));
            act(&b, actions[i], buffer, PAGE + AT - starts[ways[i]], model + PAGE + AT);
            snn_buffer_release(buffer);
        }
        WORKS(clReleaseMemObject(memories[1]) | clReleaseMemObject(memories[2]));
        snn_buffer *whole = adopt(&b, memories[0]);
        OK(snn_queue_copy(b.queue, b.spare, 0, whole, 0, BYTES(COUNT), NO_EVENTS));
        check_read(&b, b.spare, 0, model, COUNT);
        snn_buffer_release(whole);
    }
    close_bench(&b);
}

BEFORE_MAIN add_kinds(void) {
    static const kind kinds[] = {
        {"written", CL_MEM_READ_WRITE, 0},         {"copied", CL_MEM_COPY_HOST_PTR, 0},
        {"allocated", CL_MEM_ALLOC_HOST_PTR, 0},   {"in_pages", CL_MEM_USE_HOST_PTR, 0},
        {"across_pages", CL_MEM_USE_HOST_PTR, AT}, {"read_only", CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, 0},
        {"write_only", CL_MEM_WRITE_ONLY, 0},      {"write_only_in_pages", CL_MEM_WRITE_ONLY | CL_MEM_USE_HOST_PTR, 0},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_test(check_pairs, &kinds[i], ISOLATED, "interop/adopted/%s", kinds[i].name);
}

TEST(a_buffer_that_the_host_may_not_read) {
    bench b = bench_on(open_target(NULL));
    static float model[COUNT];
    const kind k = {"", CL_MEM_HOST_WRITE_ONLY, 0};
    for (action a = COPY_FROM; a < ACTIONS; a++) {
        draw(&b, model, COUNT);
        snn_buffer *buffer = adopt(&b, buffer_of_kind(&b, &k, model));
        act(&b, a, buffer, AT, model + AT);
        act(&b, COPY_FROM, buffer, AT, model + AT);
        act(&b, RUN_FROM, buffer, PAGE, model + PAGE);
        snn_buffer_release(buffer);
    }
    close_bench(&b);
}

TEST(two_queues_share_an_adopted_buffer) {
    bench b = bench_on(open_target(NULL)), other = b;
    static float model[COUNT];
    draw(&b, model, COUNT);
    snn_buffer *buffer = adopt(&b, new_buffer(&b.card, sizeof model, model));
    OK(snn_queue_create(b.device, NULL, &other.queue));
    OK(snn_queue_copy(b.queue, b.spare, 0, buffer, 0, sizeof model, NO_EVENTS));
    act(&other, COPY_FROM, buffer, AT, model + AT);
    check_read(&b, b.spare, 0, model, COUNT);
    snn_buffer_release(buffer);
    snn_queue_release(other.queue);
    close_bench(&b);
}

TEST(a_mapping_follows_a_fill_and_an_unmapping_at_its_address) {
    bench b = bench_on(open_target(NULL));
    snn_buffer *buffer;
    OK(snn_buffer_create(b.device, PART_BYTES, &buffer));
    for (int fills = 0; fills < 2; fills++) {
        float model[PART], *mapped;
        draw(&b, model, PART);
        OK(snn_queue_write(b.queue, b.own, 0, model, PART_BYTES, NO_EVENTS));
        const float first = b.next++;
        if (!fills)
            OK(snn_queue_map(b.queue, buffer, 0, PART_BYTES, SNN_MAP_WRITE, (void **)&mapped));
        /* These keep the queue busy. */
        for (int i = 0; i < 20; i++)
            run_copy(&b, fills ? buffer : b.spare, 0, b.own, 0);
        if (fills) {
            OK(snn_queue_fill(b.queue, buffer, 0, &first, sizeof first, sizeof first, NO_EVENTS));
        } else {
            memcpy(mapped, model, PART_BYTES);
            mapped[0] = first;
            OK(snn_queue_unmap(b.queue, buffer, mapped, NO_EVENTS));
        }
        OK(snn_queue_map(b.queue, buffer, 0, PART_BYTES, SNN_MAP_READ, (void **)&mapped));
        model[0] = first;
        check_floats(mapped, model, PART);
        OK(snn_queue_unmap(b.queue, buffer, mapped, NO_EVENTS));
    }
    snn_buffer_release(buffer);
    close_bench(&b);
}

TEST(memory_that_cannot_be_written) {
    bench b = bench_on(open_target(NULL));
    float *pages = mmap(NULL, BYTES(COUNT), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    draw(&b, pages, COUNT);
    CHECK(mprotect(pages + PAGE, BYTES(PAGE), PROT_READ) == 0);
    /* From before the page, from its start, and from within it. */
    const size_t starts[] = {0, PAGE, PAGE + AT};
    for (size_t i = 0; i < 2 * COUNT_OF(starts); i++) {
        const size_t start = starts[i / 2], size = BYTES(2 * PAGE - start);
        snn_buffer *buffer;
        if (i % 2)
            buffer = adopt(
                &b, clCreateBuffer(b.card.context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size, pages + start, NULL));
        else
            OK(snn_buffer_wrap(b.device, pages + start, size, &buffer));
        for (action a = RUN_INTO; a-- > 0;) {
            set_context("%s from float %zu, action %d\n", i % 2 ? "adopted" : "wrapped", start, a);
            act(&b, a, buffer, PAGE + AT - start, pages + PAGE + AT);
        }
        snn_buffer *twin;
        OK(snn_buffer_wrap(b.device, pages + PAGE + AT, 4, &twin));
        CHECK(snn_buffer_overlaps(buffer, 0, size, twin, 0, 4));
        snn_buffer_release(twin);
        snn_buffer_release(buffer);
    }
    close_bench(&b);
    munmap(pages, BYTES(COUNT));
}

TEST(sub_buffers_within_a_page) {
    bench b = bench_on(open_target(NULL));
    static float model[COUNT];
    draw(&b, model, COUNT);
    cl_mem whole = buffer_of_kind(&b, &(kind){"", 0, 0}, model), odd = part_of(whole, 1, PAGE);
    snn_buffer *buffer;
    UNSUPPORTED(snn_opencl_adopt_buffer(b.device, odd, &buffer), "starts at byte 4|adopt its parent");
    CHECK(!buffer);
    buffer = adopt(&b, part_of(whole, 32, PAGE));
    const action taken[] = {RUN_FROM, RUN_INTO, READ_IT, WRITE_IT, MAP_IT, MAP_TO_WRITE, RUN_FROM, FILL_IT};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        act(&b, taken[i], buffer, AT, model + 32 + AT);
    INVALID(snn_queue_copy(b.queue, b.own, 0, buffer, 0, 4, NO_EVENTS), "CL_MISALIGNED_SUB_BUFFER_OFFSET");
    snn_buffer_release(buffer);
    WORKS(clReleaseMemObject(odd));
    buffer = adopt(&b, whole);
    check_read(&b, buffer, 0, model, COUNT);
    snn_buffer_release(buffer);
    close_bench(&b);
}
