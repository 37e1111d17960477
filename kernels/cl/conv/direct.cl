/* Convolution from its definition, one output at a time, on the caller's filter and with any strides. WIDTH is 1. */
#include "common/walk.h"
#include "conv/epilogue.h"

INLINE vec convolve(const direct_shape *s, elements image, elements weights, int y, int x) {
    const layer_shape *l = &s->layer;
    long_sum sum = {0};
    for (int row = 0; row < l->rows.taps; row++) {
        const int in_y = first_tap(l->rows, y) + row * l->rows.dilation;
        for (int column = 0; column < l->columns.taps; column++) {
            const int in_x = first_tap(l->columns, x) + column * l->columns.dilation;
            const bool on_image = inside(in_y, l->rows.input_size) && inside(in_x, l->columns.input_size);
            const elements pixel = shifted(image, on_image ? pixel_at(l->input, 0, in_y, in_x) : 0);
            const elements tap = shifted(weights, row * s->filter.y + column * s->filter.x);
            /* Padding is multiplied too, so that an infinite weight gives what it gives in the other algorithms. */
            for (int c = 0; c < l->channels; c++)
                add_term(&sum, (on_image ? load_real(pixel, c * l->input.c) : 0) * load_real(tap, c * s->filter.c));
        }
    }
    return sum_of(&sum);
}

kernel void direct(const direct_shape s, OFFSETS, BUFFER(input), BUFFER(filter), SINK_BUFFERS) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    EACH_COLUMN (x, at) {
        EACH_VECTOR (c, at) {
            const int group = c / l->features, f = c % l->features;
            const elements image = shifted(ELEMENTS(input), at.n * l->input.n + group * l->input.group);
            const elements weights = shifted(ELEMENTS(filter), group * s.filter.group + f * s.filter.f);
            const sink to = sink_of_group(l, SINK, group);
            const vec sum = l->channels ? convolve(&s, image, weights, at.y, x) : 0;
            finish_pixel(l, to, at.n, at.y, x, f, f + 1, sum, bias_of(l, to, f, f + 1));
        }
    }
}
