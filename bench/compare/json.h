/* A comparison as JSON. docs/benchmarks.md lists the members. */
#ifndef SNN_BENCH_JSON_H
#define SNN_BENCH_JSON_H

#include "table.h"

/* Each does nothing unless the comparison has a file. */
void json_begin(const comparison *asked, const team teams[TEAM_COUNT], const snn_device_info *device);
void json_layer(const comparison *asked, size_t index, const team teams[TEAM_COUNT], const score scores[TEAM_COUNT]);

/* `totals` is NULL if the comparison was cut short. */
void json_end(const comparison *asked, const team teams[TEAM_COUNT], const score totals[TEAM_COUNT]);

#endif
