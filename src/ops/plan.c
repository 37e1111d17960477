/* Planning an operator's steps, and laying out its workspace. */
#include <stdlib.h>

#include "base/clock.h"
#include "ops/op.h"

static plan_request request_for(const lowered_op *op, const step *s) {
    plan_request request = op->request;
    request.constant_filter = request.promised_filter = snni_is_promised_constant(op, s->slots[SLOT_FILTER].operand);
    request.workspace_taken = (uint64_t)op->temporary_bytes;
    if (!s->main) {
        request.algorithm = SNN_ALGORITHM_AUTO;
        request.variant = 0;
    }
    return request;
}

static snn_status check_limit(const lowered_op *op, int64_t size) {
    if ((uint64_t)size <= op->request.workspace_limit)
        return SNN_OK;
    return UNSUPPORTED("it needs %" PRId64 " bytes of workspace, but %s allows %" PRIu64, size,
                       snni_limit_name(&op->request), op->request.workspace_limit);
}

/* The steps take turns in the part of the workspace that follows the temporaries. */
static snn_status plan_steps(snn_op *op, snn_op *source, uint64_t start) {
    lowered_op *l = &op->lowered;
    snn_device *device = op->device;
    TRY(check_limit(l, l->temporary_bytes));
    bool has_main = false;
    for (size_t i = 0; i < l->step_count; i++)
        has_main |= l->steps[i].main;
    if (!has_main && l->request.variant > 1)
        return UNSUPPORTED("options.variant is %" PRIu32 ", but with nothing to compute there is only 1",
                           l->request.variant);
    for (size_t i = 0; i < l->step_count; i++)
        l->steps[i].problem.request = request_for(l, &l->steps[i]);
    if (source)
        TRY(snni_share_constants(op, source));
    if (l->request.tune)
        TRY(snni_op_tune(op, start));
    int64_t shared = 0;
    for (step *s = l->steps; s && s < l->steps + l->step_count; s++) {
        const snn_status status = snni_device_note(device, snni_plan_tuned(device, &s->problem, &s->plan, &s->basis));
        TRY(s->context ? snni_within(s->context, status) : status);
        /* A shared filter is planned as a constant, but a run may pass another unless the caller has promised not to.
         */
        plan_request request = s->problem.request;
        request.constant_filter &= request.promised_filter;
        shared =
            max64(shared, (int64_t)snni_workspace_size(&request, s->plan->scratch_size, s->plan->packed_filter_size));
        snni_log(SNN_LOG_DEBUG, "%s of %s: %s, %s%s", op->type->name, snni_shape_text(&l->operands[1].tensor).text,
                 snn_algorithm_name(s->plan->algorithm), s->plan->description,
                 s->basis.state == SNN_TUNING_NONE ? "" : " (tuned)");
    }
    const int64_t size = size_add(l->temporary_bytes, shared);
    TRY(check_limit(l, size));
    if ((uint64_t)size > device->info.max_buffer_size)
        return UNSUPPORTED("it needs %" PRId64 " bytes of workspace, and the device's largest buffer has %" PRIu64,
                           size, device->info.max_buffer_size);
    l->operands[WORKSPACE_OPERAND] =
        (operand){.role = SNN_ARG_WORKSPACE,
                  .tensor = snn_tensor_1d(SNN_U8, size),
                  .view = {SNN_U8, 1, {size}, {size > 1}, .alignment = SNN_DEFAULT_ALIGNMENT},
                  .reach = {0, (uint64_t)size},
                  .read = true,
                  .written = true};
    return SNN_OK;
}

void snni_op_discard_steps(snn_op *op) {
    lowered_op *l = &op->lowered;
    for (size_t i = 0; i < l->step_count; i++)
        if (l->steps[i].plan && !snni_device_inherited(op->device))
            op->device->backend->plan_release(l->steps[i].plan);
    free(l->steps);
    l->steps = NULL;
    l->step_count = 0;
    for (snapshot *kept = op->constants; kept < op->constants + MAX_OPERANDS; kept++) {
        snn_buffer_release(atomic_load(&kept->buffer));
        snn_op_release(kept->owner);
        kept->owner = NULL;
    }
}

static snn_status attempt(snn_op *op, const void *params, snn_op *source, bool may_stage, uint64_t start) {
    op->lowered = empty_op(op->lowered.operands, false);
    op->lowered.may_stage = may_stage;
    TRY(op->type->lower(params, &op->lowered));
    TRY(snni_device_check(op->device));
    return plan_steps(op, source, start);
}

snn_status snni_op_plan(snn_op *op, const void *params, snn_op *source) {
    const uint64_t start = now_ns();
    operand room[MAX_OPERANDS];
    op->lowered.operands = room;
    snn_status status = attempt(op, params, source, true, start);
    /* With no room for the copies, the direct algorithm can still work in place. */
    if (status == SNN_ERROR_UNSUPPORTED && op->lowered.staged && op->lowered.request.algorithm == SNN_ALGORITHM_AUTO) {
        snni_op_discard_steps(op);
        status = attempt(op, params, source, false, start);
    }
    if (status == SNN_OK)
        snni_lay_out_constants(op);
    /* A network keeps hundreds of operators, and most have three or four operands. */
    const size_t size = (size_t)op->lowered.operand_count * sizeof *room;
    op->lowered.operands = status == SNN_OK ? malloc(size) : NULL;
    if (op->lowered.operands)
        memcpy(op->lowered.operands, room, size);
    return status == SNN_OK && !op->lowered.operands ? NO_HOST_MEMORY() : status;
}
