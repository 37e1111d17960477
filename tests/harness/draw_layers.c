/* Random convolutions, poolings and activations, and their gradients. No expression draws twice, since C leaves the
 * order of evaluation open. */
#include "harness/draw.h"

#include <math.h>

#include "harness/activation.h"
#include "harness/conv.h"
#include "harness/gradient.h"

enum { MOST_PIXELS = 70 };

static slide draw_slide(rng *r, snn_padding padding, snn_algorithm algorithm, bool back) {
    slide s = {.size = random_size(r, MOST_PIXELS), .taps = 3, .stride = 1, .dilation = 1};
    if (!is_winograd(algorithm)) {
        s.taps = one_in(r, 3) ? 3 : between(r, 1, one_in(r, 8) ? 11 : 5);
        s.stride = one_in(r, 2) ? 1 : between(r, 2, one_in(r, 3) ? 5 : 2);
        s.dilation = one_in(r, 4) ? between(r, 2, 4) : 1;
    }
    if (algorithm == SNN_ALGORITHM_MATMUL) {
        /* On the way back, each tap is then a product of its own. */
        s.taps = back && s.dilation == 1 && one_in(r, 2) ? s.stride : 1;
    } else if (padding == SNN_PADDING_EXPLICIT && !one_in(r, 5)) {
        /* Now and then so much that whole windows lie in it. */
        const int64_t most = one_in(r, 6) ? s.taps * s.dilation + 2 : (s.taps + 1) / 2;
        s.before = between(r, 0, most);
        s.after = between(r, 0, most);
    }
    return s;
}

typedef struct window {
    snn_padding padding;
    slide slides[2];
    int64_t batch;
    int64_t pixels; /* of the input or the output, whichever has more */
    int64_t reads;  /* for one channel */
} window;

static window draw_window(rng *r, const recipe *wanted, bool back) {
    for (;;) {
        window w = {.padding = one_in(r, 2) ? SNN_PADDING_EXPLICIT : (snn_padding)between(r, 1, 3)};
        w.batch = one_in(r, 2) ? 1 : between(r, 2, 5);
        slide *rows = &w.slides[0], *columns = &w.slides[1];
        const snn_algorithm algorithm = wanted->window_of ? wanted->window_of : wanted->algorithm;
        *rows = draw_slide(r, w.padding, algorithm, back);
        *columns = draw_slide(r, w.padding, algorithm, back);
        if (one_in(r, 2)) {
            columns->taps = rows->taps;
            columns->stride = rows->stride;
            columns->dilation = rows->dilation;
        }
        const int64_t taps = rows->taps * columns->taps;
        const int64_t outputs =
            resolve_slide(*rows, w.padding, false).outputs * resolve_slide(*columns, w.padding, false).outputs;
        w.pixels = w.batch * (outputs > rows->size * columns->size ? outputs : rows->size * columns->size);
        w.reads = w.batch * outputs * taps;
        if (outputs > 0 && (taps > 1 || !wanted->windowed))
            return w;
    }
}

/* Convolution and pooling name these fields alike. */
#define SET_WINDOW(params, w)                                 \
    for (int axis = 0; axis < 2; axis++) {                    \
        (params)->padding = (w).padding;                      \
        (params)->stride[axis] = (w).slides[axis].stride;     \
        (params)->dilation[axis] = (w).slides[axis].dilation; \
        (params)->pad_begin[axis] = (w).slides[axis].before;  \
        (params)->pad_end[axis] = (w).slides[axis].after;     \
    }

static snn_tensor input_image(const window *w, int64_t channels, snn_layout layout) {
    const named_axes sizes = {w->batch, w->slides[0].size, w->slides[1].size, channels};
    return tensor_by_name(SNN_F32, sizes, image_axes(layout));
}

static void draw_fusion(rng *r, test_case *c, const recipe *wanted) {
    snn_conv2d_params *p = &c->params.conv;
    const int64_t channel_axis = image_axes(p->layout).c;
    const snn_tensor output = c->type->output(c);
    p->activation = draw_function(r, wanted->kind);
    if (one_in(r, 2))
        p->bias = snn_tensor_1d(SNN_F32, output.sizes[channel_axis]);
    if (one_in(r, 2))
        p->residual = output;
    draw_types(r, c, wanted);
    const bool in_place = p->residual.type != SNN_TYPE_NONE && one_in(r, 3);
    if (in_place)
        put_in_place(c, SNN_ARG_OUTPUT, SNN_ARG_RESIDUAL);
    c->operands[SNN_ARG_BIAS].constant = one_in(r, 2);
    draw_placement(r, c, SNN_ARG_BIAS, 0, ACCESS_ANY);
    /* Whether or not the residual is vectors, a scalar output is written as scalars. */
    const bool either = wanted->output == ACCESS_SCALAR && !in_place;
    draw_placement(r, c, SNN_ARG_RESIDUAL, channel_axis, either ? ACCESS_CONTIGUOUS : wanted->output);
}

/* Turns a case into the gradient that is wanted, if one is, and gives it its types. */
static void draw_gradient(rng *r, test_case *c, const recipe *wanted) {
    if (wanted->option) {
        *c = gradient_of(*c, (snn_arg_role)wanted->option);
        draw_blend(r, c);
    }
    draw_types(r, c, wanted);
}

/* An image and its gradient lie alike. */
static void place_images(rng *r, test_case *c, const recipe *wanted, int64_t channel_axis) {
    draw_placement(r, c, SNN_ARG_INPUT, channel_axis, wanted->input);
    draw_placement(r, c, SNN_ARG_OUTPUT, channel_axis, wanted->output);
    draw_placement(r, c, SNN_ARG_OUTPUT_GRADIENT, channel_axis, wanted->output);
    draw_placement(r, c, SNN_ARG_INPUT_GRADIENT, channel_axis, wanted->input);
}

/* Swaps a plain convolution's images. The output is left absent if that implies the same one. */
static void transpose_conv(test_case *c) {
    snn_conv2d_params *p = &c->params.conv;
    const snn_tensor source = p->input;
    p->input = c->type->output(c);
    c->type = &transposed_type;
    const snn_tensor implied = c->type->output(c);
    if (memcmp(implied.sizes, source.sizes, sizeof source.sizes) != 0)
        p->output = source;
}

/* `channels` and `features` are one group's. */
typedef struct depths {
    int64_t groups, channels, features;
} depths;

static test_case assemble_conv(rng *r, const recipe *wanted, const operator_type *form, const window *w, depths d) {
    const snn_layout layout = one_in(r, 4) ? SNN_NCHW : SNN_NHWC;
    const snn_filter_layout filter_layout = (snn_filter_layout)between(r, SNN_HWCF, SNN_FCHW);
    const bool depthwise = form == &depthwise_type;
    const named_axes filter = {depthwise ? d.features : d.groups * d.features, w->slides[0].taps, w->slides[1].taps,
                               depthwise ? d.groups : d.channels};
    test_case c = (depthwise ? depthwise_case : conv_case)(input_image(w, d.groups * d.channels, layout),
                                                           tensor_by_name(SNN_F32, filter, filter_axes(filter_layout)));
    snn_conv2d_params *p = &c.params.conv;
    p->layout = layout;
    p->filter_layout = filter_layout;
    p->groups = depthwise && one_in(r, 2) ? 1 : d.groups;
    SET_WINDOW(p, *w)
    if (form == &transposed_type)
        transpose_conv(&c);
    if (wanted->option)
        draw_gradient(r, &c, wanted);
    else
        draw_fusion(r, &c, wanted);

    /* Sums of about 1.3 reach every part of each activation. */
    c.operands[SNN_ARG_FILTER].spread =
        4 / sqrt((double)(filter.h * filter.w * (leads_back(&c) ? d.features : d.channels)));
    draw_constant_filter(r, &c, SNN_ARG_FILTER);
    place_images(r, &c, wanted, image_axes(layout).c);
    draw_placement(r, &c, SNN_ARG_FILTER, 0, ACCESS_ANY);
    draw_placement(r, &c, SNN_ARG_FILTER_GRADIENT, 0, ACCESS_ANY);
    draw_placement(r, &c, SNN_ARG_BIAS_GRADIENT, 0, ACCESS_ANY);
    draw_conditions(r, &c);
    return c;
}

static depths draw_depths(rng *r, const recipe *wanted, const operator_type *form, bool back) {
    if (form == &depthwise_type || wanted->algorithm == SNN_ALGORITHM_DEPTHWISE) {
        const int64_t groups = draw_channels(r, wanted->input == ACCESS_VECTOR ? ACCESS_VECTOR : wanted->output);
        const int64_t multiplier = one_in(r, 3) ? random_size(r, 9) : 1;
        return back && form != &depthwise_type ? (depths){groups, multiplier, 1} : (depths){groups, 1, multiplier};
    }
    const int64_t groups = !is_winograd(wanted->algorithm) && one_in(r, 4) ? between(r, 2, 6) : 1;
    const int64_t inputs = draw_channels(r, wanted->input), outputs = draw_channels(r, wanted->output);
    return form == &transposed_type ? (depths){groups, outputs, inputs} : (depths){groups, inputs, outputs};
}

static test_case draw_form(rng *r, const recipe *wanted, const operator_type *form, int64_t work) {
    const bool back = wanted->option == (form == &transposed_type ? 0 : SNN_ARG_INPUT);
    for (;;) {
        const window w = draw_window(r, wanted, back);
        const depths d = draw_depths(r, wanted, form, back);
        const int64_t pairs = d.channels * d.features;
        const int64_t elements = w.pixels * (d.channels + d.features) + w.slides[0].taps * w.slides[1].taps * pairs;
        if ((w.reads * pairs + elements * ELEMENT_WORK) * d.groups > work)
            continue;
        const test_case c = assemble_conv(r, wanted, form, &w, d);
        if (wanted->algorithm <= SNN_ALGORITHM_DIRECT || c.type->applies(&c, wanted->algorithm))
            return c;
    }
}

test_case draw_conv(rng *r, const recipe *wanted, int64_t work) {
    return draw_form(r, wanted, &conv2d_type, work);
}

test_case draw_depthwise(rng *r, const recipe *wanted, int64_t work) {
    return draw_form(r, wanted, &depthwise_type, work);
}

test_case draw_transposed(rng *r, const recipe *wanted, int64_t work) {
    return draw_form(r, wanted, &transposed_type, work);
}

test_case draw_pool(rng *r, const recipe *wanted, int64_t work) {
    window w;
    int64_t channels;
    do {
        w = draw_window(r, wanted, false);
        channels = draw_channels(r, wanted->input);
    } while ((w.reads + w.pixels * ELEMENT_WORK) * channels > work);

    const snn_layout layout = one_in(r, 4) ? SNN_NCHW : SNN_NHWC;
    const snn_pool_kind kind = (snn_pool_kind)(wanted->kind == ANY_KIND ? between(r, 0, 1) : wanted->kind);
    test_case c = pool_case(input_image(&w, channels, layout), kind, 0, 0);
    snn_pool2d_params *p = &c.params.pool;
    p->layout = layout;
    p->ceil_mode = one_in(r, 2);
    p->count_padding = one_in(r, 2);
    p->whole_image = one_in(r, 5);
    if (!p->whole_image) {
        p->window[0] = w.slides[0].taps;
        p->window[1] = w.slides[1].taps;
        SET_WINDOW(p, w)
    }
    /* With every value negative, padding that is taken for 0 wins. */
    c.operands[SNN_ARG_INPUT].center = one_in(r, 3) ? -2 : 0;
    if (wanted->option && one_in(r, 3))
        SET_VALUES(&c, SNN_ARG_INPUT, -1, -2, -1, -1, -3, -2, -1);
    draw_gradient(r, &c, wanted);
    place_images(r, &c, wanted, image_axes(layout).c);
    draw_conditions(r, &c);
    return c;
}

test_case draw_activation(rng *r, const recipe *wanted, int64_t work) {
    const uint32_t rank = (uint32_t)between(r, wanted->input != ACCESS_ANY, one_in(r, 4) ? SNN_MAX_RANK : 4);
    const snn_tensor input = draw_shape(r, SNN_F32, rank, (int64_t)rank - 1, wanted->input, work / ELEMENT_WORK);
    const int kind = wanted->kind == ANY_KIND ? (int)between(r, 0, ACTIVATION_COUNT - 1) : wanted->kind;
    test_case c = activation_case(input, draw_function(r, kind));

    static const double spreads[] = {1e-3, 1, 4, 4, 30};
    c.operands[SNN_ARG_INPUT].spread = c.operands[SNN_ARG_OUTPUT].spread =
        spreads[between(r, 0, COUNT_OF(spreads) - 1)];
    draw_gradient(r, &c, wanted);
    snn_arg_role read = SNN_ARG_INPUT;
    if (wanted->option && output_tells_slope(&c.params.activation.activation) && one_in(r, 2)) {
        c.gradient.flags = SNN_GRADIENT_FROM_OUTPUT;
        read = SNN_ARG_OUTPUT;
        draw_types(r, &c, wanted);
    }
    if (one_in(r, 3))
        put_in_place(&c, main_output(&c), wanted->option && one_in(r, 2) ? SNN_ARG_OUTPUT_GRADIENT : read);
    place_images(r, &c, wanted, (int64_t)rank - 1);
    draw_conditions(r, &c);
    return c;
}
