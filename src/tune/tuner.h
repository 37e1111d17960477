/* Measuring a problem's candidates. */
#ifndef SNN_TUNE_TUNER_H
#define SNN_TUNE_TUNER_H

#include "backends/backend.h"

/* Measures the candidates of a tunable problem that have no result or have failed, or all if its request ignores stored
 * results, and stores each result as it comes. `deadline` is on the clock of now_ns(). Sets `*cancelled` if the user's
 * callback asks. It fails only if the device is lost; anything else is a warning in the log. */
snn_status snni_tune(snn_device *device, const problem *p, uint64_t deadline, bool *cancelled);

#endif
