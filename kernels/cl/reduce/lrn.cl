/* Local response normalisation. A line is a pixel, and its terms are the channels. The walk follows memory: it is over
 * [outer][pixels][1][channels] with ALONG, and over [outer][channels][1][pixels] without. */
#include "common/walk.h"
#include "reduce/lines.h"

/* The channels from `first` on, which are 0 where there are none. */
INLINE vec load_near(elements pixel, int step, int first, int size) {
    if (WIDTH == 1 || first >= 0)
        return load_channels(pixel, step, first, size);
    lanes loaded = {0};
    EACH_LANE (i, min(size - first, WIDTH)) {
        if (first + i >= 0)
            loaded.lane[i] = load_real(pixel, (first + i) * step);
    }
    return loaded.all;
}

INLINE vec normalised(const lrn_shape *s, vec x, vec squares) {
    const vec base = real_of(s->k) + real_of(s->factor) * squares;
    /* Nearly every network has this power, which is much faster by roots. */
    if (real_of(s->power) == R(0.75)) {
        const vec root = sqrt(base);
        return x / (root * sqrt(root));
    }
    return x / power_of(base, (vec)(real_of(s->power)));
}

kernel void lrn(const lrn_shape s, OFFSETS, BUFFER(input), BUFFER(output)) {
    RETURN_IF_TRIAL(input);
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const axis_shape *channels = &s.lines.terms, *across = ALONG ? &s.lines.inner : channels;
    const axis_shape *along = ALONG ? channels : &s.lines.inner;
    const places start = moved(find_line(&s.lines, at.n, 0), across, at.y);
    const elements from = shifted(ELEMENTS(input), start.in[OF_INPUT]);
    const int step = along->steps[OF_INPUT];
    EACH_VECTOR (first, at) {
        const int channel = ALONG ? first : at.y, last = min(s.after, channels->size - 1 - channel);
        long_sum squares = {0};
        for (int tap = -min(s.before, channel + TERM_WIDTH - 1); tap <= last; tap++) {
            const vec x = ALONG ? load_near(from, step, first + tap, along->size)
                                : load_channels(shifted(from, tap * across->steps[OF_INPUT]), step, first, along->size);
            add_term(&squares, x * x);
        }
        store_channels(shifted(ELEMENTS(output), start.in[OF_OUTPUT]), along->steps[OF_OUTPUT], first, along->size,
                       normalised(&s, load_channels(from, step, first, along->size), sum_of(&squares)));
    }
}
