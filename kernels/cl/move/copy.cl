/* A copy between any strides, in the order of the output. */
#include "move/bits.h"

#include "map/cursor.h"
#include "move/shapes.h"

kernel void copy(const copy_shape s, OFFSETS, BUFFER(input), BUFFER(output)) {
    RETURN_IF_TRIAL(input);
    if (get_global_id(0) >= s.sweep.items)
        return;
    run r;
    EACH_RUN (r, &s.sweep, get_global_id(0)) {
        const cursor input = open_to_read(OPERAND(s, input), r), output = open_to_write(OPERAND(s, output), r);
        EACH_STEP (i, r) {
            write_pack(output, r, i, read_pack(input, i));
        }
    }
}
