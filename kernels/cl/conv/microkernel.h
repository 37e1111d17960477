/* The microkernel of a processor's matrix products, whose sums stay in registers.
 *
 * ROWS     Pixels in registers at once. A second copy of each loop takes one fewer, so that odd counts waste nothing.
 * VECTORS  Vectors across a panel of the packed filter. */
#ifndef MICROKERNEL_H
#define MICROKERNEL_H

#include "common/vector.h"

#define PANEL_WIDTH (VECTORS * WIDTH)
#define CACHE_LINE (64 / (int)sizeof(real))

/* The bound is a literal, since a compiler may unroll a function's loops before it knows the arguments. */
#define EACH_ROW(i, rows)               \
    UNROLLED (int i = 0; i < ROWS; i++) \
        if (i < (rows))

/* One step of K. A loop around it must stay rolled, or its loads are hoisted and its sums spilled. And it must test
 * at the bottom, since a path around the body makes LLVM keep two copies of each sum. */
INLINE void multiply_step(const int rows, const real values[ROWS], global const real *weights,
                          vec sums[ROWS][VECTORS]) {
    vec weight[VECTORS];
    UNROLLED (int v = 0; v < VECTORS; v++)
        weight[v] = ((global const whole_reals *)weights)[v].value;
    EACH_ROW (i, rows)
        UNROLLED (int v = 0; v < VECTORS; v++)
            sums[i][v] += values[i] * weight[v];
}

/* Where part `index` starts when `total` is cut into `parts`, whose sizes differ by at most one. The larger ones are
 * spread evenly where that cannot overflow. */
INLINE int part_start(int total, int parts, int index) {
#ifdef NO_LONG
    return total / parts * index + min(index, total % parts);
#else
    return (long)total * index / parts;
#endif
}

#endif
