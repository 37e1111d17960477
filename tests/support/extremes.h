/* Numbers at which arithmetic tends to go wrong. */
#ifndef SNN_TESTS_EXTREMES_H
#define SNN_TESTS_EXTREMES_H

#include "support/random.h"

/* Room for any struct_size that the library may read. */
enum { LARGEST_STRUCT = 16384 };

/* Within 2 of 0, or of a power of two that a type ends at or that is the root of one; now and then negative. */
static inline int64_t extreme(rng *r) {
    static const int powers[] = {15, 16, 21, 24, 30, 31, 31, 31, 32, 32, 40, 53, 60, 61, 62, 63, 63};
    const uint64_t base = one_in(r, 4) ? 0 : UINT64_C(1) << powers[between(r, 0, sizeof powers / sizeof *powers - 1)];
    const uint64_t near = base + (uint64_t)between(r, -2, 2);
    return (int64_t)(one_in(r, 8) ? -near : near);
}

#endif
