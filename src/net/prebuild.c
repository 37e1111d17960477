/* Building a network's kernels on all cores. Threads run ahead of the compiling one, create each distinct operator and
 * drop it. The device keeps the kernels, and the compiling thread meets and reports any failure itself. */
#include <sched.h>

#include "base/threads.h"
#include "net/network.h"

/* Fewer operators are not worth a thread. */
enum { LEAST_STEPS = 8 };

static void *build_ahead(void *context) {
    prebuild *p = context;
    for (size_t n; (n = atomic_fetch_add(&p->next, 1)) < p->count;) {
        block blocks[OUTPUT];
        step packed = *p->steps[n];
        snni_pack_constants(p->g, &packed, blocks);
        const snn_op_options options = {.math = p->g->options.math,
                                        .flags = p->g->options.op_flags |
                                                 (has_constant_filter(&packed) ? SNN_OP_CONSTANT_FILTER : 0)};
        snn_op *op;
        if (snni_create_op(&packed, SNN_DEFAULT_ALIGNMENT, p->device, options, NULL, &op) == SNN_OK)
            snn_op_release(op);
    }
    return NULL;
}

static snn_status list_distinct(graph *g, prebuild *p) {
    p->steps = snni_scratch(g, g->step_count, sizeof(const step *));
    if (!p->steps)
        return NO_HOST_MEMORY();
    for (size_t n = 0; n < g->step_count; n++) {
        resource *seen;
        TRY(snni_hold(g->resources, snni_operator_key(&g->steps[n]), &seen));
        if (seen->holders == 1)
            p->steps[p->count++] = &g->steps[n];
    }
    return SNN_OK;
}

snn_status snni_start_prebuild(graph *g, snn_device *device, prebuild *p) {
    *p = (prebuild){.g = g, .device = device};
    /* Tuning needs a quiet device, and a change of shapes plans under limits that a new operator does not have.
     * Oclgrind crashes when two threads use it. */
    if (strcmp(g->device.backend, "opencl") != 0 || g->options.op_flags & SNN_OP_TUNE || g->is_reshaping ||
        strcmp(g->device.platform, "Oclgrind") == 0)
        return SNN_OK;
    TRY(list_distinct(g, p));
    cpu_set_t cores;
    if (p->count < LEAST_STEPS || sched_getaffinity(0, sizeof cores, &cores) != 0)
        return SNN_OK;
    /* Neighbouring steps often wait for one kernel, so there are more threads than cores. */
    const int64_t wanted = min64(min64(2 * (CPU_COUNT(&cores) - INT64_C(1)), MOST_BUILDERS), (int64_t)p->count);
    while (p->thread_count < wanted && start_thread(&p->threads[p->thread_count], build_ahead, p))
        p->thread_count++;
    return SNN_OK;
}

void snni_end_prebuild(prebuild *p) {
    atomic_store(&p->next, p->count);
    while (p->thread_count)
        pthread_join(p->threads[--p->thread_count], NULL);
}
