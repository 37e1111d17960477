/* Gather and scatter. */
#include <snn/index.h>

#include <string.h>

#include "ops/lower.h"
#include "ops/steps.h"

static snn_status lower_gather(const void *theirs, lowered_op *op) {
    snn_gather_params params;
    READ_PARAMS(op, params, theirs);
    TRY(CHECK_RESERVED("params", &params, reserved));
    region input, indices, output;
    int axis;
    TRY(snni_add_input(op, SNN_ARG_INPUT, &params.input, ANY_TYPE, 1, SNN_MAX_RANK, &input));
    TRY(snni_add_operand(op, SNN_ARG_INDICES, &params.indices, INDEX_TYPE, NULL, &indices));
    TRY(snni_lower_axis(params.axis, input.view.rank, &axis));
    const int count = indices.view.rank, rank = input.view.rank - 1 + count;
    if (rank > SNN_MAX_RANK)
        return INVALID("the output would have rank %d, more than %d", rank, SNN_MAX_RANK);

    int of_input[SNN_MAX_RANK], of_indices[SNN_MAX_RANK];
    snn_tensor inferred = {.type = input.view.type, .rank = (uint32_t)rank};
    for (int i = 0; i < rank; i++) {
        const bool indexed = i >= axis && i < axis + count;
        of_input[i] = indexed ? NEW_AXIS : i < axis ? i : i + 1 - count;
        of_indices[i] = indexed ? i - axis : NEW_AXIS;
        inferred.sizes[i] = indexed ? indices.view.sizes[of_indices[i]] : input.view.sizes[of_input[i]];
    }
    TRY(snni_add_moved_output(op, &params.output, inferred, &output));

    draft d =
        snni_draft(PROBLEM_GATHER,
                   snni_region_broadcast(snni_region_permute(input, rank, of_input), rank, inferred.sizes), output);
    d.slots[SLOT_INDICES] = snni_region_broadcast(snni_region_permute(indices, rank, of_indices), rank, inferred.sizes);
    d.problem.indexed.count = 1;
    d.problem.indexed.sizes[0] = input.view.sizes[axis];
    d.problem.indexed.steps[0] = input.view.strides[axis];
    return snni_add_main_step(op, d);
}

static snn_status flatten_updates(lowered_op *op, region *r, int axes) {
    if (snni_region_flatten(r, 0, axes))
        return SNN_OK;
    TRY(snni_make_dense(op, r));
    snni_region_flatten(r, 0, axes);
    return SNN_OK;
}

/* The output as the updates see it: the same slice for each, which the indices then move. */
static region slices_of(region output, int count, const view *updates) {
    int order[SNN_MAX_RANK] = {NEW_AXIS};
    for (int i = 1; i < updates->rank; i++)
        order[i] = count + i - 1;
    return snni_region_broadcast(snni_region_permute(output, updates->rank, order), updates->rank, updates->sizes);
}

static snn_status expected_updates(const view *input, const view *indices, snn_tensor *updates) {
    const int axes = indices->rank - 1;
    const int64_t count = indices->sizes[axes];
    if (count > input->rank)
        return INVALID("the last axis of indices has size %" PRId64 ", but the input has rank %d", count, input->rank);
    /* A lone update counts as a list of one. */
    if (max64(axes, 1) + input->rank - count > SNN_MAX_RANK)
        return UNSUPPORTED("the list of updates would have more than %d axes", SNN_MAX_RANK);
    *updates = snn_tensor_nd(input->type, (uint32_t)axes, indices->sizes, NULL);
    for (int64_t i = count; i < input->rank; i++)
        updates->sizes[updates->rank++] = input->sizes[i];
    return SNN_OK;
}

static snn_status lower_scatter(const void *theirs, lowered_op *op) {
    snn_scatter_nd_params params;
    READ_PARAMS(op, params, theirs);
    TRY(CHECK_RESERVED("params", &params, reserved));
    TRY(CHECK_ENUM(params, kind, SNN_SCATTER_MAX, "a kind of scatter"));
    region input, indices, updates, output;
    snn_tensor expected;
    TRY(snni_add_input(op, SNN_ARG_INPUT, &params.input, ANY_TYPE, 1, SNN_MAX_RANK, &input));
    TRY(snni_add_input(op, SNN_ARG_INDICES, &params.indices, INDEX_TYPE, 1, SNN_MAX_RANK, &indices));
    TRY(expected_updates(&input.view, &indices.view, &expected));
    TRY(snni_add_operand(op, SNN_ARG_UPDATES, &params.updates, ANY_TYPE, &expected, &updates));
    if (updates.view.type != input.view.type)
        return INVALID("updates.type is %s, but must be %s", snn_type_name(updates.view.type),
                       snn_type_name(input.view.type));
    TRY(snni_add_moved_output(op, &params.output, snni_dense_like(&input), &output));
    snni_allow_in_place(op, &output, &input);
    TRY(snni_add_copy(op, input, output));
    if (is_empty(&output))
        return SNN_OK;

    const int axes = indices.view.rank - 1, count = (int)indices.view.sizes[axes];
    TRY(flatten_updates(op, &indices, axes));
    TRY(flatten_updates(op, &updates, axes));
    draft d = snni_draft(PROBLEM_SCATTER, (region){0}, slices_of(output, count, &updates.view));
    d.slots[SLOT_INDICES] = indices;
    d.slots[SLOT_OTHER] = updates;
    d.problem.indexed.count = count;
    d.problem.indexed.scatter = params.kind;
    memcpy(d.problem.indexed.sizes, output.view.sizes, sizeof output.view.sizes);
    memcpy(d.problem.indexed.steps, output.view.strides, sizeof output.view.strides);
    return snni_add_main_step(op, d);
}

DEFINE_OPERATOR(gather, snn_gather_params, lower_gather)
DEFINE_OPERATOR(scatter_nd, snn_scatter_nd_params, lower_scatter)
