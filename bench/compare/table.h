/* Compares a list of workloads, and prints the table as it goes. */
#ifndef SNN_BENCH_TABLE_H
#define SNN_BENCH_TABLE_H

#include "race.h"

#include <stdio.h>

typedef struct comparison {
    char title[BENCH_TEXT_SIZE];
    workload *works; /* All of one kind and mode. */
    size_t work_count;
    race_rules rules;
    long patience; /* Seconds that a peer's runs may take beyond snn's, before it sits out the other layers. */
    bool verbose, tune;
    FILE *json; /* Or NULL. */
} comparison;

/* Fails, and prints no ratio, if an output was wrong or no peer timed every layer. */
bool compare_workloads(const comparison *asked, const team teams[TEAM_COUNT], const runner *run);

#endif
