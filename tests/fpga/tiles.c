/* Cases that take several tiles and steps along every axis, where the sweeps' mostly fit in one. */
#include "fpga/fixture.h"
#include "harness/activation.h"
#include "harness/operators.h"

static test_case fused(test_case c, snn_activation_kind kind) {
    c.params.conv.padding = SNN_PADDING_SAME_UPPER;
    c.params.conv.residual = tensor_of(&c, SNN_ARG_OUTPUT);
    c.params.conv.bias = snn_tensor_1d(SNN_F32, c.params.conv.residual.sizes[3]);
    c.params.conv.activation = usual_activation(kind);
    c.operands[SNN_ARG_FILTER].spread = 0.1;
    return c;
}

TEST(convolutions) {
    test_case c = fused(conv_case(F32(2, 37, 35, 9), F32(3, 3, 9, 37)), SNN_ACTIVATION_SILU);
    check_algorithms(&c);
    c = fused(conv_case(F32(1, 7, 5, 290), F32(3, 3, 290, 75)), SNN_ACTIVATION_RELU);
    check_algorithms(&c);
    c = fused(conv_case(F32(1, 9, 8, 5), F32(19, 21, 5, 3)), SNN_ACTIVATION_TANH);
    check_algorithms(&c);
}

TEST(line_buffers) {
    for (int64_t stride = 1; stride <= 4; stride++) {
        test_case c = depthwise_case(F32(2, 90, 70, 19), F32(3, 3, 19, stride % 2 + 1));
        c.params.conv.stride[0] = stride;
        c.params.conv.dilation[0] = stride == 2 ? 5 : 1;
        c = fused(c, SNN_ACTIVATION_HARD_SWISH);
        c.params.conv.options.algorithm = SNN_ALGORITHM_DEPTHWISE;
        check_case(&c);
        c = pool_case(F32(1, 90, 70, 19), stride % 2 ? SNN_POOL_MAX : SNN_POOL_AVERAGE, 5, 3);
        c.params.pool.padding = SNN_PADDING_SAME_LOWER;
        c.params.pool.stride[0] = stride;
        check_case(&c);
    }
}

TEST(transpositions_of_every_rank) {
    test_case c = transpose_case(F32(2, 45, 53, 70), (const uint32_t[]){0, 3, 1, 2});
    check_case(&c);
    c = transpose_case(snn_tensor_nd(SNN_F32, 8, (const int64_t[]){2, 3, 2, 3, 2, 3, 4, 5}, NULL),
                       (const uint32_t[]){7, 6, 5, 4, 3, 2, 1, 0});
    check_case(&c);
    c = binary_case(SNN_BINARY_SUB, snn_tensor_nd(SNN_F32, 8, (const int64_t[]){2, 1, 3, 1, 2, 1, 4, 1}, NULL),
                    snn_tensor_nd(SNN_F32, 8, (const int64_t[]){1, 3, 1, 2, 1, 3, 1, 21}, NULL));
    check_case(&c);
}
