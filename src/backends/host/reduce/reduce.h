/* Reductions, which also serve as the products that need no workspace. */
#ifndef SNN_BACKENDS_HOST_REDUCE_REDUCE_H
#define SNN_BACKENDS_HOST_REDUCE_REDUCE_H

#include "backends/host/grid.h"

enum { FOLD_BYTES = 16384 }; /* of the reals in one cell of terms */

/* Solves a PROBLEM_REDUCE with a plan's threads and instruction set. Beyond that kind's contract, the axes need not be
 * merged, and there may be an activation and a bias with the output's sizes. The last axis longer than 1 should be the
 * one along which the input is contiguous. */
void snni_host_reduce_with(const table_plan *chosen, const problem *p, const cursor tensors[TENSOR_SLOTS]);

static inline double reduction_cost(const instruction_set *isa, double terms, double outputs) {
    const double cycles_per_output = 10;
    return stream_cost(isa, terms, 1) + cycles_per_output * outputs;
}

#endif
