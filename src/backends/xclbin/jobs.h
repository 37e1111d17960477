/* Problems, put as the kernels' jobs. */
#ifndef SNN_BACKENDS_XCLBIN_JOBS_H
#define SNN_BACKENDS_XCLBIN_JOBS_H

#include "backends/xclbin/kernels.h"

enum { JOB_RANK = 5, OUTER_RANK = SNN_MAX_RANK - JOB_RANK };

/* A job that is launched once for each index along a few more axes. */
typedef struct task {
    job j;
    int outer_rank;
    int64_t sizes[OUTER_RANK], strides[SLOT_COUNT][OUTER_RANK];
} task;

/* Unsupported, with the reason, if no kernel could solve the problem. What follows needs one that passes. */
snn_status snni_check_problem(const problem *p);

/* Everything but the tiles. */
task snni_task_of(const problem *p, kernel_role role);

/* The copy from the filter of `plain` to that of `packed`: of its whole panels, or of the rest. False if it is empty.
 */
bool snni_packing_task(const job *plain, const job *packed, bool whole, task *t);

#endif
