/* Keeps the winner of each window. The walk is over output pixels and vectors of channels. */
#include "pool/winner.h"

kernel void winners(const pool_shape s, OFFSETS, BUFFER(input), BUFFER(winners)) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const elements input = image_of(l, ELEMENTS(input), l->input, at.n);
    const extent rows = clip_window(l->rows, at.y, false);
    EACH_COLUMN (x, at) {
        const extent columns = clip_window(l->columns, x, false);
        EACH_VECTOR (c, at) {
            const numbers winner = has_pixels(rows, columns) ? find_winner(l, input, rows, columns, c) : (numbers)0;
            MEMORY(KEPT, winners)[winner_index(&s, at.n, at.y, x, c)] = to_kept(winner);
        }
    }
}
