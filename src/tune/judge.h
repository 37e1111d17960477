/* Whether a candidate's output is right.
 *
 * Computing a whole output from the definition would take far longer than the tuning. So a sample is compared with the
 * definition, which finds a fault that is widespread or that all candidates share. Then every element is compared with
 * the witness, which is the first output that passed, and the definition decides where the two differ most. That finds
 * a fault in a single element of either. */
#ifndef SNN_TUNE_JUDGE_H
#define SNN_TUNE_JUDGE_H

#include "tune/data.h"

enum { JUDGE_SAMPLES = 1024, JUDGE_DISPUTES = 16 };

typedef struct sample {
    int64_t offset;
    double value;
} sample;

typedef struct judge {
    const problem *problem;
    sample samples[JUDGE_SAMPLES + JUDGE_DISPUTES]; /* an element on which a witness was wrong joins them */
    int count;
    double scale;           /* the root mean square of an output */
    size_t bytes;           /* of the output's memory */
    void *output, *witness; /* the caller fills the first before each verdict */
    double witness_bound;   /* negative while there is no witness */
} judge;

/* Unsupported if the output would overflow its type. Close the judge even after a failure. */
snn_status snni_judge_open(judge *j, const problem *p);
void snni_judge_close(judge *j);

/* If the output is wrong, snn_last_error() says how. `*overturned` tells that the witness has turned out wrong, and
 * with it every output that has passed so far. */
bool snni_judge_accepts(judge *j, snn_algorithm algorithm, bool *overturned);

#endif
