/* Convolutions and pooling. A window of one axis is one of two, on an image that is one pixel high. */
#include <string.h>

#include "net/nodes/compose.h"

/* Far past any real window, and small enough that sums and products of two stay in range. */
#define LARGEST_SETTING (INT64_C(1) << 30)

typedef struct window {
    int axes;
    snn_padding padding;
    int64_t taps[2], stride[2], dilation[2], pads[2][2];
} window;

/* Reads `lists` lists of a number for each axis, which stand one after the other. */
static snn_status read_pairs(const node *n, const char *name, int lists, int64_t least, int64_t (*pairs)[2]) {
    const int axes = n->x.rank - 2;
    const model_attribute *a = snni_attribute(n->source, name);
    if (!a || a->count == 0)
        return SNN_OK;
    TRY(snni_check_count(name, a->count, (size_t)lists * (size_t)axes));
    for (int i = 0; i < lists * axes; i++) {
        if (a->ints[i] < least || a->ints[i] > LARGEST_SETTING)
            return INVALID("%s[%d] is %" PRId64 ", but must be from %" PRId64 " to 2^30", name, i, a->ints[i], least);
        pairs[i / axes][2 - axes + i % axes] = a->ints[i];
    }
    return SNN_OK;
}

static snn_status read_window(const node *n, window *w) {
    _Static_assert(SNN_PADDING_VALID == 1 && SNN_PADDING_SAME_UPPER == 2 && SNN_PADDING_SAME_LOWER == 3, "as below");
    if (n->x.rank > 4)
        return UNSUPPORTED("the input has the sizes %s, but windows may have only one or two axes",
                           snni_sizes_text(&n->x).text);
    TRY(snni_check_rank("the input", &n->x, 3, 4));
    int padding;
    TRY(snni_choice(n, "auto_pad", "NOTSET, VALID, SAME_UPPER, SAME_LOWER", &padding));
    *w = (window){n->x.rank - 2, (snn_padding)padding, {1, 1}, {1, 1}, {1, 1}, {{0}}};
    TRY(read_pairs(n, "kernel_shape", 1, 1, &w->taps));
    TRY(read_pairs(n, "strides", 1, 1, &w->stride));
    TRY(read_pairs(n, "dilations", 1, 1, &w->dilation));
    return w->padding == SNN_PADDING_EXPLICIT ? read_pairs(n, "pads", 2, 0, w->pads) : SNN_OK;
}

#define COPY_WINDOW(params, w)                                   \
    do {                                                         \
        (params).padding = (w).padding;                          \
        memcpy((params).stride, (w).stride, sizeof(w).stride);   \
        memcpy((params).dilation, (w).dilation, sizeof(w).taps); \
        memcpy((params).pad_begin, (w).pads[0], sizeof(w).taps); \
        memcpy((params).pad_end, (w).pads[1], sizeof(w).taps);   \
    } while (0)

static view as_image(view v) {
    return v.rank == 3 ? snni_insert_axis(v, 2) : v;
}

static snn_status emit_window(const node *n, step *s, const view *like, view *y) {
    TRY(snni_compute(n->g, s, like, y));
    *y = snni_drop_axes(*y, n->x.rank == 3 ? 1U << 2 : 0);
    return SNN_OK;
}

static snn_status describe_conv(const node *n, step_kind kind, window *w, step *s) {
    TRY(read_window(n, w));
    view x, filter;
    TRY(snni_arranged_input(n, 0, 1, &x));
    TRY(snni_arranged_input(n, 1, NEW_AXIS, &filter));
    TRY(snni_check_rank("the filter", &filter, x.rank, x.rank));
    *s = snni_new_step(kind, as_image(x));
    s->slots[OTHER] = as_image(filter);
    s->slots[BIAS] = snni_input(n, 2);
    s->params.conv.groups = snni_int(n->source, "group", 1);
    const model_attribute *taps = snni_attribute(n->source, "kernel_shape");
    if (taps && taps->count && memcmp(w->taps, &s->slots[OTHER].sizes[2], sizeof w->taps) != 0)
        return INVALID("kernel_shape does not match the filter's sizes %s", snni_sizes_text(&filter).text);
    memcpy(w->taps, &s->slots[OTHER].sizes[2], sizeof w->taps);
    return SNN_OK;
}

snn_status snni_node_conv(const node *n, view *y) {
    window w;
    step s;
    TRY(describe_conv(n, STEP_CONV, &w, &s));
    COPY_WINDOW(s.params.conv, w);
    return emit_window(n, &s, &(view){.rank = 4}, y);
}

/* Makes one axis's padding explicit. `size` is the output's, or negative if the node leaves it open. An output may
 * reach a whole stride or more past the last tap; `extra` then counts the zeros that the input needs at its end. */
static snn_status settle_axis(window *w, int axis, int64_t inputs, int64_t output_padding, int64_t *size,
                              int64_t *extra) {
    if (inputs > LARGEST_SETTING || w->taps[axis] > LARGEST_SETTING)
        return INVALID("the input and the filter may have at most 2^30 pixels along each axis");
    const int64_t stride = w->stride[axis];
    const int64_t reached = (inputs - 1) * stride + (w->taps[axis] - 1) * w->dilation[axis] + 1;
    if (*size < 0 && w->padding >= SNN_PADDING_SAME_UPPER)
        *size = min64(inputs * stride, reached + output_padding);
    if (*size < 0) {
        *size = reached + output_padding - w->pads[0][axis] - w->pads[1][axis];
    } else {
        const int64_t total = max64(reached + output_padding - *size, 0);
        w->pads[0][axis] = w->padding == SNN_PADDING_SAME_UPPER ? total / 2 : total - total / 2;
    }
    if (*size < (inputs > 0))
        return INVALID("the padding leaves the output no pixels");
    const int64_t beyond = w->pads[0][axis] + *size - reached;
    w->pads[1][axis] = max64(-beyond, 0);
    *extra = max64(beyond, 0) / stride;
    return SNN_OK;
}

/* The result of an input with no pixels. */
static snn_status spread_bias(const node *n, const step *s, const view *shape, view *y) {
    const int64_t groups = s->params.conv.groups, channels = s->slots[OTHER].sizes[0];
    if (groups < 1 || channels % groups || channels != n->x.sizes[1])
        return INVALID("the filter's %" PRId64 " input channels do not suit %" PRId64 " groups and the sizes %s",
                       channels, groups, snni_sizes_text(&n->x).text);
    *y = s->slots[BIAS];
    if (is_present(y))
        TRY(snni_reshape(n->g, y, (view){.rank = 3, .sizes = {snni_view_elements(y), 1, 1}}));
    else
        TRY(snni_scalar(n->g, n->x.type, 0, y));
    TRY(snni_broadcast(y, shape));
    *y = snni_drop_axes(*y, n->x.rank == 3 ? 1U << 2 : 0);
    return SNN_OK;
}

snn_status snni_node_conv_transpose(const node *n, view *y) {
    window w;
    step s;
    TRY(describe_conv(n, STEP_TRANSPOSED_CONV, &w, &s));
    int64_t output_padding[2] = {0, 0}, sizes[2] = {-1, -1};
    TRY(read_pairs(n, "output_padding", 1, 0, &output_padding));
    /* Some exporters give the batch and the channels too. */
    const model_attribute *shape = snni_attribute(n->source, "output_shape");
    if (shape && shape->count == (size_t)n->x.rank) {
        for (int i = 0; i < w.axes; i++)
            sizes[2 - w.axes + i] = min64(max64(shape->ints[2 + i], 0), INT64_MAX / 4);
    } else {
        TRY(read_pairs(n, "output_shape", 1, 1, &sizes));
    }

    view *x = &s.slots[INPUT];
    step zeros = snni_new_step(STEP_PAD, *x);
    int64_t *extra = &zeros.params.pad.pad_end[2];
    for (int axis = 0; axis < 2; axis++)
        TRY(settle_axis(&w, axis, x->sizes[2 + axis], output_padding[axis], &sizes[axis], &extra[axis]));
    const int64_t out_channels = size_mul(s.slots[OTHER].sizes[1], max64(s.params.conv.groups, 0));
    const view result = {x->type, 4, .sizes = {x->sizes[0], out_channels, sizes[0], sizes[1]}};
    if (x->sizes[2] == 0 || x->sizes[3] == 0)
        return spread_bias(n, &s, &result, y);
    if (extra[0] || extra[1])
        TRY(snni_emit(n->g, &zeros, &(view){.rank = 4}, x));
    w.padding = SNN_PADDING_EXPLICIT;
    COPY_WINDOW(s.params.conv, w);
    s.slots[OUTPUT] = result;
    return emit_window(n, &s, &(view){.rank = 4}, y);
}

static snn_status describe_pool(const node *n, step *s) {
    window w;
    TRY(read_window(n, &w));
    const model_attribute *taps = snni_attribute(n->source, "kernel_shape");
    TRY(snni_check_count("kernel_shape", taps ? taps->count : 0, (size_t)w.axes));
    *s = snni_new_step(STEP_POOL, as_image(n->x));
    snn_pool2d_params *p = &s->params.pool;
    p->kind = (snn_pool_kind)n->code;
    p->ceil_mode = snni_int(n->source, "ceil_mode", 0) != 0;
    p->count_padding = snni_int(n->source, "count_include_pad", 0) != 0;
    memcpy(p->window, w.taps, sizeof w.taps);
    COPY_WINDOW(*p, w);
    return SNN_OK;
}

snn_status snni_node_pool(const node *n, view *y) {
    step s;
    TRY(describe_pool(n, &s));
    return emit_window(n, &s, &s.slots[INPUT], y);
}

/* A window's sum is its average times its taps, if all that it reaches past the image counts as padding. */
static snn_status norm_of_each_window(const node *n, view *y) {
    const int64_t power = snni_int(n->source, "p", 2);
    step s;
    view *x = &s.slots[INPUT], shape;
    snn_pool2d_params *p = &s.params.pool;
    TRY(describe_pool(n, &s));
    TRY(snni_infer_step(&s, &shape));
    if (p->ceil_mode && p->padding <= SNN_PADDING_VALID) {
        for (int axis = 0; axis < 2; axis++) {
            const int64_t reached =
                (shape.sizes[2 + axis] - 1) * p->stride[axis] + (p->window[axis] - 1) * p->dilation[axis] + 1;
            p->pad_end[axis] = max64(reached - p->pad_begin[axis] - x->sizes[2 + axis], p->pad_end[axis]);
        }
        p->padding = SNN_PADDING_EXPLICIT;
    }
    p->count_padding = 1;
    TRY(snni_apply(n->g, SNN_ACTIVATION_ABS, x));
    TRY(snni_raise(n->g, power, x));
    TRY(emit_window(n, &s, x, y));
    TRY(snni_combine_with(n->g, SNN_BINARY_MUL, (double)(p->window[0] * p->window[1]), y));
    return snni_root(n->g, power, y);
}

snn_status snni_node_lp_pool(const node *n, view *y) {
    return snni_in_reals(n, norm_of_each_window, y);
}
