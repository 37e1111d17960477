#include <snn/binary.h>

#include "ops/lower.h"
#include "ops/steps.h"

_Static_assert((int)MAP_ADD == SNN_BINARY_ADD && (int)MAP_PRELU == SNN_BINARY_PRELU, "the lists agree");

static snn_status lower(const void *theirs, lowered_op *op) {
    snn_binary_params params;
    READ_PARAMS(op, params, theirs);
    op->request.constant_filter = false; /* this `b` is no matrix product's */
    TRY(CHECK_RESERVED("params", &params, reserved));
    TRY(CHECK_ENUM(params, kind, SNN_BINARY_PRELU, "a binary function"));
    TRY(snni_check_finite(params.alpha, "alpha"));
    TRY(snni_check_finite(params.beta, "beta"));
    region a, b, output;
    TRY(snni_add_operand(op, SNN_ARG_A, &params.a, ANY_TYPE, NULL, &a));
    TRY(snni_add_operand(op, SNN_ARG_B, &params.b, ANY_TYPE, NULL, &b));
    snn_tensor inferred = snni_dense_like(&a);
    if (!snni_broadcast_shapes(&inferred, b.view.rank, b.view.sizes))
        return INVALID("a.sizes %s and b.sizes %s do not broadcast", snni_shape_text(&params.a).text,
                       snni_shape_text(&params.b).text);
    TRY(snni_add_number_output(op, &params.output, inferred, &output));
    snni_allow_in_place(op, &output, &a);
    snni_allow_in_place(op, &output, &b);

    const view *shape = &output.view;
    draft d = snni_map_draft((map_formula)params.kind, snni_region_broadcast(a, shape->rank, shape->sizes), output);
    d.slots[SLOT_OTHER] = snni_region_broadcast(b, shape->rank, shape->sizes);
    snni_blend(&d, params.alpha, params.beta);
    TRY(snni_lower_activation(&params.activation, &d.problem.activation));
    TRY(snni_check_integer_draft(&d));
    return snni_add_main_step(op, d);
}

DEFINE_OPERATOR(binary, snn_binary_params, lower)
