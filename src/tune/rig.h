/* A queue and random arguments, on which one problem's plans are run and timed. */
#ifndef SNN_TUNE_RIG_H
#define SNN_TUNE_RIG_H

#include "backends/backend.h"

typedef struct rig {
    snn_queue *queue;
    binding args[SLOT_COUNT]; /* with the filter as the caller has it */
    snn_buffer *packed;
    plan *loaded;
} rig;

/* Close the rig even after a failure. */
snn_status snni_rig_open(rig *r, snn_device *device, const problem *p);
void snni_rig_close(rig *r);

/* Fills all that the plan writes with NaN, packs the filter, and runs it once. */
snn_status snni_rig_load(rig *r, plan *p);

/* Reads all of the output's memory. */
snn_status snni_rig_fetch(const rig *r, void *output);

/* The time of one run of the loaded plan, or of one packing, when they come back to back: the least of a few batches.
 * It takes fewer if the first shows more than `hopeless_ns`, and no more once the deadline has passed. */
snn_status snni_rig_time(const rig *r, bool packing, int64_t hopeless_ns, uint64_t deadline, int64_t *ns);

#endif
