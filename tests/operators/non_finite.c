/* NaN, the infinities, and values at the ends of the range. */
#include <float.h>
#include <math.h>

#include "harness/activation.h"
#include "harness/gradient.h"
#include "harness/trial.h"

static const double extremes[] = {NAN,  INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e20, -1e20, 1e13, -1e13, 1e5,
                                  -1e5, 89,       -89,       45,      -45,      3,    -3,    0,    -0.0,  FLT_MIN};

static void check_slopes_at_extremes(snn_activation function, snn_type type) {
    double inputs[COUNT_OF(extremes)], outputs[COUNT_OF(extremes)];
    const bool positive = function.kind == SNN_ACTIVATION_LOG || function.kind == SNN_ACTIVATION_SQRT;
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        inputs[i] = positive ? fabs(extremes[i]) : extremes[i];
        outputs[i] = activate(&function, inputs[i]);
    }
    test_case c = gradient_of(activation_case(snn_tensor_1d(type, 80), function), SNN_ARG_INPUT);
    c.operands[SNN_ARG_INPUT] = (operand){.values = inputs, .value_count = COUNT_OF(inputs)};
    c.operands[SNN_ARG_OUTPUT] = (operand){.values = outputs, .value_count = COUNT_OF(outputs)};
    SET_VALUES(&c, SNN_ARG_OUTPUT_GRADIENT, 1, -1, 1.5);
    check_algorithms(&c);
    c.gradient.flags = SNN_GRADIENT_FROM_OUTPUT;
    if (output_tells_slope(&function))
        check_algorithms(&c);
}

static void check_extremes(snn_activation function) {
    check_slopes_at_extremes(function, SNN_F32);
    /* The odd length leaves a tail after any vectors. */
    for (int64_t length = 80; length <= (builds_are_rationed() ? 80 : 81); length++) {
        test_case c = activation_case(snn_tensor_1d(SNN_F32, length), function);
        c.operands[SNN_ARG_INPUT] = (operand){.values = extremes, .value_count = COUNT_OF(extremes)};
        check_algorithms(&c);

        /* The same values, as the sums of a convolution. All kernels share the functions' source. */
        if (builds_are_rationed() && !target_is_gpu() && function.kind > SNN_ACTIVATION_CLIP)
            return;
        test_case fused = depthwise_case(F32(1, 1, 1, length), F32(1, 1, length, 1));
        fused.operands[SNN_ARG_INPUT] = c.operands[SNN_ARG_INPUT];
        SET_VALUES(&fused, SNN_ARG_FILTER, 1);
        fused.params.conv.activation = function;
        trial t = begin_trial(&fused);
        t.right[SNN_ARG_OUTPUT].scale = 1;
        for (snn_algorithm algorithm = SNN_ALGORITHM_DIRECT; (int)algorithm <= LAST_ALGORITHM; algorithm++)
            if (algorithm == SNN_ALGORITHM_DEPTHWISE || !builds_are_rationed())
                check_plan(&t, algorithm, 0);
        end_trial(&t);
    }
}

static void activation_of_extremes(const void *data) {
    check_extremes(*(const snn_activation *)data);
}

/* Each built-in function has other code for doubles. Every extreme comes to every lane. */
static void activation_of_f64_extremes(const void *data) {
    const snn_activation function = *(const snn_activation *)data;
    test_case c = activation_case(snn_tensor_1d(SNN_F64, 16 * 19), function);
    c.operands[SNN_ARG_INPUT] = (operand){.values = extremes, .value_count = 19};
    check_algorithms(&c);
    check_slopes_at_extremes(function, SNN_F64);
}

BEFORE_MAIN add_activations_of_extremes(void) {
    static snn_activation functions[ACTIVATION_COUNT];
    for (int kind = 0; kind < ACTIVATION_COUNT; kind++) {
        functions[kind] = usual_activation((snn_activation_kind)kind);
        add_test(activation_of_extremes, &functions[kind], 0, "non_finite/%s",
                 snn_activation_name((snn_activation_kind)kind));
        add_test(activation_of_f64_extremes, &functions[kind], UNRATIONED, "non_finite/%s_f64",
                 snn_activation_name((snn_activation_kind)kind));
    }
}

TEST(unusual_coefficients) {
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_CLIP, .alpha = -INFINITY, .beta = INFINITY});
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_CLIP, .alpha = 2, .beta = 2});
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_LEAKY_RELU, .alpha = 0});
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_LEAKY_RELU, .alpha = -1});
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_HARD_SIGMOID, .alpha = -4, .beta = 0.25});
}

TEST(coefficients_that_the_function_does_not_name_are_ignored) {
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_RELU, .alpha = NAN, .beta = -INFINITY});
    check_extremes((snn_activation){.kind = SNN_ACTIVATION_HARD_SWISH, .alpha = NAN, .beta = NAN});
}

TEST(a_slope_of_0_stops_any_gradient) {
    static const snn_activation_kind flat[] = {SNN_ACTIVATION_RELU, SNN_ACTIVATION_CLIP, SNN_ACTIVATION_HARD_SIGMOID,
                                               SNN_ACTIVATION_HARD_SWISH, SNN_ACTIVATION_FLOOR};
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        test_case c = gradient_of(activation_case(snn_tensor_1d(SNN_F32, 4), usual_activation(flat[i])), SNN_ARG_INPUT);
        SET_VALUES(&c, SNN_ARG_INPUT, -4);
        SET_VALUES(&c, SNN_ARG_OUTPUT_GRADIENT, NAN, INFINITY, -INFINITY, 1);
        CHECK_ALGORITHMS_GIVE(&c, 0, 0, 0, 0);
    }
}

TEST(pooling) {
    const double specials[] = {NAN, INFINITY, -INFINITY};
    for (int mix = 0; mix < 24; mix++) {
        const int64_t channels = mix & 1 ? 16 : 3, window = mix & 2 ? 0 : 3;
        test_case c = pool_case(F32(1, 6, 7, channels), mix & 4 ? SNN_POOL_MAX : SNN_POOL_AVERAGE, window, window);
        c.params.pool.padding = window ? SNN_PADDING_SAME_UPPER : SNN_PADDING_VALID;
        /* First in its windows, in the middle, and last. */
        plant(&c, SNN_ARG_INPUT, 0, specials[mix / 8]);
        plant(&c, SNN_ARG_INPUT, 24 * channels + 1, specials[mix / 8]);
        plant(&c, SNN_ARG_INPUT, 42 * channels - 1, specials[mix / 8]);
        check_algorithms(&c);
        /* Pixels that lose, or lie outside the window, get none of it. */
        c = gradient_of(c, SNN_ARG_INPUT);
        plant(&c, SNN_ARG_OUTPUT_GRADIENT, 2, specials[mix / 8]);
        check_algorithms(&c);
    }
}

enum { SIDE = 13, SPOILT_ROW = 1, SPOILT_COLUMN = 2 };

/* Puts a value in one pixel of the first of two images. Padding and tails that are made by multiplying with 0 would
 * spread it, and so would Winograd's transforms. */
static void check_spoilt_pixel(test_case c, double value, snn_activation_kind kind) {
    const int64_t channels = c.params.conv.input.sizes[3];
    c.params.conv.padding = SNN_PADDING_SAME_UPPER;
    c.params.conv.activation.kind = kind;
    plant(&c, SNN_ARG_INPUT, (SPOILT_ROW * SIDE + SPOILT_COLUMN) * channels, value);
    check_algorithms(&c);
}

TEST_WITH(ON_HARDWARE, input_of_a_convolution) {
    for (int vectors = 0; vectors < 2; vectors++) {
        const int64_t channels = vectors ? 20 : 5;
        const snn_tensor input = F32(2, SIDE, SIDE, channels);
        test_case cases[] = {
            conv_case(input, F32(3, 3, channels, channels)),
            conv_case(input, F32(1, 1, channels, channels)),
            conv_case(input, F32(2, 3, channels / 5, channels)),
            depthwise_case(input, F32(3, 3, channels, 1)),
        };
        cases[2].params.conv.groups = 5;
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            check_spoilt_pixel(cases[i], NAN, vectors ? SNN_ACTIVATION_RELU : SNN_ACTIVATION_NONE);
            if (!vectors)
                check_spoilt_pixel(cases[i], INFINITY, SNN_ACTIVATION_NONE);
        }
    }
}

/* Values in the images' interior, so that none meets the padding. */
TEST_WITH(ON_HARDWARE, gradients_of_a_convolution) {
    static const snn_arg_role gradients[] = {SNN_ARG_INPUT, SNN_ARG_FILTER, SNN_ARG_BIAS};
    for (int mix = 0; mix < 18; mix++) {
        const int64_t window = mix % 3 == 1 ? 1 : 3, stride = 1 + mix / 3 % 2, outputs = (SIDE + stride - 1) / stride;
        const snn_tensor input = F32(2, SIDE, SIDE, 5);
        test_case c =
            mix % 3 == 2 ? depthwise_case(input, F32(3, 3, 5, 1)) : conv_case(input, F32(window, window, 5, 5));
        c.params.conv.padding = SNN_PADDING_SAME_UPPER;
        c.params.conv.stride[0] = c.params.conv.stride[1] = stride;
        c = gradient_of(c, gradients[mix / 6]);
        plant(&c, SNN_ARG_INPUT, (3 * SIDE + 5) * 5, NAN);
        plant(&c, SNN_ARG_INPUT, (6 * SIDE + 6) * 5 + 1, -INFINITY);
        plant(&c, SNN_ARG_OUTPUT_GRADIENT, (2 * outputs + 1) * 5 + 4, INFINITY);
        check_algorithms(&c);
    }
}

TEST_WITH(ON_HARDWARE, filter_bias_and_residual_of_a_convolution) {
    const test_case cases[] = {
        conv_case(F32(1, 7, 6, 8), F32(3, 3, 8, 8)),
        conv_case(F32(1, 7, 6, 8), F32(1, 1, 8, 8)),
        depthwise_case(F32(1, 7, 6, 8), F32(3, 3, 8, 1)),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case c = cases[i];
        c.params.conv.bias = snn_tensor_1d(SNN_F32, 8);
        c.params.conv.residual = tensor_of(&c, SNN_ARG_OUTPUT);
        c.params.conv.activation.kind = SNN_ACTIVATION_RELU;
        plant(&c, SNN_ARG_BIAS, 1, NAN);
        plant(&c, SNN_ARG_BIAS, 2, -INFINITY);
        plant(&c, SNN_ARG_RESIDUAL, 11, NAN);
        plant(&c, SNN_ARG_RESIDUAL, 12, INFINITY);
        double filter[8] = {0.5, -0.25, 0.125, 1, -1, 0.75, -0.5, NAN};
        c.operands[SNN_ARG_FILTER] = (operand){.values = filter, .value_count = COUNT_OF(filter)};
        check_algorithms(&c);
    }
}

static void check_winograd_trial(trial *t) {
    for (snn_algorithm algorithm = SNN_ALGORITHM_WINOGRAD_2X2; algorithm <= SNN_ALGORITHM_WINOGRAD_4X4; algorithm++) {
        CHECK(check_plan(t, algorithm, 0));
        /* The last is a processor's fused kernel, where it has one. */
        const uint32_t last = t->info.variant_count;
        for (uint32_t variant = 1; variant <= last; variant++)
            if (!builds_are_rationed() || variant == 1 || variant == last)
                check_plan(t, algorithm, variant);
    }
    end_trial(t);
}

static void check_winograd(const test_case *c) {
    trial t = begin_trial(c);
    check_winograd_trial(&t);
}

static test_case winograd_case(void) {
    const int64_t channels = target_is_oclgrind() ? 3 : 70;
    test_case c = conv_case(F32(2, 7, 6, channels), F32(3, 3, channels, channels));
    c.params.conv.padding = SNN_PADDING_SAME_UPPER;
    return c;
}

TEST(winograd_gives_what_the_definition_does) {
    test_case c = winograd_case();
    const int64_t channels = c.params.conv.input.sizes[3], pixels = 7 * 6;
    /* Infinities of each sign, alone and in one window, under weights of each sign and of 0. */
    plant(&c, SNN_ARG_INPUT, 0, INFINITY);
    plant(&c, SNN_ARG_INPUT, 15 * channels + 1, INFINITY);
    plant(&c, SNN_ARG_INPUT, 22 * channels + 2, -INFINITY);
    plant(&c, SNN_ARG_INPUT, 2 * pixels * channels - 1, NAN);
    plant(&c, SNN_ARG_FILTER, (4 * channels + 1) * channels, 0);
    c.params.conv.residual = tensor_of(&c, SNN_ARG_OUTPUT);
    c.operands[SNN_ARG_OUTPUT].twin = SNN_ARG_RESIDUAL;
    check_winograd(&c);

    /* An infinite weight, on a tap that meets no padding. */
    c.operands[SNN_ARG_INPUT].planted_count = 0;
    plant(&c, SNN_ARG_FILTER, (4 * channels + 2) * channels + 1, -INFINITY);
    check_winograd(&c);

    /* Finite values, which only the transforms take out of range. */
    c.operands[SNN_ARG_INPUT] = (operand){.spread = FLT_MAX};
    c.operands[SNN_ARG_FILTER] = (operand){.spread = 1e-6};
    check_winograd(&c);
}

TEST(winograd_keeps_a_marker_of_missing_data_from_its_neighbours) {
    test_case c = winograd_case();
    c.params.conv.residual = tensor_of(&c, SNN_ARG_OUTPUT);
    plant(&c, SNN_ARG_INPUT, 15 * c.params.conv.input.sizes[3] + 1, 1e20);
    trial t = begin_trial(&c);
    /* Each element is held to the size of an ordinary one, not to the marker's. */
    t.right[SNN_ARG_OUTPUT].scale = 10;
    check_winograd_trial(&t);
}

TEST(winograd_gives_the_filter_gradient_that_the_definition_does) {
    test_case c = gradient_of(winograd_case(), SNN_ARG_FILTER);
    const int64_t channels = c.params.conv.input.sizes[3];
    /* A corner is under only four of the taps. */
    plant(&c, SNN_ARG_INPUT, 0, INFINITY);
    plant(&c, SNN_ARG_INPUT, 5 * channels + 2, NAN);
    plant(&c, SNN_ARG_OUTPUT_GRADIENT, 16 * channels - 1, -INFINITY);
    c.gradient.beta = 1;
    check_winograd(&c);
}
