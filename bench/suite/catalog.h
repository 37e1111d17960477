/* The plans of the workloads that a command line selects. */
#ifndef SNN_BENCH_CATALOG_H
#define SNN_BENCH_CATALOG_H

#include "families.h"

enum { CATALOG_MAX_BATCHES = 16 };

/* Each set holds the automatic plan. The others add each algorithm's best guess, or all its variants. */
typedef enum plan_set { PLANS_AUTO, PLANS_ALGORITHMS, PLANS_VARIANTS } plan_set;

typedef struct selection {
    const precision *mode;
    long batches[CATALOG_MAX_BATCHES];
    size_t batch_count;
    plan_set plans;
    bool tune;          /* Each plan whose variant is not forced. */
    const char *filter; /* As --benchmark_filter. */
    long part, parts;   /* Keeps one of `parts` shares of the benchmarks, from 0. */
} selection;

/* One plan of one workload. */
typedef struct bench_case {
    struct bench_case *next;
    char name[BENCH_TEXT_SIZE];
    const workload *work; /* The same address in all the cases of a workload, which follow each other. */
    bool against_copy;
    snn_algorithm algorithm;
    uint32_t variant;
} bench_case;

typedef struct catalog {
    named_workload *workloads;
    bench_case *cases;
} catalog;

/* Lists the selected cases. Learning whether an algorithm applies, and how many variants it has, takes one plan,
 * which is always that of a selected case. Call catalog_free() whether or not this succeeds. */
bool catalog_build(catalog *list, const selection *wanted, snn_device *device);

void catalog_free(catalog *list);

#endif
