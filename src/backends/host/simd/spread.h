/* The gradient of a pooling. One call takes one window, for at most PANEL channels: it finds the tap of each channel's
 * maximum, or adds the window's gradient to sums[pixel][PANEL]. A vector holds neighbouring channels. */
#ifndef SNN_BACKENDS_HOST_SIMD_SPREAD_H
#define SNN_BACKENDS_HOST_SIMD_SPREAD_H

#include "backends/host/simd/types.h"

/* A tap takes over only from a number, and only if it is NaN or larger. */
static void find_argmax(argmax *result, const strip *window, int channels) {
    assert(channels <= PANEL);
    const strip s = *window;
    for (int c = 0; c < channels; c += LANES) {
        const int lanes = lanes_before(c, channels);
        vec best = splat(-INFINITY), best_tap = {0};
        uvec tap = {0};
        for (int64_t row = 0; row < s.rows; row++)
            for (int64_t column = 0; column < s.columns; column++, tap += 1) {
                const int64_t offset = row * s.row_step + column * s.column_step + c * s.channel_step;
                const vec value = load_elements(s.input, offset, s.channel_step, lanes);
                const ivec better = is_number(best) & ~(value <= best);
                best = choose(better, value, best);
                best_tap = choose(better, (vec)tap, best_tap);
            }
        store((real *)result->taps + c, best_tap);
    }
}

static void spread(const spreading *shared) {
    const spreading s = *shared;
    for (int c = 0; c < s.channels; c += LANES) {
        vec gradient = load_elements(s.gradient, c * s.gradient_step, s.gradient_step, lanes_before(c, s.channels));
        uvec best_tap = {0};
        if (s.argmax)
            best_tap = (uvec)load((const real *)s.argmax->taps + c);
        else
            gradient /= (real)s.divisor;
        for (int row = 0; row < s.rows; row++)
            for (int column = 0; column < s.columns; column++) {
                real *sum = (real *)s.sums + (row * s.row_step + column * s.column_step + c);
                const lane_uint tap = s.argmax ? (lane_uint)(s.first_tap + row * s.window_columns + column) : 0;
                store(sum, load(sum) + choose(best_tap == tap, gradient, splat(0)));
            }
    }
}

#endif
