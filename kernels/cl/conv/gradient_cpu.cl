/* Partial sums of a filter's gradient as a matrix product, for processors.
 *
 * A work-item computes a tile of K by the output channels, over one split of the pixels. Both operands have a pixel
 * for each row, and rows a power of two apart would crowd into a few sets of the cache. So it first copies a block of
 * pixels from each, which also deals with padding and types, and the inner loop then sees nothing but dense reals.
 *
 * ROWS, VECTORS  Weights along K, and vectors of output channels, that stay in registers. */
#include "conv/weight.h"

#define PANEL_WIDTH (VECTORS * WIDTH)
#define PANELS (GRADIENT_COLUMNS / PANEL_WIDTH)

/* A row of inputs has room for the last vector's overhang. */
#define INPUT_ROW (GRADIENT_ROWS + 16)

/* The copies prefetch this many pixels ahead, since a processor would not guess at such short runs. */
#define AHEAD 8U

typedef struct pixel_block {
    real inputs[GRADIENT_PIXELS][INPUT_ROW];
    vec gradients[PANELS][GRADIENT_PIXELS + 1][VECTORS];
} pixel_block;

INLINE void copy_run(elements run, bool on_image, int length, int ahead, real *to) {
#pragma unroll 1
    for (int i = 0; i < length; i += WIDTH)
        PREFETCH(shifted(shifted(run, ahead), i).at);
    int i = 0;
#pragma unroll 1
    for (; i < (on_image ? length - WIDTH + 1 : length); i += WIDTH)
        ((whole_reals *)(to + i))->value = on_image ? load_whole(run, i) : (vec)0;
    if (i < length && i > 0) {
        ((whole_reals *)(to + length - WIDTH))->value = load_whole(run, length - WIDTH);
        return;
    }
#pragma unroll 1
    for (; i < length; i++)
        to[i] = load_real(run, i);
}

/* Copies `rows` steps of K, of one window, from `t` on. A row of the window that is contiguous goes as one run. */
INLINE void copy_window(const layer_shape *l, elements input, position at, tap t, int rows, real *to) {
    const int top = first_tap(l->rows, at.y), left = first_tap(l->columns, at.x);
    const bool dense = l->columns.dilation == 1 && l->input.x == l->channels && left >= 0 &&
                       left + l->columns.taps <= l->columns.input_size;
    for (int done = 0; done < rows; t.channel = 0) {
        const int y = top + t.row * l->rows.dilation, x = left + t.column * l->columns.dilation;
        const int taps = dense ? l->columns.taps - t.column : 1,
                  length = min(taps * l->channels - t.channel, rows - done);
        const bool on_image = inside(y, l->rows.input_size) && inside(x, l->columns.input_size);
        copy_run(shifted(input, on_image ? pixel_at(l->input, at.n, y, x) + t.channel : 0), on_image, length,
                 AHEAD * l->input.x * l->columns.stride, to + done);
        done += length;
        t.column += taps;
        t.row += t.column == l->columns.taps;
        t.column = t.column == l->columns.taps ? 0 : t.column;
    }
    /* The last microkernel may hang over the end. */
    UNROLLED (int i = 0; i < ROWS; i++)
        to[rows + i] = 0;
}

INLINE void copy_gradients(elements pixel, int ahead, int first, int end, int k, pixel_block *b) {
    for (int panel = 0; first + panel * PANEL_WIDTH < end; panel++) {
        UNROLLED (int v = 0; v < VECTORS; v++) {
            const int f = first + panel * PANEL_WIDTH + v * WIDTH;
            PREFETCH(shifted(shifted(pixel, ahead), f).at);
            b->gradients[panel][k][v] = f < end ? load_channels(pixel, 1, f, end) : (vec)0;
        }
    }
}

INLINE void multiply(const real *inputs, const vec *gradients, int pixels, bool add, elements to, int row_step) {
    vec sums[ROWS][VECTORS];
    UNROLLED (int i = 0; i < ROWS; i++)
        UNROLLED (int v = 0; v < VECTORS; v++)
            sums[i][v] = 0;
#pragma unroll 1
    do {
        UNROLLED (int i = 0; i < ROWS; i++)
            UNROLLED (int v = 0; v < VECTORS; v++)
                sums[i][v] += inputs[i] * gradients[v];
        inputs += INPUT_ROW;
        gradients += VECTORS;
    } while (--pixels);
    if (add)
        UNROLLED (int i = 0; i < ROWS; i++)
            UNROLLED (int v = 0; v < VECTORS; v++)
                sums[i][v] += load_whole(shifted(to, i * row_step), v * WIDTH);
    UNROLLED (int i = 0; i < ROWS; i++)
        UNROLLED (int v = 0; v < VECTORS; v++)
            store_whole(shifted(to, i * row_step), v * WIDTH, sums[i][v]);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
gradient_cpu(const correlation_shape s, OFFSETS, BUFFER(input), BUFFER(gradient), BUFFER(partial)) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    const int id = get_global_id(0), tile = id / s.row_tiles, matrix = tile / s.column_tiles;
    const int first_row = id % s.row_tiles * GRADIENT_ROWS, rows = min(s.k_size - first_row, GRADIENT_ROWS);
    const int first = tile % s.column_tiles * PANELS * PANEL_WIDTH,
              end = min(first + PANELS * PANEL_WIDTH, l->out_channels);
    const int group = matrix % l->groups, split = matrix / l->groups;
    const elements input = shifted(ELEMENTS(input), group * l->input.group);
    const elements gradient = shifted(ELEMENTS(gradient), group * l->output.group);
    const elements sums = shifted(ELEMENTS(partial), split * s.planes.split_step + group * s.planes.group_step +
                                                         first_row * s.planes.row_step + first);
    const tap t = tap_at(l, first_row);
    const int pixels = min(s.split_pixels, s.pixels - split * s.split_pixels);
    position at = position_of(l, split * s.split_pixels);

    pixel_block b;
    for (int done = 0, count; done < pixels; done += count) {
        count = CEIL_DIV(pixels - done, CEIL_DIV(pixels - done, GRADIENT_PIXELS));
        for (int k = 0; k < count; k++, move_on(l, &at, (position){0, 0, 1})) {
            copy_window(l, input, at, t, rows, b.inputs[k]);
            copy_gradients(shifted(gradient, pixel_at(l->output, at.n, at.y, at.x)), AHEAD * l->output.x, first, end, k,
                           &b);
        }
        for (int panel = 0; first + panel * PANEL_WIDTH < end; panel++)
            for (int row = 0; row < rows; row += ROWS)
                multiply(&b.inputs[0][row], b.gradients[panel][0], count, done > 0,
                         shifted(sums, row * s.planes.row_step + panel * PANEL_WIDTH), s.planes.row_step);
    }
}
