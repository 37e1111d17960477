/* The measurements of snn-costs. Each prints a table whose last line is its figure. */
#ifndef SNN_BENCH_COSTS_H
#define SNN_BENCH_COSTS_H

#include "runner.h"

typedef struct subject {
    const char *selector;
    const network *net;
    long batch;
    const precision *mode;
    workload_kind kind;
    bool tune;
} subject;

/* Each opens the runner, which the caller closes. */
typedef bool measurement(const subject *asked, runner *run);
measurement measure_launch, measure_start, measure_scaling, measure_workspace;

/* Opens the runner, and says what is measured on what. */
bool subject_open(const subject *asked, runner *run);

/* Plans a workload, tuned if that was asked for. */
bool subject_plan(const subject *asked, const runner *run, const workload *work, snn_op **op);

#endif
