/* Making and reading constants. The host's own operators compute them, so folding needs no second implementation. */
#include "net/graph/graph.h"

snn_status snni_constant(graph *g, view shape, const void *data, view *result) {
    TRY(snni_check_shape(&shape));
    *result = snni_dense(shape, NULL);
    TRY(snni_add_block(g, result, BLOCK_CONSTANT, shape.type));
    result->block->data = data;
    return SNN_OK;
}

snn_status snni_model_constant(graph *g, const model_tensor *t, view *result) {
    TRY(snni_constant(g, snni_shape_of(&t->tensor), t->data, result));
    if (t->data || !result->block->elements)
        return SNN_OK;
    void *data = snni_scrap(g, (size_t)result->block->elements, snn_type_size(result->type));
    result->block->data = data;
    return data ? snni_read_tensor(t, data) : NO_HOST_MEMORY();
}

snn_status snni_scalar(graph *g, snn_type type, double value, view *result) {
    double *data = snni_scrap(g, 1, sizeof *data);
    if (!data)
        return NO_HOST_MEMORY();
    *data = value;
    TRY(snni_constant(g, (view){.type = SNN_F64}, data, result));
    return snni_cast(g, result, type);
}

static snn_status bind(const graph *g, const step *s, snn_arg *args, size_t *count) {
    for (slot i = 0; i < SLOT_COUNT; i++) {
        const view *v = &s->slots[i];
        if (!is_present(v))
            continue;
        snn_arg *arg = &args[(*count)++];
        *arg = snn_arg_at(snni_role_of(s, i), NULL, (uint64_t)snni_byte_offset(v));
        TRY(snni_elements(v) == 0
                ? snn_buffer_create(g->host, 0, &arg->buffer)
                : snn_buffer_wrap(g->host, (void *)v->block->data, (uint64_t)bytes_of(v->block), &arg->buffer));
    }
    return SNN_OK;
}

snn_status snni_run_now(graph *g, const step *s) {
    snn_op *op;
    TRY(snni_create_op(s, 0, g->host, (snn_op_options){.flags = SNN_OP_IGNORE_TUNING}, &op));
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

static snn_status read_into(graph *g, const view *v, snn_type type, void *values) {
    block memory = {.kind = BLOCK_CONSTANT, .type = type, .elements = snni_elements(v), .data = values};
    step s = snni_new_step(STEP_COPY, *v);
    s.slots[OUTPUT] = snni_dense(*v, NULL);
    s.slots[OUTPUT].block = &memory;
    return snni_run_now(g, &s);
}

static snn_status read_list(graph *g, const view *v, snn_type type, void **values) {
    const int64_t count = snni_elements(v);
    if (!is_constant(v))
        return UNSUPPORTED("a tensor that decides a shape or a setting is not known at compile time");
    if (count > LONGEST_LIST)
        return UNSUPPORTED("a list has %" PRId64 " numbers, which passes the limit of %d", count, LONGEST_LIST);
    *values = snni_scrap(g, (size_t)count, snn_type_size(type));
    return *values ? read_into(g, v, type, *values) : NO_HOST_MEMORY();
}

snn_status snni_read_reals(graph *g, const view *v, double **values) {
    void *list;
    TRY(read_list(g, v, SNN_F64, &list));
    *values = list;
    return SNN_OK;
}

snn_status snni_read_integers(graph *g, const view *v, int64_t **values) {
    void *list;
    TRY(read_list(g, v, SNN_I64, &list));
    *values = list;
    return SNN_OK;
}

bool snni_is_scalar(graph *g, const view *v, double *value) {
    int64_t low, high;
    snni_reach(v, &low, &high);
    if (!is_present(v) || !is_constant(v) || snni_elements(v) == 0 || low != high)
        return false;
    const view one = {.type = v->type, .offset = v->offset, .block = v->block};
    return read_into(g, &one, SNN_F64, value) == SNN_OK;
}
