/* A gather. If the lanes of a vector share an index, it moves the whole input; if not, each lane reads its own. */
#include "move/bits.h"

#include "map/cursor.h"
#include "move/indices.h"

INLINE int position_at(const gather_shape *s, operand indices, int offset) {
    return position_of(load_index(indices.data.at, s->long_indices, offset), s->size);
}

INLINE cursor open_gathered(const gather_shape *s, operand input, operand indices, run r) {
    const int first = offset_at(input, r.first), first_index = offset_at(indices, r.first);
    if (streams(input, r)) {
        const int position = position_at(s, indices, first_index);
        return (cursor){input, position < 0 ? 0 : first + position * s->step, position >= 0, (pack)0};
    }
    pack_lanes loaded = {(pack)0};
    EACH_LANE (i, r.lanes) {
        const int position = position_at(s, indices, offset_of_lane(indices, r, first_index, i));
        if (position >= 0)
            set_lane(loaded, i, load_item(input.data, offset_of_lane(input, r, first, i) + position * s->step));
    }
    return (cursor){input, 0, false, loaded.all};
}

kernel void gather(const gather_shape s, OFFSETS, BUFFER(input), BUFFER(output), BUFFER(indices)) {
    RETURN_IF_TRIAL(input);
    if (get_global_id(0) >= s.sweep.items)
        return;
    run r;
    EACH_RUN (r, &s.sweep, get_global_id(0)) {
        const cursor input = open_gathered(&s, OPERAND(s, input), OPERAND(s, indices), r);
        const cursor output = open_to_write(OPERAND(s, output), r);
        EACH_STEP (i, r) {
            write_pack(output, r, i, read_pack(input, i));
        }
    }
}
