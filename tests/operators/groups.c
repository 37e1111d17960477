/* Many groups of few channels, as in ResNeXt, for which GPUs have a kernel of their own. */
#include "harness/conv.h"
#include "harness/trial.h"

/* Its variants are the last two of the tiled algorithm. */
static void check_groups(test_case c, int64_t groups, int64_t stride) {
    snn_conv2d_params *p = &c.params.conv;
    p->groups = groups;
    p->stride[1] = stride;
    p->dilation[0] = stride;
    p->padding = SNN_PADDING_SAME_LOWER;
    p->activation.kind = SNN_ACTIVATION_RELU;
    p->residual = c.type->output(&c);
    p->bias = snn_tensor_1d(p->input.type, p->filter.sizes[3]);
    trial t = begin_trial(&c);
    CHECK(check_plan(&t, SNN_ALGORITHM_TILED, 0));
    for (uint32_t count = t.info.variant_count, variant = count - 1; variant <= count; variant++)
        check_described_plan(&t, SNN_ALGORITHM_TILED, variant, "groups");
    end_trial(&t);
}

TEST_WITH(ON_GPU_STYLE, of_four_channels) {
    check_groups(conv_case(F32(2, 5, 9, 12), F32(3, 3, 4, 12)), 3, 1);
}

TEST_WITH(ON_GPU_STYLE, strided_in_f16) {
    check_groups(conv_case(snn_tensor_4d(SNN_F16, 1, 6, 16, 16), snn_tensor_4d(SNN_F16, 2, 3, 8, 24)), 2, 2);
}
