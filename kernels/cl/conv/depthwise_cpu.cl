/* Depthwise convolution with a square window and no dilation, for processors.
 *
 * A vector of channels moves along a band of LINES output rows. Each column of input is loaded once, and added to the
 * sums of all the windows that hold it. The walk is over bands and vectors. The packed filter is [tap][channel], with
 * rows padded to whole vectors, and then a vector of zeros, which stands for a row of padding.
 *
 * TAPS    The side of the window.
 * STRIDE  1 or 2, along both axes.
 * LINES   Output rows in a band. */
#include "common/walk.h"
#include "conv/epilogue.h"

#define INPUT_ROWS ((LINES - 1) * STRIDE + TAPS)
#define OPEN_WINDOWS CEIL_DIV(TAPS, STRIDE)

typedef struct band {
    elements rows[INPUT_ROWS]; /* column 0 */
    int steps[INPUT_ROWS];
    int channels; /* from the vector's first on */
    elements weights;
    vec held[TAPS == 3 ? 9 : 1]; /* the weights, if registers can hold them */
    vec sums[LINES][OPEN_WINDOWS];
} band;

/* Adds input column `x`, which is tap `tap` of the first open window. */
INLINE void add_column(const depthwise_shape *s, band *b, int x, const int tap) {
    if (!inside(x, s->layer.columns.input_size))
        return;
    UNROLLED (int row = 0; row < INPUT_ROWS; row++) {
        const vec value = load_channels(shifted(b->rows[row], x * b->steps[row]), 1, 0, b->channels);
        UNROLLED (int line = 0; line < LINES; line++) {
            UNROLLED (int window = 0; window < OPEN_WINDOWS; window++) {
                const int down = row - line * STRIDE, across = tap - window * STRIDE, i = down * TAPS + across;
                if (inside(down, TAPS) && across >= 0)
                    b->sums[line][window] += value * (TAPS == 3 ? b->held[i] : load_whole(b->weights, i * s->tap_step));
            }
        }
    }
}

INLINE void start_band(const depthwise_shape *s, band *b, elements image, elements zeros, int y) {
    const layer_shape *l = &s->layer;
    UNROLLED (int row = 0; row < INPUT_ROWS; row++) {
        const int top = first_tap(l->rows, y) + row;
        const bool on_image = inside(top, l->rows.input_size);
        b->rows[row] = shifted(image, pixel_at(l->input, 0, top, 0));
        b->rows[row].at = on_image ? b->rows[row].at : zeros.at;
        b->steps[row] = on_image ? l->input.x : 0;
    }
    UNROLLED (int i = 0; i < (TAPS == 3 ? 9 : 0); i++)
        b->held[i] = load_whole(b->weights, i * s->tap_step);
    UNROLLED (int line = 0; line < LINES; line++)
        UNROLLED (int window = 0; window < OPEN_WINDOWS; window++)
            b->sums[line][window] = 0;
}

INLINE void scan_band(const depthwise_shape *s, band *b, sink to, walk at, int c) {
    const layer_shape *l = &s->layer;
    const vec bias = bias_of(l, to, c, l->groups);
    const int y = at.y * LINES, lines = l->rows.output_size - y;
    int x = at.x_begin, left = first_tap(l->columns, x);
    UNROLLED (int tap = 0; tap < TAPS - STRIDE; tap++)
        add_column(s, b, left + tap, tap);
#pragma unroll 1
    do {
        UNROLLED (int tap = TAPS - STRIDE; tap < TAPS; tap++)
            add_column(s, b, left + tap, tap);
        UNROLLED (int line = 0; line < LINES; line++) {
            if (line == 0 || line < lines)
                finish_pixel(l, to, at.n, y + line, x, c, l->groups, b->sums[line][0], bias);
            UNROLLED (int window = 1; window < OPEN_WINDOWS; window++)
                b->sums[line][window - 1] = b->sums[line][window];
            b->sums[line][OPEN_WINDOWS - 1] = 0;
        }
        left += STRIDE;
    } while (++x < at.x_end);
}

kernel void depthwise_cpu(const depthwise_shape s, BUFFER(input), BUFFER(filter), SINK_BUFFERS) {
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0) - IDLE_ITEMS, &at))
        return;
    EACH_VECTOR (c, at) {
        band b;
        b.channels = l->groups - c;
        b.weights = shifted(ELEMENTS(filter), c);
        start_band(&s, &b, shifted(ELEMENTS(input), at.n * l->input.n + c),
                   shifted(ELEMENTS(filter), TAPS * TAPS * s.tap_step), at.y * LINES);
        scan_band(&s, &b, SINK, at, c);
    }
}
