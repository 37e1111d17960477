/* Folding a batch normalisation into a convolution's filter and bias. */
#include <snn/batch_norm.h>

#include "ops/filter.h"
#include "ops/lower.h"
#include "ops/moments.h"

static snn_status view_filter(region *filter, const snn_batch_norm_fold_params *params) {
    TRY(snni_order_filter(filter, params->filter_layout));
    const int64_t *sizes = filter->view.sizes;
    const int64_t channels = params->form == SNN_CONV_TRANSPOSED  ? sizes[FILTER_F]
                             : params->form == SNN_CONV_DEPTHWISE ? sizes[FILTER_C]
                                                                  : size_mul(sizes[FILTER_C], max64(params->groups, 0));
    return snni_group_filter(&filter->view, params->form, channels, params->groups);
}

/* Spreads a vector of output channels over a filter view, which has them on two axes. */
static region over_filter(region vector, const view *filter, int axis) {
    const int64_t group_stride = vector.view.strides[0] * filter->sizes[axis];
    vector = snni_region_spread(snni_region_slice(vector, 0, 0, filter->sizes[axis], 1), axis, filter);
    vector.view.strides[FILTER_G] = filter->sizes[FILTER_G] > 1 ? group_stride : 0;
    return vector;
}

/* With no bias of the convolution's, the bias is -mean * k + bias: a map of the mean, with the bias as a residual. */
static draft bias_draft(region conv_bias, region mean, region variance, region bias, double epsilon, region folded) {
    const bool has_bias = is_present(&conv_bias);
    draft d =
        snni_normalise_draft(has_bias ? conv_bias : mean, has_bias ? mean : (region){0}, variance, epsilon, folded);
    d.problem.alpha = has_bias ? 1 : -1;
    d.slots[SLOT_RESIDUAL] = bias;
    return d;
}

static snn_status lower(const void *theirs, lowered_op *op) {
    snn_batch_norm_fold_params params;
    READ_PARAMS(op, params, theirs);
    TRY(CHECK_ENUM(params, form, SNN_CONV_TRANSPOSED, "a form of convolution"));
    TRY(snni_check_epsilon(params.epsilon));
    region filter, folded_filter, conv_bias, scale, bias, mean, variance, folded_bias;
    TRY(snni_add_input(op, SNN_ARG_FILTER, &params.filter, 0, 4, 4, &filter));
    const snn_tensor shape = snni_dense_like(&filter);
    TRY(snni_add_operand(op, SNN_ARG_FOLDED_FILTER, &params.folded_filter, WRITTEN | INFERRED, &shape, &folded_filter));
    TRY(view_filter(&filter, &params));
    TRY(view_filter(&folded_filter, &params));

    const int axis = output_axis(params.form);
    const int64_t *sizes = filter.view.sizes;
    const snn_tensor vector = snn_tensor_1d(params.mean.type, sizes[FILTER_G] * sizes[axis]);
    TRY(snni_add_operand(op, SNN_ARG_CONV_BIAS, &params.conv_bias, OPTIONAL, &vector, &conv_bias));
    TRY(snni_add_operand(op, SNN_ARG_SCALE, &params.scale, OPTIONAL, &vector, &scale));
    TRY(snni_add_operand(op, SNN_ARG_BIAS, &params.bias, OPTIONAL, &vector, &bias));
    TRY(snni_add_operand(op, SNN_ARG_MEAN, &params.mean, 0, &vector, &mean));
    TRY(snni_add_operand(op, SNN_ARG_VARIANCE, &params.variance, 0, &vector, &variance));
    TRY(snni_add_operand(op, SNN_ARG_FOLDED_BIAS, &params.folded_bias, WRITTEN | INFERRED, &vector, &folded_bias));
    snni_allow_in_place(op, &folded_filter, &filter);
    snni_allow_in_place(op, &folded_bias, &conv_bias);
    snni_allow_in_place(op, &folded_bias, &bias);

    draft d = bias_draft(conv_bias, mean, variance, bias, params.epsilon, folded_bias);
    d.slots[SLOT_SCALE] = scale;
    TRY(snni_add_step(op, &d));
    d = snni_normalise_draft(filter, (region){0}, over_filter(variance, &filter.view, axis), params.epsilon,
                             folded_filter);
    d.slots[SLOT_SCALE] = over_filter(scale, &filter.view, axis);
    return snni_add_main_step(op, d);
}

const operator_type snni_batch_norm_fold_type = {"batch_norm_fold", lower, false};

snn_status snn_batch_norm_fold_create(snn_device *device, const snn_batch_norm_fold_params *params, snn_op **op) {
    return snni_op_create(&snni_batch_norm_fold_type, device, params, NULL, op);
}
