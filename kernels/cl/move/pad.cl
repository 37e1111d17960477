/* Padding. The sweep is over the output, and each element finds its own source.
 *
 * RULE  If FIXED, the padding's rule. */
#include "move/bits.h"

#include "map/cursor.h"
#include "move/shapes.h"

#if FIXED
#define rule_of(s) RULE
#else
#define rule_of(s) (s)->rule
#endif

typedef struct source {
    int offset;
    bool exists;
} source;

/* Moves a source along an axis, to where the output's `coordinate` comes from. */
INLINE source follow(const pad_shape *s, source from, int axis, int coordinate) {
    const int size = s->sizes[axis];
    int x = coordinate - s->before[axis];
    if (rule_of(s) & PAD_EDGE) {
        x = clamp(x, 0, size - 1);
    } else if (rule_of(s) & PAD_REFLECT) {
        const uint period = max(2 * (uint)(size - 1), 1U);
        uint distance = abs(x);
        if (distance > period)
            distance %= period;
        x = min(distance, period - distance);
    } else if (rule_of(s) & PAD_WRAP) {
        x %= size;
        x += x < 0 ? size : 0;
    } else if (!inside(x, size)) {
        return (source){0, false};
    }
    return (source){from.offset + x * s->steps[axis], from.exists};
}

INLINE source source_of_line(const pad_shape *s, int line) {
    source from = {0, true};
    EACH_OUTER_AXIS (axis, rule_of(s) & PAD_AXES) {
        from = follow(s, from, axis, split_off(&line, s->sweep.sizes[axis]));
    }
    return from;
}

kernel void pad(const pad_shape s, OFFSETS, BUFFER(input), BUFFER(output)) {
    RETURN_IF_TRIAL(input);
    if (get_global_id(0) >= s.sweep.items)
        return;
#if BYTES == 8
    const item constant_bits = upsample(s.high, s.low);
#else
    const item constant_bits = (item)s.low;
#endif
    run r;
    EACH_RUN (r, &s.sweep, get_global_id(0)) {
        const cursor output = open_to_write(OPERAND(s, output), r);
        const source line = source_of_line(&s, r.first.line);
        const bool flat = has_form(&s.sweep, FORM_FLAT);
        EACH_STEP (along, r) {
            const int x = r.first.x + along - s.before[0];
            pack_lanes value = {pack_of(constant_bits)};
            if (rule_of(&s) & PAD_WHOLE && line.exists && x >= 0 && x <= s.sizes[0] - WIDTH) {
                value.all = load_pack(ELEMENTS(input), line.offset + x);
            } else if (flat || line.exists) {
                EACH_LANE (i, r.lanes) {
                    const spot at = spot_of_lane(&s.sweep, r, i);
                    const source from = follow(&s, flat ? source_of_line(&s, at.line) : line, 0, at.x + along);
                    if (from.exists)
                        set_lane(value, i, load_item(ELEMENTS(input), from.offset));
                }
            }
            write_pack(output, r, along, value.all);
        }
    }
}
