/* The paths that processors take for the usual layers, which random shapes seldom reach. */
#include <math.h>

#include "harness/trial.h"

/* With a bias, ReLU, and a residual that is the output. */
static test_case fused(test_case c, int64_t features) {
    snn_conv2d_params *p = &c.params.conv;
    p->bias = snn_tensor_1d(SNN_F32, features);
    p->activation.kind = SNN_ACTIVATION_RELU;
    p->residual = p->output = c.type->output(&c);
    c.operands[SNN_ARG_OUTPUT].twin = SNN_ARG_RESIDUAL;
    return c;
}

static void check_first_and_last(trial *t, snn_algorithm algorithm) {
    CHECK(check_plan(t, algorithm, 1));
    check_plan(t, algorithm, t->info.variant_count);
}

/* Each image shape has its own padding: none, the usual, uneven, and more than a window. The last is scanned in
 * several stretches. */
static void check_depthwise(int64_t taps, int64_t stride, int64_t channels, bool every_variant) {
    const int64_t shapes[][4] = {{taps, taps, 0, 0}, {1, 1, taps / 2, taps / 2}, {7, 9, taps / 2, taps / 2},
                                 {6, 8, 0, 2},       {3, 2, taps + 1, 1},        {1, 67, taps / 2, taps / 2}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        test_case c = depthwise_case(F32(2, shapes[i][0], shapes[i][1], channels), F32(taps, taps, channels, 1));
        for (int axis = 0; axis < 2; axis++) {
            c.params.conv.stride[axis] = stride;
            c.params.conv.pad_begin[axis] = shapes[i][2];
            c.params.conv.pad_end[axis] = shapes[i][3];
        }
        c = fused(c, channels);
        c.surroundings = i % 2 ? AT_FRONT_EDGE : AT_BACK_EDGE;
        trial t = begin_trial(&c);
        CHECK(check_plan(&t, SNN_ALGORITHM_DEPTHWISE, 1));
        const uint32_t count = t.info.variant_count;
        for (uint32_t variant = every_variant ? 2 : count; variant <= count; variant++)
            check_plan(&t, SNN_ALGORITHM_DEPTHWISE, variant);
        end_trial(&t);
    }
}

TEST(depthwise_3x3) {
    check_depthwise(3, 1, 32, true);
    check_depthwise(3, 2, 21, false);
}

TEST_WITH(ON_HARDWARE, depthwise_5x5_and_7x7) {
    check_depthwise(5, 2, 16, false);
    check_depthwise(7, 1, 16, false);
}

TEST_WITH(ON_HOST, depthwise_rows_longer_than_a_task) {
    for (int64_t stride = 1; stride <= 2; stride++) {
        test_case c = depthwise_case(F32(1, 3, 300, 48), F32(3, 3, 48, 1));
        c.params.conv.padding = SNN_PADDING_SAME_UPPER;
        c.params.conv.stride[1] = stride;
        c = fused(c, 48);
        check_case(&c);
    }
}

/* Groups that share a vector must not see each other, not even an infinity. The last variant is the one that does so.
 */
static void check_narrow_groups(int64_t members, int64_t stride) {
    test_case c = conv_case(F32(2, 5, 6, 32), F32(3, 3, members, 32));
    c.params.conv.groups = 32 / members;
    c.params.conv.padding = SNN_PADDING_SAME_UPPER;
    c.params.conv.stride[0] = c.params.conv.stride[1] = stride;
    c = fused(c, 32);
    plant(&c, SNN_ARG_INPUT, 7 * 32 + 5, INFINITY);
    trial t = begin_trial(&c);
    check_first_and_last(&t, SNN_ALGORITHM_TILED);
    end_trial(&t);
}

TEST(narrow_groups) {
    check_narrow_groups(4, 1);
    check_narrow_groups(2, 2);
}

/* A register block that hangs over the last pixel must add its residual once. */
TEST_WITH(ON_HARDWARE, few_pixels_in_place) {
    for (int64_t pixels = 1; pixels <= 14; pixels++) {
        const int64_t channels = pixels % 2 ? 16 : 272;
        for (int64_t features = 24; features <= 80; features += 56) {
            const test_case c = fused(conv_case(F32(1, 1, pixels, channels), F32(1, 1, channels, features)), features);
            trial t = begin_trial(&c);
            CHECK(check_plan(&t, SNN_ALGORITHM_MATMUL, 1));
            end_trial(&t);
        }
    }
}

/* Away from the padding, each row of the window is one run. */
TEST(first_layer) {
    for (int64_t dilation = 1; dilation <= 2; dilation++) {
        test_case c = conv_case(F32(2, 9, 41, 3), F32(3, 3, 3, 16));
        c.params.conv.padding = SNN_PADDING_SAME_UPPER;
        c.params.conv.stride[0] = c.params.conv.stride[1] = 2;
        c.params.conv.dilation[0] = dilation;
        c = fused(c, 16);
        trial t = begin_trial(&c);
        CHECK(check_plan(&t, SNN_ALGORITHM_TILED, 1));
        end_trial(&t);
    }
}

/* The last variant is the fused one, if there is any. These have several blocks of tiles, of panels, and of depth. */
TEST_WITH(ON_HARDWARE, winograd_in_one_launch) {
    static const int64_t shapes[][4] = {{3, 31, 16, 64}, {1, 4, 272, 256}, {1, 11, 32, 192}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const int64_t *s = shapes[i];
        test_case c = conv_case(F32(s[0], s[1], s[1], s[2]), F32(3, 3, s[2], s[3]));
        c.params.conv.padding = SNN_PADDING_SAME_UPPER;
        c = fused(c, s[3]);
        trial t = begin_trial(&c);
        check_first_and_last(&t, SNN_ALGORITHM_WINOGRAD_4X4);
        end_trial(&t);
    }
}
