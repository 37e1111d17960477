/* Measuring a problem's candidates. */
#ifndef SNN_TUNE_TUNER_H
#define SNN_TUNE_TUNER_H

#include "backends/backend.h"

#define NO_DEADLINE UINT64_MAX

typedef struct tuning_order {
    uint64_t deadline; /* on the clock of now_ns() */
    bool afresh;       /* stored results do not spare a candidate */
    bool cancelled;    /* set when the user's callback asks */
} tuning_order;

/* Measures the candidates of a tunable problem that have no result or have failed, from the lowest estimate up, and
 * stores each result as it comes. Tuning is advice: it fails only if the device is lost, and anything else is a warning
 * in the log. */
snn_status snni_tune(snn_device *device, const problem *p, tuning_order *order);

#endif
