/* The blocks of sums that the CPU kernels keep in registers. */
#ifndef SNN_BACKENDS_OPENCL_CONV_REGISTERS_H
#define SNN_BACKENDS_OPENCL_CONV_REGISTERS_H

#include "backends/opencl/cost.h"

typedef struct register_block {
    int rows, vectors;
    double efficiency; /* its share of the peak rate, which falls as loads crowd out arithmetic */
} register_block;

enum { REGISTER_BLOCK_COUNT = 5 };

static inline const register_block *register_block_at(int index) {
    static const register_block blocks[REGISTER_BLOCK_COUNT] = {
        {6, 4, 0.95}, {8, 3, 0.92}, {6, 2, 0.85}, {8, 1, 0.6}, {4, 3, 0.82}};
    return &blocks[index];
}

/* An OpenCL processor is the host's own, so the library's target tells how many vector registers it has. */
static inline int vector_registers(const opencl_device *device) {
#ifdef __aarch64__
    (void)device;
    return 32;
#else
    return device->vector_width == 16 ? 32 : 16;
#endif
}

static inline bool block_fits(const opencl_device *device, const register_block *block) {
    return (block->rows + 1) * block->vectors + 1 <= vector_registers(device);
}

/* The rows that a kernel computes for `count`, in blocks of all its rows or one fewer. */
static inline int64_t rows_computed(const register_block *block, int64_t count) {
    return max64(count, ceil_div(count, block->rows) * (block->rows - 1));
}

#endif
