/* The random tensors that candidates run on, and what a problem's definition makes of them. */
#ifndef SNN_TUNE_DATA_H
#define SNN_TUNE_DATA_H

#include "backends/problem.h"

/* A tensor's memory repeats after so many elements, so that a large one is quick to fill. It is prime, and so in step
 * with no stride. */
enum { DATA_PERIOD = 262139 };

/* Where the element whose indices are all 0 lies in a tensor's memory, and how much memory that is. In elements. */
int64_t snni_data_origin(const view *v);
int64_t snni_data_length(const view *v);

/* Writes the first elements of a slot's memory. They are uniform in (-1, 1), and exact in their type. */
void snni_data_generate(const problem *p, slot i, void *memory, int64_t count);

/* Reads elements of any floating-point type, `step` apart. */
void snni_data_load(snn_type type, const void *memory, int64_t first, int64_t step, int count, double *values);

uint64_t snni_data_hash(uint64_t counter);

typedef struct definition {
    double value;
    double squares; /* of the terms: it tells how large such a sum usually is */
    int64_t terms;
} definition;

/* One element of the output, computed in f64 by plain loops that share nothing with a backend. The problem is tunable,
 * and has no epilogue. */
definition snni_data_define(const problem *p, const int64_t at[SNN_MAX_RANK]);

/* The indices of the element with a number, in row-major order. */
void snni_data_position(const view *v, int64_t number, int64_t at[SNN_MAX_RANK]);

/* Where an element lies in the tensor's memory. */
int64_t snni_data_offset(const view *v, const int64_t at[SNN_MAX_RANK]);

#endif
