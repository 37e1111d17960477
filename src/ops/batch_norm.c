/* Batch normalisation and its gradients, as reductions and maps. */
#include <snn/batch_norm.h>

#include "ops/gradient.h"
#include "ops/moments.h"

/* What tells a vector of channels, and how it lines up with the input. */
typedef struct channels {
    snn_tensor vector;
    int axis, rank;
} channels;

static channels channels_of(const region *input, snn_layout layout) {
    const int axis = channel_axis(layout, input);
    const snn_type type = input->view.type == SNN_F64 ? SNN_F64 : SNN_F32;
    return (channels){snn_tensor_1d(type, input->view.sizes[axis]), axis, input->view.rank};
}

static snn_status add_vector(lowered_op *op, const channels *c, snn_arg_role role, const snn_tensor *tensor,
                             unsigned use, region *result) {
    TRY(snni_add_operand(op, role, tensor, use, &c->vector, result));
    *result = snni_per_channel(*result, c->axis, c->rank);
    return SNN_OK;
}

/* to = alpha * from + beta * to, if `to` is present. */
static snn_status add_update(lowered_op *op, region from, region to, double alpha, double beta) {
    draft d = snni_map_draft(MAP_IDENTITY, from, to);
    snni_blend(&d, alpha, beta);
    return is_present(&to) ? snni_add_step(op, &d) : SNN_OK;
}

static snn_status check_fields(const snn_batch_norm_params *params) {
    TRY(CHECK_RESERVED("params", params, reserved));
    TRY(CHECK_LAYOUT(*params));
    TRY(snni_check_boolean(params->training, "training"));
    TRY(snni_check_boolean(params->biased_running_variance, "biased_running_variance"));
    if (!(params->momentum >= 0 && params->momentum <= 1))
        return INVALID("momentum is %g, but must be from 0 to 1", params->momentum);
    if (!params->training &&
        (snni_tensor_present(&params->running_mean) || snni_tensor_present(&params->running_variance)))
        return INVALID("running_mean or running_variance is set, but training is 0: inference reads mean and variance");
    return snni_check_epsilon(params->epsilon);
}

/* Computes the statistics, hands them out, and points the normalisation at them. They are kept in the workspace, since
 * the caller's may be of a narrower type. */
static snn_status add_training(lowered_op *op, const snn_batch_norm_params *params, const channels *c, draft *d) {
    region running_mean, running_variance;
    TRY(add_vector(op, c, SNN_ARG_RUNNING_MEAN, &params->running_mean, OPTIONAL | WRITTEN, &running_mean));
    TRY(add_vector(op, c, SNN_ARG_RUNNING_VARIANCE, &params->running_variance, OPTIONAL | WRITTEN, &running_variance));
    moments batch;
    TRY(snni_add_moments(op, d->slots[SLOT_INPUT], ~(1U << c->axis), &batch));
    TRY(snni_add_mean(op, &batch, d->slots[SLOT_MEAN], 1, 0));
    TRY(add_update(op, batch.variance, d->slots[SLOT_VARIANCE], 1, 0));
    snni_use_moments(d, &batch);
    if (batch.terms == 0)
        return SNN_OK;
    const double share = params->momentum;
    const double correction = params->biased_running_variance || batch.terms == 1 ? 1 : batch.terms / (batch.terms - 1);
    TRY(snni_add_mean(op, &batch, running_mean, share, 1 - share));
    return add_update(op, batch.variance, running_variance, share * correction, 1 - share);
}

static snn_status lower(const void *theirs, lowered_op *op) {
    snn_batch_norm_params params;
    READ_PARAMS(op, params, theirs);
    TRY(check_fields(&params));
    region input, output, mean, variance;
    TRY(snni_add_input(op, SNN_ARG_INPUT, &params.input, 0, 2, SNN_MAX_RANK, &input));
    const snn_tensor shape = snni_dense_like(&input);
    const channels c = channels_of(&input, params.layout);
    const unsigned statistic = INFERRED | (params.training ? WRITTEN : 0);
    TRY(snni_add_output(op, &params.output, shape, &output));
    TRY(add_vector(op, &c, SNN_ARG_MEAN, &params.mean, statistic, &mean));
    TRY(add_vector(op, &c, SNN_ARG_VARIANCE, &params.variance, statistic, &variance));

    draft d = snni_normalise_draft(input, mean, variance, params.epsilon, output);
    d.main = true;
    TRY(add_vector(op, &c, SNN_ARG_SCALE, &params.scale, OPTIONAL, &d.slots[SLOT_SCALE]));
    TRY(add_vector(op, &c, SNN_ARG_BIAS, &params.bias, OPTIONAL, &d.slots[SLOT_BIAS]));
    TRY(snni_add_operand(op, SNN_ARG_RESIDUAL, &params.residual, OPTIONAL, &shape, &d.slots[SLOT_RESIDUAL]));
    snni_allow_in_place(op, &output, &input);
    snni_allow_in_place(op, &output, &d.slots[SLOT_RESIDUAL]);
    TRY(snni_lower_activation(&params.activation, &d.problem.activation));
    if (params.training)
        TRY(add_training(op, &params, &c, &d));
    return snni_add_broadcast(op, d, SLOT_OUTPUT);
}

/* Adds the gradient's operands, and puts those of the input's gradient in a draft. */
static snn_status describe_gradient(lowered_op *op, const gradient_call *call,
                                    const snn_batch_norm_gradient_params *params, channels *c, draft *d) {
    static const struct {
        snn_arg_role role;
        slot slot;
    } vectors[] = {{SNN_ARG_MEAN, SLOT_MEAN}, {SNN_ARG_VARIANCE, SLOT_VARIANCE}, {SNN_ARG_SCALE, SLOT_SCALE}};
    const snn_batch_norm_params *given = call->forward;
    operand room[MAX_OPERANDS];
    lowered_op forward = empty_op(room, true);
    TRY(snni_within("forward", lower(given, &forward)));
    TRY(snni_check_no_activation(&given->activation));
    *d = snni_map_draft(MAP_NORM_GRADIENT, (region){0}, (region){0});
    d->problem.epsilon = given->epsilon;
    d->main = true;
    region *slots = d->slots;
    TRY(snni_add_forward_operand(op, &forward, SNN_ARG_INPUT, &slots[SLOT_INPUT]));
    *c = channels_of(&slots[SLOT_INPUT], given->layout);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        region vector;
        TRY(snni_add_forward_operand(op, &forward, vectors[i].role, &vector));
        slots[vectors[i].slot] = snni_per_channel(vector, c->axis, c->rank);
    }
    snn_tensor shape = snni_dense_like(&slots[SLOT_INPUT]);
    TRY(snni_add_operand(op, SNN_ARG_INPUT_GRADIENT, &params->input_gradient, WRITTEN | INFERRED, &shape,
                         &slots[SLOT_OUTPUT]));
    shape.type = snni_tensor_present(&given->output) ? given->output.type : shape.type;
    TRY(snni_add_operand(op, SNN_ARG_OUTPUT_GRADIENT, &params->output_gradient, INFERRED, &shape, &slots[SLOT_OTHER]));
    snni_allow_in_place(op, &slots[SLOT_OUTPUT], &slots[SLOT_OTHER]);
    snni_blend(d, params->alpha, params->beta);
    return SNN_OK;
}

/* Each channel's sum of the output's gradient, alone or times the centred input. */
static snn_status add_sum(lowered_op *op, const draft *d, const channels *c, reduce_formula formula, region *sum) {
    const region *slots = d->slots;
    TRY(snni_statistic(op, &slots[SLOT_INPUT], ~(1U << c->axis), sum));
    draft summing = snni_reduce_draft(formula, slots[formula == REDUCE_SUM ? SLOT_OTHER : SLOT_INPUT], *sum);
    if (formula == REDUCE_PRODUCTS) {
        summing.slots[SLOT_OTHER] = slots[SLOT_OTHER];
        summing.slots[SLOT_MEAN] = slots[SLOT_MEAN];
    }
    return snni_add_broadcast(op, summing, SLOT_INPUT);
}

static snn_status lower_gradient(const void *theirs, lowered_op *op) {
    const gradient_call *call = theirs;
    snn_batch_norm_gradient_params params;
    READ_PARAMS(op, params, call->params);
    TRY(snni_check_finite(params.alpha, "alpha"));
    TRY(snni_check_finite(params.beta, "beta"));
    TRY(snni_check_finite(params.parameter_alpha, "parameter_alpha"));
    TRY(snni_check_finite(params.parameter_beta, "parameter_beta"));
    channels c;
    draft d;
    region of_scale, of_bias, sum = {0}, products = {0};
    TRY(describe_gradient(op, call, &params, &c, &d));
    TRY(add_vector(op, &c, SNN_ARG_SCALE_GRADIENT, &params.scale_gradient, OPTIONAL | WRITTEN, &of_scale));
    TRY(add_vector(op, &c, SNN_ARG_BIAS_GRADIENT, &params.bias_gradient, OPTIONAL | WRITTEN, &of_bias));

    const bool training = ((const snn_batch_norm_params *)call->forward)->training;
    if (training || is_present(&of_bias))
        TRY(add_sum(op, &d, &c, REDUCE_SUM, &sum));
    if (training || is_present(&of_scale))
        TRY(add_sum(op, &d, &c, REDUCE_PRODUCTS, &products));
    TRY(add_update(op, sum, of_bias, params.parameter_alpha, params.parameter_beta));
    if (is_present(&of_scale)) {
        draft scaling =
            snni_normalise_draft(products, (region){0}, d.slots[SLOT_VARIANCE], d.problem.epsilon, of_scale);
        snni_blend(&scaling, params.parameter_alpha, params.parameter_beta);
        TRY(snni_add_step(op, &scaling));
    }
    if (training) {
        d.slots[SLOT_BIAS] = sum;
        d.slots[SLOT_FILTER] = products;
        d.problem.map.share = (double)c.vector.sizes[0] / (double)snni_view_elements(&d.slots[SLOT_INPUT].view);
    } else {
        d.problem.map.formula = MAP_NORMALISE;
        d.slots[SLOT_INPUT] = d.slots[SLOT_OTHER];
        d.slots[SLOT_OTHER] = d.slots[SLOT_MEAN] = (region){0};
    }
    return snni_add_broadcast(op, d, SLOT_OUTPUT);
}

DEFINE_OPERATOR(batch_norm, snn_batch_norm_params, lower)
DEFINE_GRADIENT(batch_norm, snn_batch_norm_params, snn_batch_norm_gradient_params, lower_gradient)
