/* Applies the updates of a scatter. The sweep is over one slice, and each worker repeats it.
 *
 * All updates of a slice fall to one worker, which applies them in order. So it needs no atomics, and repeats exactly.
 *
 * SORTED   1 if there is a worker for each sorted key, and the first of a slice takes all. 0 if every worker reads all
 *          indices, and takes the slices that hash to it.
 * FORMULA  How an update changes an element. Without it, the update's bits replace the element. */
#ifdef FORMULA
#include "map/reals.h"
#else
#include "move/bits.h"

#include "map/cursor.h"
#endif
#include "move/indices.h"

INLINE void apply(const scatter_shape *s, operand output, operand other, run r, int target, int update) {
    output.shift = target;
    other.shift = update * s->other_step;
    const cursor updates = open_to_read(other, r);
#ifdef FORMULA
    const cursor slice = open_to_read(output, r);
    EACH_STEP (i, r) {
        write_pack(slice, r, i, combine(read_pack(slice, i), read_pack(updates, i)));
    }
#else
    const cursor slice = open_to_write(output, r);
    EACH_STEP (i, r) {
        write_pack(slice, r, i, read_pack(updates, i));
    }
#endif
}

/* On a processor, slices that share a cache line mostly share a worker. */
INLINE int worker_of(int target, int workers) {
    return high_product(((uint)target >> (CPU_STYLE ? 6 : 0)) * 0x9E3779B1U, (uint)workers);
}

kernel void scatter(const scatter_shape s, OFFSETS, BUFFER(output), BUFFER(other), BUFFER(indices)) {
    RETURN_IF_TRIAL(output);
    const int worker = (uint)get_global_id(0) / s.sweep.items, part = (uint)get_global_id(0) % s.sweep.items;
    if (worker >= s.workers)
        return;
    run r;
#if SORTED
    const global ulong *keys = MEMORY(ulong, indices);
    const int target = key_target(keys[worker]);
#ifdef FORMULA
    const int neighbour = worker - 1;
#else
    /* Of assignments, only the last matters. */
    const int neighbour = worker + 1;
#endif
    if (target == NO_TARGET || (inside(neighbour, s.workers) && key_target(keys[neighbour]) == target))
        return;
    EACH_RUN (r, &s.sweep, part) {
        for (int i = worker; i < s.workers && key_target(keys[i]) == target; i++)
            apply(&s, OPERAND(s, output), OPERAND(s, other), r, target, key_update(keys[i]));
    }
#else
    EACH_RUN (r, &s.sweep, part) {
        for (int update = 0; update < s.targets.updates; update++) {
            const int target = target_of(&s.targets, MEMORY(uchar, indices), update);
            if (target != NO_TARGET && worker_of(target, s.workers) == worker)
                apply(&s, OPERAND(s, output), OPERAND(s, other), r, target, update);
        }
    }
#endif
}
