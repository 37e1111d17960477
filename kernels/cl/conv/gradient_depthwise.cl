/* Partial sums of a depthwise filter's gradient. The walk is [split][1][tap][output channel], so the work-items that
 * read the same pixels are neighbours. */
#include "common/walk.h"
#include "conv/depthwise.h"
#include "conv/weight.h"

INLINE vec correlate_row(const layer_shape *l, elements input, elements gradient, tap t, int n, int y, int c) {
    const int in_y = first_tap(l->rows, y) + t.row * l->rows.dilation, end = l->groups * l->out_channels;
    const elements image = shifted(input, n * l->input.n);
    vec total = 0;
    for (int begin = 0; begin < l->columns.output_size; begin += SUM_BLOCK) {
        vec sum = 0;
#if !ON_CPU
#pragma unroll 4
#endif
        for (int x = begin; x < min(begin + SUM_BLOCK, l->columns.output_size); x++)
            sum += read_input(l, image, in_y, first_tap(l->columns, x) + t.column * l->columns.dilation, c) *
                   load_channels(shifted(gradient, pixel_at(l->output, n, y, x)), 1, c, end);
        total += sum;
    }
    return total;
}

kernel void gradient_depthwise(const gradient_shape s, OFFSETS, BUFFER(input), BUFFER(gradient), BUFFER(partial)) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const int first = at.n * s.split_rows, end = first + min(s.split_rows, l->batch * l->rows.output_size - first);
    EACH_COLUMN (k, at) {
        const tap t = tap_at(l, k);
        EACH_VECTOR (c, at) {
            long_sum sum = {0};
            for (int row = first; row < end; row++)
                add_term(&sum, correlate_row(l, ELEMENTS(input), ELEMENTS(gradient), t, row / l->rows.output_size,
                                             row % l->rows.output_size, c));
            store_whole(ELEMENTS(partial), at.n * s.planes.split_step + k * s.planes.row_step + c, sum_of(&sum));
        }
    }
}
