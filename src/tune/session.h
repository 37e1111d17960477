/* One problem's tuning, as the trials and the finals share it. */
#ifndef SNN_TUNE_SESSION_H
#define SNN_TUNE_SESSION_H

#include "base/clock.h"
#include "tune/judge.h"
#include "tune/rig.h"
#include "tune/tuner.h"
#include "tune/wave.h"

/* The fewest runs that a candidate's turn takes, with its packing counted as one. */
enum { RUNS_IN_A_TRIAL = 3 };

/* How far an entrant has come in this session. */
typedef enum entrant_stage { NOT_RUN, TRIED } entrant_stage;

typedef struct session {
    snn_device *device;
    tuning_order *order;
    problem problem;
    lineup lineup;
    entrant_stage *stages;
    rig rig;
    judge judge;
    wave wave;
} session;

static inline entrant_stage *stage_of(const session *s, const entrant *e) {
    return &s->stages[e - s->lineup.entrants];
}

static inline bool has_time(const session *s, double ns) {
    return !s->order->cancelled && (double)now_ns() + ns < (double)s->order->deadline;
}

static inline snn_status open_rig(session *s) {
    return s->rig.queue ? SNN_OK : snni_rig_open(&s->rig, s->device, &s->problem);
}

static inline snn_status store_result(session *s, entrant *e, outcome result) {
    e->result = result;
    return snni_store_add(s->device->tuning, s->lineup.key.text, &e->offer, result);
}

/* Times the best entrants again, in turns with the favourite, until the stored choice is sure or the time is up. */
snn_status snni_run_finals(session *s);

#endif
