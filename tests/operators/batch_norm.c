/* Batch normalisation: inference, training, the gradients and folding. */
#include <math.h>

#include "harness/axes.h"
#include "harness/gradient.h"
#include "harness/traits.h"
#include "harness/trial.h"

enum { INFERENCE, TRAINING };

static int64_t channels_of(const snn_batch_norm_params *p) {
    return p->input.sizes[channel_axis_of(&p->input, p->layout)];
}

static test_case draw_forward(const dealer *d) {
    const snn_layout layout = draw_layout(d);
    test_case c = batch_norm_case(draw_tensor(d, 2, SNN_MAX_RANK), layout, d->wanted->kind == TRAINING);
    snn_batch_norm_params *p = &c.params.batch_norm;
    p->scale = draw_optional(d, AFFINE, channels_of(p));
    p->bias = draw_optional(d, AFFINE, channels_of(p));
    p->epsilon = pow(10, (double)between(d->r, -5, -1));
    if (d->free && one_in(d->r, 2)) {
        set_type(&c, SNN_ARG_MEAN, second_type(d));
        set_type(&c, SNN_ARG_VARIANCE, second_type(d));
    }
    set_type(&c, SNN_ARG_OUTPUT, first_type(d));
    c.operands[SNN_ARG_INPUT].center = (double)between(d->r, -1, 1);
    return c;
}

static test_case draw_batch_norm(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    test_case c = draw_forward(&d);
    snn_batch_norm_params *p = &c.params.batch_norm;
    if (p->training) {
        p->running_mean = draw_optional(&d, EXTRAS, channels_of(p));
        p->running_variance = draw_optional(&d, EXTRAS, channels_of(p));
        p->biased_running_variance = one_in(r, 2);
        p->momentum = (double)between(r, 1, d.free ? 10 : 9) / 10;
    }
    if (has_trait(&d, ACTIVATED)) {
        p->residual = p->input;
        p->residual.type = first_type(&d);
    }
    p->activation = draw_fused(&d);
    draw_in_place(&d, &c, SNN_ARG_OUTPUT, SNN_ARG_INPUT);
    draw_in_place(&d, &c, SNN_ARG_OUTPUT, SNN_ARG_RESIDUAL);
    draw_non_finite(&d, &c, SNN_ARG_INPUT, !p->training);
    return end_draw(&d, &c);
}

static test_case draw_gradient(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    test_case c = batch_norm_gradient_case(draw_forward(&d));
    snn_batch_norm_gradient_params *p = &c.batch_norm_gradient;
    p->scale_gradient = draw_optional(&d, EXTRAS, channels_of(&c.params.batch_norm));
    p->bias_gradient = draw_optional(&d, EXTRAS, channels_of(&c.params.batch_norm));
    draw_factors(&d, &p->alpha, &p->beta);
    draw_factors(&d, &p->parameter_alpha, &p->parameter_beta);
    set_type(&c, SNN_ARG_INPUT_GRADIENT, first_type(&d));
    draw_in_place(&d, &c, SNN_ARG_INPUT_GRADIENT, SNN_ARG_OUTPUT_GRADIENT);
    draw_non_finite(&d, &c, SNN_ARG_OUTPUT_GRADIENT, false);
    return end_draw(&d, &c);
}

/* The kind is the filter's layout, plus 3 times its form. */
static test_case draw_fold(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    test_case c = batch_norm_fold_case(draw_tensor(&d, 4, 4), (snn_filter_layout)(wanted->kind % 3),
                                       (snn_conv_form)(wanted->kind / 3));
    snn_batch_norm_fold_params *p = &c.params.batch_norm_fold;
    p->conv_bias = draw_optional(&d, EXTRAS, p->mean.sizes[0]);
    p->scale = draw_optional(&d, AFFINE, p->mean.sizes[0]);
    p->bias = draw_optional(&d, AFFINE, p->mean.sizes[0]);
    p->mean.type = second_type(&d);
    p->variance.type = second_type(&d);
    p->epsilon = one_in(r, 4) ? 0 : pow(10, (double)between(r, -5, -1));
    set_type(&c, SNN_ARG_FOLDED_FILTER, first_type(&d));
    set_type(&c, SNN_ARG_FOLDED_BIAS, second_type(&d));
    draw_in_place(&d, &c, SNN_ARG_FOLDED_FILTER, SNN_ARG_FILTER);
    draw_in_place(&d, &c, SNN_ARG_FOLDED_BIAS, SNN_ARG_CONV_BIAS);
    draw_in_place(&d, &c, SNN_ARG_FOLDED_BIAS, SNN_ARG_BIAS);
    return end_draw(&d, &c);
}

BEFORE_MAIN add_batch_norm_sweeps(void) {
    static const sweep_set forward = {"batch_norm", draw_batch_norm, {"inference", "training"}, false};
    ADD_SWEEPS(&forward, {INFERENCE, SNN_F16, ACCESS_VECTOR, AFFINE | ACTIVATED | SIMULATED, SNN_F32},
               {INFERENCE, SNN_F32, ACCESS_VECTOR, AFFINE | ACROSS, 0},
               {TRAINING, SNN_F32, ACCESS_VECTOR, AFFINE | EXTRAS | LARGE | SIMULATED, 0},
               {TRAINING, SNN_F32, ACCESS_VECTOR, AFFINE | ACROSS | ONLY_SIMULATED, 0});
    static const sweep_set gradient = {"batch_norm_gradient", draw_gradient, {"inference", "training"}, false};
    ADD_SWEEPS(&gradient, {TRAINING, SNN_F32, ACCESS_VECTOR, AFFINE | EXTRAS | BLENDED | SIMULATED, 0},
               {INFERENCE, SNN_F32, ACCESS_VECTOR, AFFINE | EXTRAS | ACROSS | ONLY_SIMULATED, 0});
    static const sweep_set fold = {"batch_norm_fold",
                                   draw_fold,
                                   {"hwcf", "fhwc", "fchw", "depthwise_hwcf", "depthwise_fhwc", "depthwise_fchw",
                                    "transposed_hwcf", "transposed_fhwc", "transposed_fchw"},
                                   false};
    ADD_SWEEPS(&fold, {SNN_HWCF, SNN_F32, ACCESS_VECTOR, AFFINE | EXTRAS, 0});
}

TEST(running_statistics_of_a_small_batch) {
    test_case c = batch_norm_case(snn_tensor_2d(SNN_F32, 2, 4), SNN_NHWC, true);
    snn_batch_norm_params *p = &c.params.batch_norm;
    p->scale = p->bias = p->running_mean = p->running_variance = snn_tensor_1d(SNN_F32, 4);
    p->epsilon = 0;
    p->momentum = 0.25;
    SET_VALUES(&c, SNN_ARG_INPUT, 1, 1, 1, 1, 5, 5, 5, 5);
    SET_VALUES(&c, SNN_ARG_SCALE, 3);
    SET_VALUES(&c, SNN_ARG_BIAS, 10);
    SET_VALUES(&c, SNN_ARG_RUNNING_MEAN, 7);
    SET_VALUES(&c, SNN_ARG_RUNNING_VARIANCE, 12);
    for (p->biased_running_variance = 0; p->biased_running_variance < 2; p->biased_running_variance++) {
        CHECK_ALGORITHMS_GIVE(&c, 7, 7, 7, 7, 13, 13, 13, 13);
        trial t = begin_trial(&c);
        CHECK(t.right[SNN_ARG_MEAN].values[0] == 3 && t.right[SNN_ARG_VARIANCE].values[0] == 4);
        CHECK(t.right[SNN_ARG_RUNNING_MEAN].values[0] == 6);
        CHECK(t.right[SNN_ARG_RUNNING_VARIANCE].values[0] == (p->biased_running_variance ? 10 : 11));
        end_trial(&t);
    }
}

TEST(batches_of_none_and_of_one) {
    for (int64_t batch = 0; batch < 2; batch++) {
        test_case c = batch_norm_case(snn_tensor_2d(SNN_F32, batch, 8), SNN_NHWC, true);
        snn_batch_norm_params *p = &c.params.batch_norm;
        p->scale = p->bias = p->running_mean = p->running_variance = snn_tensor_1d(SNN_F32, 8);
        check_case(&c);
        c = batch_norm_gradient_case(c);
        c.batch_norm_gradient.scale_gradient = c.batch_norm_gradient.bias_gradient = snn_tensor_1d(SNN_F32, 8);
        c.batch_norm_gradient.beta = c.batch_norm_gradient.parameter_beta = 0.5;
        check_case(&c);
    }
}

TEST(variance_by_cancellation) {
    const int64_t pixels = target_is_oclgrind() ? 512 : 16384;
    for (snn_layout layout = SNN_NHWC; layout <= SNN_NCHW; layout++) {
        test_case c = batch_norm_case(layout == SNN_NHWC ? F32(2, 1, pixels, 4) : F32(2, 4, 1, pixels), layout, true);
        c.params.batch_norm.scale = c.params.batch_norm.bias = snn_tensor_1d(SNN_F32, 4);
        c.operands[SNN_ARG_INPUT].center = 1e4;
        trial t = begin_trial(&c);
        assert_float_equal(t.right[SNN_ARG_VARIANCE].values[0], 0.33, 0.04);
        CHECK(check_plan(&t, SNN_ALGORITHM_AUTO, 0));
        end_trial(&t);
    }
}

/* Equal terms all round the same way, so the error of a running sum grows with its length. */
TEST_WITH(ON_HARDWARE, constant_channels) {
    static const double levels[] = {100.1, 0.7, -0.3, 1.9, 5.3, -77.7, 0.013, 31.4};
    for (size_t i = 0; i <= COUNT_OF(levels); i++) {
        const bool all = i == COUNT_OF(levels);
        const size_t channels = all ? COUNT_OF(levels) : 1;
        test_case c = batch_norm_case(F32(1, 1, 200000, (int64_t)channels), SNN_NHWC, true);
        c.operands[SNN_ARG_INPUT] = (operand){.values = all ? levels : &levels[i], .value_count = channels};
        check_every_variant(&c, SNN_ALGORITHM_DIRECT);
    }
}

TEST_WITH(ON_HARDWARE, finite_differences) {
    for (int i = 0; i < (builds_are_rationed() ? 1 : 4); i++) {
        test_case c = batch_norm_case(snn_tensor_3d(SNN_F64, 4, 3, 3), (snn_layout)(i / 2), i % 2 == 0);
        c.params.batch_norm.scale = c.params.batch_norm.bias = snn_tensor_1d(SNN_F64, 3);
        c = batch_norm_gradient_case(c);
        c.batch_norm_gradient.scale_gradient = c.batch_norm_gradient.bias_gradient = snn_tensor_1d(SNN_F64, 3);
        check_finite_differences(&c);
    }
}

/* Runs a case in the library, and gives its outputs and all that it read. */
static case_data run_and_keep(const test_case *c) {
    trial t = begin_trial(c);
    snn_op *op = plan_trial(&t, SNN_ALGORITHM_DIRECT, 0);
    case_data kept = run_for_outputs(&t, op);
    FOR_EACH_ROLE (role) {
        if (!kept.values[role]) {
            kept.values[role] = t.data.values[role];
            t.data.values[role] = NULL;
        }
    }
    snn_op_release(op);
    end_trial(&t);
    return kept;
}

static void feed(test_case *c, snn_arg_role role, const double *values) {
    const snn_tensor t = tensor_of(c, role);
    c->operands[role] = (operand){.values = values, .value_count = (size_t)element_count(&t)};
}

static void check_folding(snn_filter_layout layout, snn_conv_form form) {
    const snn_tensor filters[] = {F32(3, 2, 5, 4), F32(4, 3, 2, 5), F32(4, 5, 3, 2)};
    test_case fold = batch_norm_fold_case(filters[layout], layout, form);
    snn_batch_norm_fold_params *p = &fold.params.batch_norm_fold;
    p->conv_bias = p->scale = p->bias = p->mean;
    case_data weights = run_and_keep(&fold);

    test_case conv = form == SNN_CONV_TRANSPOSED
                         ? transposed_case(F32(2, 6, 7, 4), p->filter)
                         : (form == SNN_CONV_DEPTHWISE ? depthwise_case : conv_case)(F32(2, 6, 7, 5), p->filter);
    conv.params.conv.groups = p->groups;
    conv.params.conv.filter_layout = layout;
    conv.params.conv.bias = p->conv_bias;
    feed(&conv, SNN_ARG_FILTER, weights.values[SNN_ARG_FILTER]);
    feed(&conv, SNN_ARG_BIAS, weights.values[SNN_ARG_CONV_BIAS]);
    case_data first = run_and_keep(&conv);

    test_case norm = batch_norm_case(tensor_of(&conv, SNN_ARG_OUTPUT), SNN_NHWC, false);
    norm.params.batch_norm.scale = norm.params.batch_norm.bias = p->mean;
    feed(&norm, SNN_ARG_INPUT, first.values[SNN_ARG_OUTPUT]);
    static const snn_arg_role shared[] = {SNN_ARG_SCALE, SNN_ARG_BIAS, SNN_ARG_MEAN, SNN_ARG_VARIANCE};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        feed(&norm, shared[i], weights.values[shared[i]]);
    case_data second = run_and_keep(&norm);

    feed(&conv, SNN_ARG_INPUT, first.values[SNN_ARG_INPUT]);
    feed(&conv, SNN_ARG_FILTER, weights.values[SNN_ARG_FOLDED_FILTER]);
    feed(&conv, SNN_ARG_BIAS, weights.values[SNN_ARG_FOLDED_BIAS]);
    trial t = begin_trial(&conv);
    CHECK(check_plan(&t, SNN_ALGORITHM_DIRECT, 0));
    check_output(&t, second.values[SNN_ARG_OUTPUT]);
    end_trial(&t);
    free_data(&second);
    free_data(&first);
    free_data(&weights);
}

TEST_WITH(ON_HARDWARE, a_folded_convolution_is_a_convolution_and_then_a_normalisation) {
    for (int i = 0; i < (builds_are_rationed() ? 3 : 9); i++)
        check_folding((snn_filter_layout)(i / 3), (snn_conv_form)(i % 3));
}
