/* Running a step while compiling. The host's own operators do that, so folding needs no second implementation. */
#include "net/graph/graph.h"

/* Shapes and biases are copied for every change of shapes, and creating an operator would cost more than the work. */
enum { SHORT_COPY = 1 << 12 };

static void *element_at(const view *v, int64_t index) {
    int64_t offset = v->offset;
    for (int axis = v->rank; axis-- > 0; index /= v->sizes[axis])
        offset += index % v->sizes[axis] * v->strides[axis];
    return (char *)v->block->data + offset * (int64_t)snn_type_size(v->block->type);
}

bool snni_copy_short(const view *from, const view *to) {
    const snn_type type = from->block->type;
    const bool widens = type == SNN_F32 && to->block->type == SNN_F64;
    const int64_t count = snni_view_elements(to);
    if (count > SHORT_COPY || (type != to->block->type && !widens))
        return false;
    const int last = to->rank ? to->rank - 1 : 0;
    const int64_t length = to->rank ? to->sizes[last] : 1, size = (int64_t)snn_type_size(type);
    for (int64_t first = 0; first < count; first += length) {
        const char *source = element_at(from, first);
        char *target = element_at(to, first);
        for (int64_t i = 0; i < length; i++) {
            if (widens)
                ((double *)target)[i * to->strides[last]] = ((const float *)source)[i * from->strides[last]];
            else
                memcpy(target + i * to->strides[last] * size, source + i * from->strides[last] * size, (size_t)size);
        }
    }
    return true;
}

static snn_status bind(const graph *g, const step *s, snn_arg *args, size_t *count) {
    for (slot i = 0; i < SLOT_COUNT; i++) {
        const view *v = &s->slots[i];
        if (!is_present(v))
            continue;
        snn_arg *arg = &args[(*count)++];
        *arg = snn_arg_at(snni_role_of(s, i), NULL, (uint64_t)snni_byte_offset(v));
        TRY(snni_view_elements(v) == 0
                ? snn_buffer_create(g->host, 0, &arg->buffer)
                : snn_buffer_wrap(g->host, (void *)v->block->data, (uint64_t)bytes_of(v->block), &arg->buffer));
    }
    return SNN_OK;
}

snn_status snni_run_now(graph *g, const step *s) {
    if (s->kind == STEP_COPY && !is_present(&s->slots[SCALE]) && snni_copy_short(&s->slots[INPUT], &s->slots[OUTPUT]))
        return SNN_OK;
    snn_op *op;
    TRY(snni_create_op(s, 0, g->host, (snn_op_options){.flags = SNN_OP_IGNORE_TUNING}, NULL, &op));
    snn_arg args[SLOT_COUNT];
    size_t count = 0;
    snn_status status = bind(g, s, args, &count);
    if (status == SNN_OK)
        status = snn_op_run(op, g->host_queue, args, count, NULL, 0, NULL);
    if (status == SNN_OK)
        status = snn_queue_finish(g->host_queue);
    while (count)
        snn_buffer_release(args[--count].buffer);
    snn_op_release(op);
    return status;
}
