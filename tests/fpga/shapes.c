/* Windows, strides and images far beyond those of the sweeps. */
#include "fpga/fixture.h"
#include "harness/activation.h"
#include "harness/draw.h"

/* From 1 to `most`, and as often in each octave. */
static int64_t any_scale(rng *r, int64_t most) {
    const int64_t limit = most >> between(r, 0, 63 - __builtin_clzll((uint64_t)most));
    return between(r, (limit + 1) / 2, limit);
}

static slide far_slide(rng *r) {
    slide s = {.size = any_scale(r, 5000)};
    s.taps = one_in(r, 3) ? 3 : any_scale(r, 3000);
    s.stride = one_in(r, 2) ? 1 : any_scale(r, 3000);
    s.dilation = one_in(r, 2) ? 1 : any_scale(r, 3000);
    s.before = one_in(r, 2) ? (s.taps - 1) * s.dilation / 2 : any_scale(r, 4000) - 1;
    s.after = one_in(r, 2) ? s.before : any_scale(r, 4000) - 1;
    return s;
}

/* Gives the multiplications or moves that one channel takes. */
static int64_t draw_slides(rng *r, slide slides[2], int64_t most) {
    for (;;) {
        double reads = 1, pixels = 1, outputs = 1;
        for (int axis = 0; axis < 2; axis++) {
            slides[axis] = far_slide(r);
            const double count = (double)resolve_slide(slides[axis], SNN_PADDING_EXPLICIT, false).outputs;
            reads *= count * (double)slides[axis].taps;
            pixels *= (double)slides[axis].size;
            outputs *= count;
        }
        const double work = reads + ELEMENT_WORK * (pixels + outputs);
        if (reads > 0 && work <= (double)most)
            return (int64_t)work;
    }
}

#define SET_SLIDES(params, slides)                         \
    for (int axis = 0; axis < 2; axis++) {                 \
        (params).stride[axis] = (slides)[axis].stride;     \
        (params).dilation[axis] = (slides)[axis].dilation; \
        (params).pad_begin[axis] = (slides)[axis].before;  \
        (params).pad_end[axis] = (slides)[axis].after;     \
    }

static test_case far_convolution(rng *r, const slide s[2], int64_t room) {
    const int64_t groups = one_in(r, 2) ? 1 : any_scale(r, room);
    const int64_t channels = any_scale(r, room / groups), features = any_scale(r, room / groups / channels);
    test_case c = conv_case(F32(1, s[0].size, s[1].size, groups * channels),
                            F32(s[0].taps, s[1].taps, channels, groups * features));
    c.params.conv.groups = groups;
    SET_SLIDES(c.params.conv, s)
    c.params.conv.bias = snn_tensor_1d(SNN_F32, groups * features);
    c.params.conv.residual = tensor_of(&c, SNN_ARG_OUTPUT);
    draw_constant_filter(r, &c, SNN_ARG_FILTER);
    return c;
}

static test_case far_pooling(rng *r, const slide s[2], int64_t room) {
    const snn_pool_kind kind = one_in(r, 2) ? SNN_POOL_MAX : SNN_POOL_AVERAGE;
    test_case c = pool_case(F32(1, s[0].size, s[1].size, any_scale(r, room)), kind, s[0].taps, s[1].taps);
    SET_SLIDES(c.params.pool, s)
    return c;
}

TEST(far_windows) {
    enum { WORK = 400000 };
    rng r = {settings.seed};
    for (int n = 0; n < (settings.long_run ? 1000 : 40); n++) {
        slide slides[2];
        const int64_t room = WORK / draw_slides(&r, slides, WORK);
        test_case c = (n % 3 ? far_convolution : far_pooling)(&r, slides, room);
        draw_placement(&r, &c, SNN_ARG_INPUT, 3, ACCESS_ANY);
        draw_placement(&r, &c, SNN_ARG_OUTPUT, 3, ACCESS_ANY);
        check_algorithms(&c);
    }
}
