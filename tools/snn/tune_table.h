/* The table that `snn tune` ends with. Its rows are copies, so that no operator's weights need be kept. */
#ifndef SNN_TOOLS_TUNE_TABLE_H
#define SNN_TOOLS_TUNE_TABLE_H

#include "tune_jobs.h"

enum { MOST_ALGORITHMS = 16 };

typedef struct tune_row {
    char step[JOB_NAME_SIZE]; /* "" if it is the whole job */
    char plan[256];
    snn_tuning_state tuning;
    double seconds, untuned_seconds;
    snn_candidate algorithms[MOST_ALGORITHMS];
    size_t algorithm_count;
} tune_row;

typedef struct tune_outcome {
    tune_row *rows; /* for the caller to free */
    size_t count;
    const char *absence; /* unless NULL, why there are no rows */
} tune_outcome;

snn_status outcome_add(tune_outcome *outcome, const char *step, const snn_op *op, bool with_algorithms);

bool outcome_is_complete(const tune_outcome *outcome);

void outcomes_print(const tune_job *jobs, const tune_outcome *outcomes, size_t count);

#endif
