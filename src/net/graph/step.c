/* Where each of libsnn's operators keeps its tensors. */
#include "net/graph/step.h"

#include <string.h>

#include "base/arith.h"
#include "base/error.h"

typedef struct operator_form {
    snn_status (*infer)(const step_params *params, snn_tensor *output);
    snn_status (*create)(snn_device *device, step_params *params, snn_op_options options, snn_op **op);
    size_t activation; /* Its offset; 0 for none. */
    struct {
        snn_arg_role role;
        size_t offset;
        bool in_place;
    } tensors[SLOT_COUNT];
} operator_form;

#define DEFINE_CALLS(name, member)                                                                             \
    static snn_status infer_##name(const step_params *p, snn_tensor *output) {                                 \
        return snn_##name##_infer(&p->member, output);                                                         \
    }                                                                                                          \
    static snn_status create_##name(snn_device *device, step_params *p, snn_op_options options, snn_op **op) { \
        p->member.options = options;                                                                           \
        return snn_##name##_create(device, &p->member, op);                                                    \
    }

DEFINE_CALLS(convert, copy)
DEFINE_CALLS(activation, activation)
DEFINE_CALLS(binary, binary)
DEFINE_CALLS(conv2d, conv)
DEFINE_CALLS(transposed_conv2d, conv)
DEFINE_CALLS(matmul, matmul)
DEFINE_CALLS(pool2d, pool)
DEFINE_CALLS(reduce, reduce)
DEFINE_CALLS(softmax, softmax)
DEFINE_CALLS(batch_norm, batch_norm)
DEFINE_CALLS(layer_norm, layer_norm)
DEFINE_CALLS(instance_norm, instance_norm)
DEFINE_CALLS(lrn, lrn)
DEFINE_CALLS(resize, resize)
DEFINE_CALLS(roi_align, roi_align)
DEFINE_CALLS(pad, pad)
DEFINE_CALLS(gather, gather)
DEFINE_CALLS(scatter_nd, scatter)

// clang-format off
#define AT(field) offsetof(step_params, field)
#define CALLS(name) infer_##name, create_##name
#define APART(role, field) {SNN_ARG_##role, AT(field), false}
#define SHARED(role, field) {SNN_ARG_##role, AT(field), true}
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses */
#define IN_OUT(how, member) [INPUT] = how(INPUT, member.input), [OUTPUT] = APART(OUTPUT, member.output)
#define SCALE_BIAS(member) [SCALE] = APART(SCALE, member.scale), [BIAS] = APART(BIAS, member.bias)
/* NOLINTEND(bugprone-macro-parentheses) */
#define CONV_TENSORS {IN_OUT(APART, conv), [OTHER] = APART(FILTER, conv.filter), [BIAS] = APART(BIAS, conv.bias), \
                      [RESIDUAL] = SHARED(RESIDUAL, conv.residual)}

static const operator_form forms[] = {
    [STEP_COPY] = {CALLS(convert), 0, {IN_OUT(APART, copy), [SCALE] = APART(SCALE, copy.scale)}},
    [STEP_ACTIVATION] = {CALLS(activation), AT(activation.activation), {IN_OUT(SHARED, activation)}},
    [STEP_BINARY] = {CALLS(binary), AT(binary.activation),
        {[INPUT] = SHARED(A, binary.a), [OTHER] = SHARED(B, binary.b), [OUTPUT] = APART(OUTPUT, binary.output)}},
    [STEP_CONV] = {CALLS(conv2d), AT(conv.activation), CONV_TENSORS},
    [STEP_TRANSPOSED_CONV] = {CALLS(transposed_conv2d), AT(conv.activation), CONV_TENSORS},
    [STEP_MATMUL] = {CALLS(matmul), AT(matmul.activation),
        {[INPUT] = APART(A, matmul.a), [OTHER] = APART(B, matmul.b), [BIAS] = APART(BIAS, matmul.bias),
         [RESIDUAL] = SHARED(RESIDUAL, matmul.residual), [OUTPUT] = APART(OUTPUT, matmul.output)}},
    [STEP_POOL] = {CALLS(pool2d), 0, {IN_OUT(APART, pool)}},
    [STEP_REDUCE] = {CALLS(reduce), 0, {IN_OUT(APART, reduce)}},
    [STEP_SOFTMAX] = {CALLS(softmax), 0, {IN_OUT(SHARED, softmax)}},
    [STEP_BATCH_NORM] = {CALLS(batch_norm), AT(batch_norm.activation),
        {IN_OUT(SHARED, batch_norm), SCALE_BIAS(batch_norm), [MEAN] = APART(MEAN, batch_norm.mean),
         [VARIANCE] = APART(VARIANCE, batch_norm.variance), [RESIDUAL] = SHARED(RESIDUAL, batch_norm.residual)}},
    [STEP_LAYER_NORM] = {CALLS(layer_norm), 0,
        {IN_OUT(SHARED, layer_norm), SCALE_BIAS(layer_norm), [OUTPUT_MEAN] = APART(MEAN, layer_norm.mean),
         [OUTPUT_DEVIATION] = APART(INVERSE_DEVIATION, layer_norm.inverse_deviation)}},
    [STEP_INSTANCE_NORM] = {CALLS(instance_norm), AT(instance_norm.activation),
        {IN_OUT(SHARED, instance_norm), SCALE_BIAS(instance_norm)}},
    [STEP_LRN] = {CALLS(lrn), 0, {IN_OUT(APART, lrn)}},
    [STEP_RESIZE] = {CALLS(resize), 0, {IN_OUT(APART, resize)}},
    [STEP_ROI_ALIGN] = {CALLS(roi_align), 0,
        {IN_OUT(APART, roi_align), [OTHER] = APART(BOXES, roi_align.boxes), [INDICES] = APART(INDICES, roi_align.indices)}},
    [STEP_PAD] = {CALLS(pad), 0, {IN_OUT(APART, pad)}},
    [STEP_GATHER] = {CALLS(gather), 0, {IN_OUT(APART, gather), [INDICES] = APART(INDICES, gather.indices)}},
    [STEP_SCATTER] = {CALLS(scatter_nd), 0,
        {IN_OUT(SHARED, scatter), [OTHER] = APART(UPDATES, scatter.updates), [INDICES] = APART(INDICES, scatter.indices)}},
};
// clang-format on

static void set_defaults(step_params *p, step_kind kind) {
    switch (kind) {
    case STEP_COPY:
        p->copy = (snn_convert_params)SNN_CONVERT_PARAMS_INIT;
        p->copy.rounding = SNN_ROUND_TOWARD_ZERO;
        break;
    case STEP_ACTIVATION:
        p->activation = (snn_activation_params)SNN_ACTIVATION_PARAMS_INIT;
        break;
    case STEP_BINARY:
        p->binary = (snn_binary_params)SNN_BINARY_PARAMS_INIT;
        break;
    case STEP_CONV:
    case STEP_TRANSPOSED_CONV:
        p->conv = (snn_conv2d_params)SNN_CONV2D_PARAMS_INIT;
        p->conv.layout = SNN_NCHW;
        p->conv.filter_layout = SNN_FCHW;
        break;
    case STEP_MATMUL:
        p->matmul = (snn_matmul_params)SNN_MATMUL_PARAMS_INIT;
        break;
    case STEP_POOL:
        p->pool = (snn_pool2d_params)SNN_POOL2D_PARAMS_INIT;
        p->pool.layout = SNN_NCHW;
        break;
    case STEP_REDUCE:
        p->reduce = (snn_reduce_params)SNN_REDUCE_PARAMS_INIT;
        p->reduce.keep_axes = 1;
        break;
    case STEP_SOFTMAX:
        p->softmax = (snn_softmax_params)SNN_SOFTMAX_PARAMS_INIT;
        break;
    case STEP_BATCH_NORM:
        p->batch_norm = (snn_batch_norm_params)SNN_BATCH_NORM_PARAMS_INIT;
        p->batch_norm.layout = SNN_NCHW;
        break;
    case STEP_LAYER_NORM:
        p->layer_norm = (snn_layer_norm_params)SNN_LAYER_NORM_PARAMS_INIT;
        break;
    case STEP_INSTANCE_NORM:
        p->instance_norm = (snn_instance_norm_params)SNN_INSTANCE_NORM_PARAMS_INIT;
        p->instance_norm.layout = SNN_NCHW;
        break;
    case STEP_LRN:
        p->lrn = (snn_lrn_params)SNN_LRN_PARAMS_INIT;
        p->lrn.layout = SNN_NCHW;
        break;
    case STEP_RESIZE:
        p->resize = (snn_resize_params)SNN_RESIZE_PARAMS_INIT;
        p->resize.layout = SNN_NCHW;
        break;
    case STEP_ROI_ALIGN:
        p->roi_align = (snn_roi_align_params)SNN_ROI_ALIGN_PARAMS_INIT;
        p->roi_align.layout = SNN_NCHW;
        break;
    case STEP_PAD:
        p->pad = (snn_pad_params)SNN_PAD_PARAMS_INIT;
        break;
    case STEP_GATHER:
        p->gather = (snn_gather_params)SNN_GATHER_PARAMS_INIT;
        break;
    case STEP_SCATTER:
        p->scatter = (snn_scatter_nd_params)SNN_SCATTER_ND_PARAMS_INIT;
        break;
    }
}

step snni_new_step(step_kind kind, view input) {
    step s;
    memset(&s, 0, sizeof s);
    s.kind = kind;
    s.slots[INPUT] = input;
    set_defaults(&s.params, kind);
    return s;
}

snn_arg_role snni_role_of(const step *s, slot i) {
    return forms[s->kind].tensors[i].role;
}

bool snni_may_overwrite(const step *s, slot i) {
    return forms[s->kind].tensors[i].in_place;
}

snn_activation *snni_activation_of(step *s) {
    const size_t offset = forms[s->kind].activation;
    return offset ? (snn_activation *)((char *)&s->params + offset) : NULL;
}

view snni_by_channel(const step *s, view filter, view *channels) {
    unsigned axes = s->kind == STEP_MATMUL ? 1U << (filter.rank - 1) : 1;
    if (s->kind == STEP_TRANSPOSED_CONV) {
        /* Its filter is [groups * inputs of a group, outputs of a group, height, width]. */
        const int64_t groups = s->params.conv.groups, *sizes = filter.sizes;
        snni_view_as(&filter, &(view){.rank = 5, .sizes = {groups, sizes[0] / groups, sizes[1], sizes[2], sizes[3]}});
        axes = 1U << 0 | 1U << 2;
    }
    *channels = (view){.rank = filter.rank};
    for (int axis = 0; axis < filter.rank; axis++)
        channels->sizes[axis] = axes >> axis & 1 ? filter.sizes[axis] : 1;
    return filter;
}

int64_t snni_byte_offset(const view *v) {
    return v->offset * (int64_t)snn_type_size(v->block->type);
}

/* A view that has no block yet counts as dense. */
static snn_tensor tensor_of(const view *v, uint32_t alignment) {
    if (!v->block)
        return snn_tensor_nd(v->type, (uint32_t)v->rank, v->sizes, NULL);
    snn_tensor tensor = snn_tensor_nd(v->block->type, (uint32_t)v->rank, v->sizes, v->strides);
    const uint64_t bits = (uint64_t)snni_byte_offset(v) | (alignment ? alignment : snn_type_size(tensor.type));
    tensor.alignment = (uint32_t)(bits & -bits);
    return tensor;
}

step_params snni_params_of(const step *s, uint32_t alignment) {
    step_params params = s->params;
    for (slot i = 0; i < SLOT_COUNT; i++)
        if (is_present(&s->slots[i]))
            *(snn_tensor *)((char *)&params + forms[s->kind].tensors[i].offset) = tensor_of(&s->slots[i], alignment);
    if (s->kind == STEP_COPY)
        params.copy.type = params.copy.output.type;
    return params;
}

snn_status snni_infer_step(const step *s, view *shape) {
    const step_params params = snni_params_of(s, 0);
    snn_tensor output;
    TRY(forms[s->kind].infer(&params, &output));
    *shape = snni_shape_of(&output);
    return SNN_OK;
}

snn_status snni_create_op(const step *s, uint32_t alignment, snn_device *device, snn_op_options options, snn_op **op) {
    step_params params = snni_params_of(s, alignment);
    return forms[s->kind].create(device, &params, options, op);
}
