#include <snn/reduce.h>

#include "ops/lower.h"
#include "ops/steps.h"

static snn_status lower(const void *theirs, lowered_op *op) {
    snn_reduce_params params;
    READ_PARAMS(op, params, theirs);
    TRY(CHECK_RESERVED("params", &params, reserved));
    TRY(CHECK_ENUM(params, kind, SNN_REDUCE_MIN, "a reduction"));
    TRY(snni_check_boolean(params.keep_axes, "keep_axes"));
    TRY(snni_check_finite(params.alpha, "alpha"));
    TRY(snni_check_finite(params.beta, "beta"));
    region input, output;
    TRY(snni_add_operand(op, SNN_ARG_INPUT, &params.input, params.kind == SNN_REDUCE_MEAN ? 0 : ANY_TYPE, NULL,
                         &input));
    const int rank = input.view.rank;
    if (params.axes != SNN_ALL_AXES && params.axes >> rank)
        return INVALID("axes is 0x%" PRIx32 ", but the input has rank %d", params.axes, rank);

    snn_tensor inferred = {.type = input.view.type};
    int order[SNN_MAX_RANK];
    double terms = 1;
    for (int axis = 0; axis < rank; axis++) {
        const bool reduced = params.axes >> axis & 1;
        terms *= reduced ? (double)input.view.sizes[axis] : 1;
        order[axis] = reduced ? NEW_AXIS : (int)inferred.rank;
        if (!reduced || params.keep_axes)
            inferred.sizes[inferred.rank++] = reduced ? 1 : input.view.sizes[axis];
    }
    TRY(snni_add_number_output(op, &params.output, inferred, &output));

    static const reduce_formula formulas[] = {[SNN_REDUCE_SUM] = REDUCE_SUM,
                                              [SNN_REDUCE_MEAN] = REDUCE_SUM,
                                              [SNN_REDUCE_MAX] = REDUCE_LARGEST,
                                              [SNN_REDUCE_MIN] = REDUCE_SMALLEST};
    draft d = snni_reduce_draft(formulas[params.kind], input, snni_region_permute(output, rank, order));
    /* With no terms, an infinite factor makes NaN of their sum. */
    snni_blend(&d, params.kind == SNN_REDUCE_MEAN ? params.alpha / terms : params.alpha, params.beta);
    TRY(snni_check_integer_draft(&d));
    return snni_add_main_step(op, d);
}

DEFINE_OPERATOR(reduce, snn_reduce_params, lower)
