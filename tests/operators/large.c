/* Long sums, layers of real networks' sizes, and indices that do not fit in 32 bits. */
#include <math.h>

#include "harness/activation.h"
#include "harness/gradient.h"
#include "harness/trial.h"

/* Terms of one sign make the error of a plain running sum grow fastest. */
static void check_long_sum(test_case c, snn_algorithm algorithm) {
    FOR_EACH_ROLE (role)
        c.operands[role] = (operand){.center = 1, .spread = 0.5};
    options_field(&c)->algorithm = algorithm;
    check_case(&c);
}

/* A packed filter is padded to a whole block of features, so ten million terms can take gigabytes. */
static int64_t packed_terms(void) {
    return settings.long_run ? 10000000 : 1000000;
}

TEST_WITH(ON_HARDWARE, long_sum_direct) {
    check_long_sum(conv_case(F32(1, 1, 1, 10000001), F32(1, 1, 10000001, 1)), SNN_ALGORITHM_DIRECT);
    check_long_sum(conv_case(F32(1, 3163, 3163, 1), F32(3163, 3163, 1, 1)), SNN_ALGORITHM_DIRECT);
    check_long_sum(conv_case(F32(1, 1, 1000000, 1), F32(1, 1000000, 1, 1)), SNN_ALGORITHM_DIRECT);
}

TEST_WITH(ON_HARDWARE, long_sum_tiled) {
    const int64_t side = (int64_t)sqrt((double)packed_terms() / 15), channels = packed_terms() / 9 | 1;
    check_long_sum(conv_case(F32(1, side, side, 15), F32(side, side, 15, 1)), SNN_ALGORITHM_TILED);
    check_long_sum(conv_case(F32(1, 3, 3, channels), F32(3, 3, channels, 1)), SNN_ALGORITHM_TILED);
}

TEST_WITH(ON_HARDWARE, long_sum_matmul) {
    const int64_t channels = packed_terms() | 1;
    check_long_sum(conv_case(F32(1, 1, 1, channels), F32(1, 1, channels, 1)), SNN_ALGORITHM_MATMUL);
}

TEST_WITH(ON_HARDWARE, long_sum_winograd) {
    const int64_t channels = packed_terms() / 36 | 1;
    const test_case c = conv_case(F32(1, 4, 4, channels), F32(3, 3, channels, 1));
    check_long_sum(c, SNN_ALGORITHM_WINOGRAD_2X2);
    check_long_sum(c, SNN_ALGORITHM_WINOGRAD_4X4);
}

TEST_WITH(ON_HARDWARE, long_sum_depthwise) {
    const int64_t side = (int64_t)sqrt((double)packed_terms());
    check_long_sum(depthwise_case(F32(1, side, side, 1), F32(side, side, 1, 1)), SNN_ALGORITHM_DEPTHWISE);
    check_long_sum(depthwise_case(F32(1, 1, 1000000, 1), F32(1, 1000000, 1, 1)), SNN_ALGORITHM_DEPTHWISE);
}

TEST_WITH(ON_HARDWARE, long_sum_average) {
    check_long_sum(pool_case(F32(1, 3163, 3163, 1), SNN_POOL_AVERAGE, 0, 0), SNN_ALGORITHM_AUTO);
    check_long_sum(pool_case(F32(1, 1, 10000000, 1), SNN_POOL_AVERAGE, 0, 0), SNN_ALGORITHM_AUTO);
    check_long_sum(pool_case(F32(1, 500001, 1, 16), SNN_POOL_AVERAGE, 500000, 1), SNN_ALGORITHM_AUTO);
}

TEST_WITH(ON_HARDWARE, long_sum_matrix_product) {
    test_case c = matmul_case(snn_tensor_2d(SNN_F32, 1, 10000001), snn_tensor_2d(SNN_F32, 10000001, 1));
    check_long_sum(c, SNN_ALGORITHM_DIRECT);
    check_long_sum(c, SNN_ALGORITHM_MATVEC);
    const int64_t depth = packed_terms() | 1;
    c = matmul_case(snn_tensor_2d(SNN_F32, 1, depth), snn_tensor_2d(SNN_F32, depth, 3));
    check_long_sum(c, SNN_ALGORITHM_MATMUL);
    check_long_sum(c, SNN_ALGORITHM_MATVEC);
}

/* The terms lie along the batch, along one row, or over a square. */
TEST_WITH(ON_HARDWARE, long_sum_filter_gradient) {
    const int64_t terms = packed_terms(), side = (int64_t)sqrt((double)terms);
    const snn_tensor images[] = {F32(terms, 1, 1, 1), F32(1, 1, terms, 1), F32(1, side, side, 1)};
    static const snn_algorithm algorithms[] = {SNN_ALGORITHM_DIRECT, SNN_ALGORITHM_TILED, SNN_ALGORITHM_MATMUL,
                                               SNN_ALGORITHM_DEPTHWISE};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        for (size_t n = 0; n < COUNT_OF(algorithms); n++)
            check_long_sum(gradient_of(conv_case(images[i], F32(1, 1, 1, 1)), SNN_ARG_FILTER), algorithms[n]);
    const test_case c = gradient_of(conv_case(images[2], F32(3, 3, 1, 1)), SNN_ARG_FILTER);
    check_long_sum(c, SNN_ALGORITHM_WINOGRAD_2X2);
    check_long_sum(c, SNN_ALGORITHM_WINOGRAD_4X4);
}

TEST_WITH(ON_HARDWARE, long_sum_other_gradients) {
    check_long_sum(gradient_of(conv_case(F32(10, 1000, 1000, 1), F32(1, 1, 1, 1)), SNN_ARG_BIAS), SNN_ALGORITHM_AUTO);
    check_long_sum(gradient_of(conv_case(F32(1, 1000, 1000, 1), F32(1, 1, 1, 4)), SNN_ARG_BIAS), SNN_ALGORITHM_AUTO);
    check_long_sum(gradient_of(conv_case(F32(1, 1, 1, 1), F32(1, 1, 1, packed_terms() | 1)), SNN_ARG_INPUT),
                   SNN_ALGORITHM_TILED);
}

/* Enough work for every core or multiprocessor, so that a sum whose order depends on timing changes its bits. */
static void check_same_bits(test_case c) {
    c.reruns = 2;
    trial t = begin_trial(&c);
    const bool depthwise = c.type == &depthwise_type || c.type->forward == &depthwise_type;
    for (snn_algorithm algorithm = SNN_ALGORITHM_AUTO; (int)algorithm <= LAST_ALGORITHM; algorithm++)
        if (algorithm != SNN_ALGORITHM_DIRECT && !(depthwise && algorithm == SNN_ALGORITHM_TILED))
            check_plan(&t, algorithm, 0);
    end_trial(&t);
}

static test_case bare_layer(const int64_t *layer) {
    const int64_t batch = layer[0], side = layer[1], channels = layer[2], features = layer[3], window = layer[4];
    const snn_tensor input = F32(batch, side, side, channels);
    test_case c = features ? conv_case(input, F32(window, window, channels, features))
                           : depthwise_case(input, F32(window, window, channels, 1));
    c.params.conv.padding = SNN_PADDING_SAME_LOWER;
    c.params.conv.stride[0] = c.params.conv.stride[1] = layer[5];
    return c;
}

static void check_layer(const void *data) {
    test_case c = bare_layer(data);
    snn_conv2d_params *p = &c.params.conv;
    p->residual = tensor_of(&c, SNN_ARG_OUTPUT);
    p->bias = snn_tensor_1d(SNN_F32, p->residual.sizes[3]);
    p->activation.kind = SNN_ACTIVATION_RELU;
    c.operands[SNN_ARG_FILTER] = (operand){.constant = true, .spread = 0.1};
    check_same_bits(c);
}

static void check_layer_gradients(const void *data) {
    check_same_bits(gradient_of(bare_layer(data), SNN_ARG_INPUT));
    check_same_bits(gradient_of(bare_layer(data), SNN_ARG_FILTER));
    check_same_bits(gradient_of(bare_layer(data), SNN_ARG_BIAS));
}

BEFORE_MAIN add_layers(void) {
    static const struct {
        const char *name;
        unsigned flags;
        int64_t layer[6]; /* batch, side, channels, features or 0 for depthwise, window, stride */
    } layers[] = {
        {"stem", 0, {1, 112, 3, 64, 7, 2}},
        {"3x3", 0, {1, 56, 64, 64, 3, 1}},
        {"deep_3x3", 0, {1, 7, 512, 128, 3, 1}},
        {"deep_1x1", 0, {1, 7, 2048, 256, 1, 1}},
        {"strided_1x1", 0, {2, 28, 128, 256, 1, 2}},
        {"depthwise", 0, {2, 56, 144, 0, 3, 1}},
        {"strided_depthwise", 0, {2, 56, 96, 0, 3, 2}},
        {"batch_stem", WHEN_LONG, {8, 224, 3, 64, 7, 2}},
        {"batch_3x3", WHEN_LONG, {32, 14, 256, 256, 3, 1}},
        {"batch_1x1", WHEN_LONG, {32, 56, 64, 256, 1, 1}},
        {"batch_depthwise", WHEN_LONG, {32, 112, 32, 0, 3, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        const unsigned flags = ON_HARDWARE | layers[i].flags;
        add_test(check_layer, layers[i].layer, flags, "large/same_bits_%s", layers[i].name);
        add_test(check_layer_gradients, layers[i].layer, flags | (i % 4 == 1 ? 0 : UNRATIONED),
                 "large/same_bits_%s_gradients", layers[i].name);
    }
}

/* Random cases have too few pixels for every tile of a filter's gradient to be split. */
TEST_WITH(ON_HARDWARE | ON_GPU_STYLE | UNRATIONED, split_filter_gradients) {
    const test_case c = gradient_of(conv_case(F32(7, 63, 59, 24), F32(3, 3, 24, 40)), SNN_ARG_FILTER);
    check_every_variant(&c, SNN_ALGORITHM_TILED);
    check_every_variant(&c, SNN_ALGORITHM_WINOGRAD_2X2);
    check_every_variant(&c, SNN_ALGORITHM_WINOGRAD_4X4);
}

TEST_WITH(ON_HARDWARE, same_bits_matrix_products) {
    check_same_bits(matmul_case(snn_tensor_2d(SNN_F32, 384, 1024), snn_tensor_2d(SNN_F32, 1024, 320)));
    check_same_bits(matmul_case(snn_tensor_3d(SNN_F32, 12, 197, 64), snn_tensor_3d(SNN_F32, 12, 64, 196)));
}

TEST_WITH(ON_HARDWARE, same_bits_pooling_and_activation) {
    test_case cases[] = {
        pool_case(F32(2, 112, 112, 64), SNN_POOL_MAX, 3, 3),
        pool_case(F32(4, 7, 7, 2048), SNN_POOL_AVERAGE, 0, 0),
        pool_case(F32(1, 224, 224, 16), SNN_POOL_AVERAGE, 0, 0),
        activation_case(F32(2, 112, 112, 64), usual_activation(SNN_ACTIVATION_GELU)),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cases[i].reruns = 2;
        check_case(&cases[i]);
        cases[i] = gradient_of(cases[i], SNN_ARG_INPUT);
        check_case(&cases[i]);
    }
}

/* A position that does not fit in 32 bits, in a tensor that is small. A device may refuse it, but only at create. */
static void check_right_or_refused(const test_case *c) {
    trial t = begin_trial(c);
    for (snn_algorithm algorithm = SNN_ALGORITHM_AUTO; (int)algorithm <= LAST_ALGORITHM; algorithm++) {
        snn_op *op;
        options_field(&t.c)->algorithm = algorithm;
        const snn_status status = c->type->create(t.device, &t.c, &op);
        snn_op_release(op);
        if (status == SNN_OK || target_is_host())
            check_plan(&t, algorithm, 0);
        else
            UNSUPPORTED(status, c->type->name);
    }
    end_trial(&t);
}

static void check_with_gradients(test_case forward) {
    check_right_or_refused(&forward);
    test_case c = gradient_of(forward, SNN_ARG_INPUT);
    check_right_or_refused(&c);
    c.gradient.of = SNN_ARG_FILTER;
    if (forward.type == &conv2d_type)
        check_right_or_refused(&c);
}

TEST(strides_and_padding_beyond_32_bits) {
    for (int bits = 31; bits <= 33; bits++) {
        const int64_t far = INT64_C(1) << bits;
        test_case c = conv_case(F32(1, 3, 3, 1), F32(2, 2, 1, 1));
        c.params.conv.stride[0] = c.params.conv.pad_begin[0] = far;
        check_with_gradients(c);
        c = conv_case(F32(1, 3, 3, 1), F32(2, 2, 1, 1));
        c.params.conv.dilation[1] = c.params.conv.pad_end[1] = far;
        check_with_gradients(c);
        c = pool_case(F32(1, 3, 3, 1), SNN_POOL_AVERAGE, 2, 2);
        c.params.pool.stride[1] = c.params.pool.pad_end[1] = far;
        c.params.pool.dilation[0] = c.params.pool.pad_begin[0] = far;
        check_with_gradients(c);
    }
}
