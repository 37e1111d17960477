/* What snn-bench does with a selection. Each returns an exit status. */
#ifndef SNN_BENCH_MEASURE_H
#define SNN_BENCH_MEASURE_H

#include "catalog.h"

/* Times and checks each case, and has Google Benchmark report it. */
int measure_selection(const char *selector, const selection *wanted);

/* Only prints the plan of each. */
int show_selection(const char *selector, const selection *wanted);

/* Only creates the plans, in `jobs` processes, which fills the kernel cache. No device may have been opened. */
int plan_selection(const char *selector, selection wanted, long jobs);

#endif
