/* The CPU style's microkernels: the rows by vectors of sums that the innermost loop keeps in registers. */
#ifndef SNN_BACKENDS_OPENCL_CONV_MICROKERNELS_H
#define SNN_BACKENDS_OPENCL_CONV_MICROKERNELS_H

#include "backends/opencl/cost.h"

typedef struct microkernel {
    int id, rows, vectors;
} microkernel;

static inline const microkernel *microkernel_at(int id) {
    static const microkernel all[MICROKERNEL_COUNT] = {{MICROKERNEL_6X4, 6, 4},
                                                       {MICROKERNEL_8X3, 8, 3},
                                                       {MICROKERNEL_6X2, 6, 2},
                                                       {MICROKERNEL_8X1, 8, 1},
                                                       {MICROKERNEL_4X3, 4, 3}};
    assert(all[id].id == id);
    return &all[id];
}

static inline bool microkernel_fits(const opencl_device *device, const microkernel *micro) {
    return (micro->rows + 1) * micro->vectors + 1 <= device->profile.vector_registers;
}

static inline double microkernel_efficiency(const opencl_device *device, const microkernel *micro) {
    return costs_of(device)->microkernel.efficiency[micro->id];
}

/* The rows that a kernel computes for `count`, in calls of the microkernel with all its rows or one fewer. */
static inline int64_t rows_computed(const microkernel *micro, int64_t count) {
    return max64(count, ceil_div(count, micro->rows) * (micro->rows - 1));
}

#endif
