/* Indices that come from a tensor, and may be anything. */
#ifndef MOVE_INDICES_H
#define MOVE_INDICES_H

#include "common/base.h"
#include "move/shapes.h"

INLINE widest load_index(const global uchar *indices, bool is_long, int at) {
#ifdef NO_LONG
    if (!is_long)
        return ((const global int *)indices)[at];
    /* What an int cannot hold is beyond every axis. */
    const int2 halves = ((const global int2 *)indices)[at];
    return halves.y == halves.x >> 31 ? halves.x : INT_MIN;
#else
    return is_long ? ((const global long *)indices)[at] : ((const global int *)indices)[at];
#endif
}

/* The place on an axis that an index means, or -1 if it is out of range. */
INLINE int position_of(widest index, int size) {
    const widest position = index < 0 ? index + size : index;
    return (unsigned_widest)position < (unsigned_widest)size ? (int)position : -1;
}

#define NO_TARGET INT_MIN

/* The offset of the slice that an update of a scatter changes, or NO_TARGET. */
INLINE int target_of(const targets_shape *s, const global uchar *indices, int update) {
    int target = 0;
#if ON_CPU
#pragma unroll 1
#else
#pragma unroll
#endif
    for (int axis = 0; axis < SWEEP_RANK; axis++) {
        if (axis == s->count)
            break;
        const widest index = load_index(indices, s->long_indices, update * s->update_step + axis * s->index_step);
        const int position = position_of(index, s->sizes[axis]);
        if (position < 0)
            return NO_TARGET;
        target += position * s->steps[axis];
    }
    return target;
}

/* Sorted keys bring the updates of each slice together, in their order. No two are equal. */
#define key_of(target, update) upsample((uint)(target), (uint)(update))
#define key_target(key) (int)((key) >> 32)
#define key_update(key) (int)(key)

#endif
