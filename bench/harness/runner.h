/* Runs workloads in libsnn. */
#ifndef SNN_BENCH_RUNNER_H
#define SNN_BENCH_RUNNER_H

#include "check.h"

typedef struct runner {
    snn_device *device;
    snn_queue *queue;
    snn_device_info device_info;

    const workload *work; /* Whose data the buffers and the check hold, or NULL. */
    snn_buffer *buffers[MAX_OPERANDS];
    output_check check;

    snn_op *op;
    snn_op_info plan;
    char label[BENCH_TEXT_SIZE]; /* The plan: "ALGORITHM:VARIANT DESCRIPTION", and whether it is tuned. */
} runner;

/* Call runner_close() whether or not this succeeds. Unless `tuned`, the user's tuning results are left alone. */
bool runner_open(runner *run, const char *selector, bool tuned);

/* Likewise, on another runner's device. */
bool runner_open_beside(runner *run, const runner *other);

void runner_close(runner *run);

/* Makes a buffer of an operand's data. The caller releases it, after a failure too. */
bool runner_upload(const runner *run, const operand *tensor, axis_order order, snn_buffer **buffer);

/* Fills a buffer with NaN, so that an element which is never written fails the check. */
bool runner_poison(const runner *run, snn_buffer *buffer);

/* Takes over a plan of the workload, packs any filter, and runs it once on a poisoned output.
 * The buffers and the check are made only if the workload is at another address than the last one. */
bool runner_load(runner *run, const workload *work, snn_op *op);

/* Frees the data, so that the next workload may lie at the same address. */
void runner_unload(runner *run);

/* Lists the arguments of a run, in the order of the operands, and gives how many. */
size_t runner_arguments(const runner *run, snn_arg args[MAX_OPERANDS]);

/* Submits runs back to back, and waits for the last. */
bool runner_repeat(const runner *run, int64_t runs);

/* Checks the output against the contract's bound for the plan's algorithm. */
bool runner_check(const runner *run);

/* The bytes that snn_queue_copy() reads and writes in a second, between two buffers of a size. */
bool runner_copy_rate(const runner *run, uint64_t bytes, double *rate);

#endif
