/* Writes the key of each update of a scatter. */
#include "move/indices.h"

kernel void scatter_keys(const targets_shape s, OFFSETS, BUFFER(indices), BUFFER(keys)) {
    RETURN_IF_TRIAL(indices);
    const uint update = get_global_id(0);
    if (update < s.updates)
        MEMORY(ulong, keys)[update] = key_of(target_of(&s, MEMORY(uchar, indices), update), update);
}
