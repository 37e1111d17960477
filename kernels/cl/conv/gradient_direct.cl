/* A filter's gradient from its definition, with any strides. The walk is [group][1][K][N], and WIDTH is 1. */
#include "common/walk.h"
#include "conv/definition.h"
#include "conv/weight.h"

kernel void gradient_direct(const gradient_shape s, OFFSETS, BUFFER(input), BUFFER(gradient), BUFFER(output)) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    EACH_COLUMN (k, at) {
        const tap t = tap_at(l, k);
        const elements input = shifted(ELEMENTS(input), at.n * l->input.group);
        EACH_VECTOR (f, at) {
            const elements gradient = shifted(ELEMENTS(gradient), at.n * l->output.group);
            store_weights(&s, ELEMENTS(output), at.n, t, f, correlate(l, input, gradient, t, f));
        }
    }
}
