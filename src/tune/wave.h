/* Builds a few candidates at once, on a thread each, since compiling takes far longer than measuring. */
#ifndef SNN_TUNE_WAVE_H
#define SNN_TUNE_WAVE_H

#include "tune/lineup.h"

enum { WAVE_SIZE = 16 };

typedef struct built_entrant {
    entrant *entrant;
    snn_device *device;
    problem problem; /* with the entrant forced */
    plan *plan;      /* NULL unless the status is SNN_OK */
    snn_status status;
    char error[512];
} built_entrant;

typedef struct wave {
    built_entrant members[WAVE_SIZE];
    size_t count;
} wave;

/* Builds a plan for each member's `entrant`. It returns once all are done, so that no compiler spoils a time. */
void snni_wave_build(wave *w, snn_device *device, const problem *p);

/* Releases the plans, and empties the wave. */
void snni_wave_clear(wave *w);

#endif
