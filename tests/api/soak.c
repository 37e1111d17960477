/* Long use takes no more memory than short use. */
#include <malloc.h>

#include "harness/layer.h"

enum { RUNS = 100000, CYCLES = 10000 };

/* Of the library and the driver alike. A sanitizer has a heap of its own, and finds leaks itself. */
static int64_t heap_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* The smallest allocation has 16 bytes, so a leak of one in each round would be far over the bound. */
static void check_flat(void (*round)(layer *, int), int rounds) {
    layer l = make_layer(standard_activation());
    int64_t early = 0;
    for (int i = 0; i < rounds; i++) {
        if (i % 100 == 0)
            OK(snn_queue_finish(l.t.queue));
        early = i == rounds / 10 ? heap_in_use() : early;
        round(&l, i);
    }
    check_layer(&l);
    const int64_t growth = heap_in_use() - early;
    if (growth > 4 * (int64_t)rounds)
        FAIL("the heap grew by %" PRId64 " bytes", growth);
    free_layer(&l);
}

static void run(layer *l, int number) {
    snn_event *event = NULL;
    OK(snn_op_run(l->op, l->t.queue, l->args, l->count, NULL, 0, number % 2 ? &event : NULL));
    snn_event_release(event);
}

TEST_WITH(ON_HARDWARE, runs) {
    check_flat(run, RUNS);
}

static void cycle(layer *l, int number) {
    (void)number;
    snn_queue *queue;
    snn_buffer *buffer;
    snn_op *op;
    OK(snn_queue_create(l->t.device, NULL, &queue));
    OK(snn_buffer_create(l->t.device, 4096, &buffer));
    OK(l->t.c.type->create(l->t.device, &l->t.c, &op));
    OK(snn_op_set_constant(op, queue, arg_of(l, SNN_ARG_INPUT), NO_EVENTS));
    OK(snn_op_run(op, queue, arg_of(l, SNN_ARG_OUTPUT), 1, NO_EVENTS));
    snn_op_release(op);
    snn_buffer_release(buffer);
    snn_queue_release(queue);
}

TEST_WITH(ON_HARDWARE, creations_and_releases) {
    check_flat(cycle, CYCLES);
}
