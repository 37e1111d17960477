/* A filter's gradient from its definition, with any strides. The walk is [group][1][depth][feature], and WIDTH is 1. */
#include "common/walk.h"
#include "conv/weight.h"

INLINE vec correlate(const layer_shape *l, elements input, elements gradient, tap t) {
    long_sum sum = {0};
    for (int n = 0; n < l->batch; n++) {
        for (int y = 0; y < l->rows.output_size; y++) {
            const int in_y = first_tap(l->rows, y) + t.row * l->rows.dilation;
            for (int x = 0; x < l->columns.output_size; x++) {
                const int in_x = first_tap(l->columns, x) + t.column * l->columns.dilation;
                const bool on_image = inside(in_y, l->rows.input_size) && inside(in_x, l->columns.input_size);
                const real value = on_image ? load_real(input, pixel_at(l->input, n, in_y, in_x)) : 0;
                add_term(&sum, value * load_real(gradient, pixel_at(l->output, n, y, x)));
            }
        }
    }
    return sum_of(&sum);
}

kernel void gradient_direct(const gradient_shape s, OFFSETS, BUFFER(input), BUFFER(gradient), BUFFER(output)) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    EACH_COLUMN (k, at) {
        const tap t = tap_at(l, k);
        const elements input = shifted(ELEMENTS(input), at.n * l->input.group + t.channel * l->input.c);
        EACH_VECTOR (f, at) {
            const elements gradient = shifted(ELEMENTS(gradient), at.n * l->output.group + f * l->output.c);
            store_weights(&s, ELEMENTS(output), at.n, t, f, correlate(l, input, gradient, t));
        }
    }
}
