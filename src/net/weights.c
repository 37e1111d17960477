/* Handing constants to operators. They pass one by one through a buffer that holds the largest, so the weights are
 * never held three times. A buffer for each would leave holes between the packed weights that the heap cannot give
 * back. */
#include "net/network.h"

static bool is_filter(const step *s, slot i) {
    return is_product(s) && i == OTHER;
}

step snni_with_packed_constants(const graph *g, const step *s, block blocks[OUTPUT]) {
    step packed = *s;
    for (slot i = 0; i < OUTPUT; i++) {
        const view *v = &s->slots[i];
        if (!is_present(v) || !is_constant(v))
            continue;
        view dense = is_filter(s, i) ? snni_dense(*v, v) : snni_dense(snni_without_repeats(*v), &s->slots[OUTPUT]);
        const snn_type type = is_product(s) && i <= OTHER ? snni_stored_type(g, v->type)
                              : only_moves(s)             ? v->block->type
                                                          : v->type;
        blocks[i] = (block){.kind = BLOCK_CONSTANT, .type = type, .elements = snni_elements(&dense)};
        dense.block = &blocks[i];
        (void)snni_broadcast(&dense, v);
        packed.slots[i] = dense;
    }
    return packed;
}

/* Has a copy of the filter scale each output channel. */
static snn_status add_factors(graph *g, const step *s, step *copy) {
    view channels;
    copy->slots[INPUT] = snni_by_channel(s, copy->slots[INPUT], &channels);
    copy->slots[OUTPUT] = snni_by_channel(s, copy->slots[OUTPUT], &channels);
    channels.type = SNN_F64;
    return snni_constant(g, channels, s->factors, &copy->slots[SCALE]);
}

static snn_status fill(graph *g, const step *s, slot i, view to, void *memory) {
    block mapped = *to.block;
    mapped.data = memory;
    to.block = &mapped;
    step copy = snni_new_step(STEP_COPY, is_filter(s, i) ? s->slots[i] : snni_without_repeats(s->slots[i]));
    copy.slots[OUTPUT] = snni_without_repeats(to);
    if (is_filter(s, i) && s->factors)
        TRY(add_factors(g, s, &copy));
    return snni_run_now(g, &copy);
}

static int64_t largest_constant(const graph *g) {
    int64_t largest = 0;
    for (size_t n = 0; n < g->step_count; n++) {
        block blocks[OUTPUT] = {0};
        snni_with_packed_constants(g, &g->steps[n], blocks);
        for (slot i = 0; i < OUTPUT; i++)
            largest = max64(largest, bytes_of(&blocks[i]));
    }
    return largest;
}

static snn_status stage(graph *g, const step *s, slot i, const view *to, staging *through) {
    if (!through->buffer)
        TRY(snn_buffer_create(through->device, (uint64_t)largest_constant(g), &through->buffer));
    const uint64_t size = (uint64_t)bytes_of(to->block);
    if (size == 0)
        return SNN_OK;
    void *memory;
    TRY(snn_queue_map(through->queue, through->buffer, 0, size, SNN_MAP_WRITE, &memory));
    TRY(fill(g, s, i, *to, memory));
    return snn_queue_unmap(through->queue, through->buffer, memory, NULL, 0, NULL);
}

snn_status snni_set_constants(graph *g, const step *s, const step *packed, snn_op *op, staging *through) {
    for (slot i = 0; i < OUTPUT; i++) {
        const view *to = &packed->slots[i];
        if (!is_present(to) || !is_constant(to))
            continue;
        TRY(stage(g, s, i, to, through));
        const snn_arg arg = {.role = snni_role_of(s, i), .buffer = through->buffer};
        TRY(snn_op_set_constant(op, through->queue, &arg, NULL, 0, NULL));
    }
    return snn_queue_finish(through->queue);
}
