/* The gradient of any pooling. The walk is over input pixels and vectors of channels. */
#include "pool/gradient.h"

/* The windows whose span holds a position, though with dilation it may lie between their taps. */
typedef struct holders {
    int first, last;
} holders;

INLINE holders holders_of(window_shape w, int position) {
    const int padded = position + w.before, beyond = padded - (w.taps - 1) * w.dilation;
    return (holders){beyond > 0 ? (beyond - 1) / w.stride + 1 : 0, min(padded / w.stride, w.output_size - 1)};
}

/* Which tap of a holder's extent lies at the position; -1 if none does. */
INLINE int tap_at(window_shape w, extent e, int position) {
    const int distance = position - e.first;
    if (w.dilation == 1)
        return distance;
    return e.taps > 0 && distance % w.dilation == 0 ? distance / w.dilation : -1;
}

#if WIDTH == 1
#define any_lane(mask) (mask)
#else
#define any_lane any
#endif

/* Whether a tap wins its window. Most taps soon meet a better one, which keeps large windows affordable. */
INLINE numbers wins(const layer_shape *l, elements image, extent rows, extent columns, int row, int column, int c) {
    const vec ours = read_tap(l, image, rows, columns, row, column, c);
    numbers winning = (numbers)0 == (numbers)0;
    for (int y = 0; y < rows.taps && any_lane(winning); y++)
        for (int x = 0; x < columns.taps && any_lane(winning); x++) {
            const vec theirs = read_tap(l, image, rows, columns, y, x, c);
            winning &= y < row || (y == row && x < column) ? displaces(ours, theirs) : !displaces(theirs, ours);
        }
    return winning;
}

kernel void gradient_pixels(const pool_shape s, OFFSETS, GRADIENT_BUFFERS) {
    RETURN_IF_TRIAL(result);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const gradient_images images = GRADIENT_IMAGES(s, at.n);
    const holders down = holders_of(l->rows, at.y);
    EACH_COLUMN (x, at) {
        const holders across = holders_of(l->columns, x);
        EACH_VECTOR (c, at) {
            long_sum sum = {0};
            for (int window_y = down.first; window_y <= down.last; window_y++) {
                const extent rows = clip_window(l->rows, window_y, s.count_padding);
                const int row = tap_at(l->rows, rows, at.y);
                for (int window_x = across.first; row >= 0 && window_x <= across.last; window_x++) {
                    const extent columns = clip_window(l->columns, window_x, s.count_padding);
                    const int column = tap_at(l->columns, columns, x);
                    if (column < 0)
                        continue;
                    const vec gradient = read_pixel(l, images.gradient, l->output, window_y, window_x, c);
#if AVERAGE
                    add_term(&sum, gradient / divisor_of(rows, columns));
#elif WINNER_BYTES
                    const numbers winner = from_kept(images.winners[winner_index(&s, at.n, window_y, window_x, c)]);
                    add_term(&sum, winner == tap_number(l, row, column) ? gradient : (vec)0);
#else
                    add_term(&sum, wins(l, images.input, rows, columns, row, column, c) ? gradient : (vec)0);
#endif
                }
            }
            write_result(&s, &images, at.y, x, c, sum_of(&sum));
        }
    }
}
