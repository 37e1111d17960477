/* A map or a conversion of one cell. */
#ifndef SNN_BACKENDS_HOST_MAP_MAP_H
#define SNN_BACKENDS_HOST_MAP_MAP_H

#include "backends/host/grid.h"

/* Reads the problem's formula, types and coefficients, but takes its tensors from `planes`. */
void snni_host_map_cell(const instruction_set *isa, const problem *p, const plane planes[TENSOR_SLOTS], int64_t rows,
                        int64_t columns);

#endif
