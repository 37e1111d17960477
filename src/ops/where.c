#include <snn/where.h>

#include "ops/lower.h"
#include "ops/steps.h"

static snn_status lower(const void *theirs, lowered_op *op) {
    snn_where_params params;
    READ_PARAMS(op, params, theirs);
    view condition;
    TRY(snni_tensor_view(&params.condition, "condition", &condition));
    if (condition.type != SNN_U8)
        return UNSUPPORTED("condition.type is %s, but must be u8", snn_type_name(condition.type));
    region a, b, output;
    TRY(snni_add_operand(op, SNN_ARG_A, &params.a, ANY_TYPE, NULL, &a));
    TRY(snni_add_operand(op, SNN_ARG_B, &params.b, ANY_TYPE, NULL, &b));
    snn_tensor inferred = snni_dense_like(&a);
    if (!snni_broadcast_shapes(&inferred, b.view.rank, b.view.sizes) ||
        !snni_broadcast_shapes(&inferred, condition.rank, condition.sizes))
        return INVALID("condition.sizes %s, a.sizes %s and b.sizes %s do not broadcast",
                       snni_shape_text(&params.condition).text, snni_shape_text(&params.a).text,
                       snni_shape_text(&params.b).text);
    /* The condition is added after the output, whose type it need not suit. */
    TRY(snni_add_number_output(op, &params.output, inferred, &output));

    const view *shape = &output.view;
    draft d = snni_map_draft(MAP_WHERE, snni_region_broadcast(a, shape->rank, shape->sizes), output);
    d.slots[SLOT_Y] = snni_region_broadcast(b, shape->rank, shape->sizes);
    TRY(snni_add_operand(op, SNN_ARG_CONDITION, &params.condition, ANY_TYPE | BROADCAST, &inferred,
                         &d.slots[SLOT_CONDITION]));
    snni_allow_in_place(op, &output, &a);
    snni_allow_in_place(op, &output, &b);
    snni_allow_in_place(op, &output, &d.slots[SLOT_CONDITION]);
    return snni_add_main_step(op, d);
}

DEFINE_OPERATOR(where, snn_where_params, lower)
