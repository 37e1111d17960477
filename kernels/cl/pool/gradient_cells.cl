/* The gradient of a HALVING pooling. The walk is over vectors of channels, and over the cells of 2x2 pixels of the
 * padded input that have some on the image. A window starts at each cell; one of 3x3 also holds the first row and
 * column of the next cells. */
#include "pool/gradient.h"

enum { REACH = HALVING - 1 };

/* One of the windows that hold part of a cell, along one axis. */
typedef struct holder {
    int window;
    extent taps; /* none if the window does not exist; `window` is then one that does */
} holder;

INLINE holder holder_of(window_shape w, int window, int count_padding) {
    holder h = {clamp(window, 0, w.output_size - 1), clip_window(w, window, count_padding)};
    h.taps.taps = h.window == window ? h.taps.taps : 0;
    return h;
}

kernel void gradient_cells(const pool_shape s, OFFSETS, GRADIENT_BUFFERS) {
    RETURN_IF_TRIAL(result);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const gradient_images images = GRADIENT_IMAGES(s, at.n);
    const int cell_y = at.y + l->rows.before / 2, top = 2 * cell_y - l->rows.before;
    holder down[REACH], across[REACH];
    UNROLLED (int up = 0; up < REACH; up++)
        down[up] = holder_of(l->rows, cell_y - up, s.count_padding);
    EACH_COLUMN (x, at) {
        const int cell_x = x + l->columns.before / 2, left = 2 * cell_x - l->columns.before;
        UNROLLED (int back = 0; back < REACH; back++)
            across[back] = holder_of(l->columns, cell_x - back, s.count_padding);
        EACH_VECTOR (c, at) {
            vec sums[2][2] = {0};
            UNROLLED (int up = 0; up < REACH; up++)
                UNROLLED (int back = 0; back < REACH; back++) {
                    const extent rows = down[up].taps, columns = across[back].taps;
                    const int window_y = down[up].window, window_x = across[back].window;
                    vec gradient = read_pixel(l, images.gradient, l->output, window_y, window_x, c);
                    gradient = has_pixels(rows, columns) ? gradient : (vec)0;
#if AVERAGE
                    gradient /= divisor_of(rows, columns);
#elif WINNER_BYTES
                    const numbers winner = from_kept(images.winners[winner_index(&s, at.n, window_y, window_x, c)]);
#else
                    const numbers winner =
                        has_pixels(rows, columns) ? find_winner(l, images.input, rows, columns, c) : (numbers)0;
#endif
                    UNROLLED (int row = 0; row < 2 - up; row++)
                        UNROLLED (int column = 0; column < 2 - back; column++) {
#if AVERAGE
                            sums[row][column] += gradient;
#else
                            const int tap = tap_number(l, top + row - rows.first, left + column - columns.first);
                            sums[row][column] += winner == tap ? gradient : (vec)0;
#endif
                        }
                }
            UNROLLED (int row = 0; row < 2; row++)
                UNROLLED (int column = 0; column < 2; column++)
                    if (inside(top + row, l->rows.input_size) && inside(left + column, l->columns.input_size))
                        write_result(&s, &images, top + row, left + column, c, sums[row][column]);
        }
    }
}
