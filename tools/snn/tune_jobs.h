/* Tunes a list of jobs within one time budget, with progress on stderr and a table on stdout. */
#ifndef SNN_TOOLS_TUNE_JOBS_H
#define SNN_TOOLS_TUNE_JOBS_H

#include <snn/snn.h>

#include <stdbool.h>

enum { JOB_NAME_SIZE = 160, MOST_CHOICES = 16 };

/* The values of an option that takes a list. */
typedef struct choices {
    long values[MOST_CHOICES];
    size_t count;
} choices;

typedef struct tune_request {
    const char *selector, *network;
    choices batches, modes, passes; /* a batch of 0 is the list's or the model's own */
    long width, height;             /* 0 unless given */
    long seconds;                   /* 0 for no limit */
    bool again, verbose;
} tune_request;

typedef struct tune_run tune_run;

/* An operator or a network to tune. The runner knows nothing of where it comes from. */
typedef struct tune_job {
    char name[JOB_NAME_SIZE];
    /* Creates its operators with these options and any of its own, and adds a row for each. */
    snn_status (*tune)(const struct tune_job *job, snn_device *device, snn_op_options options, tune_run *c);
    const void *subject;
} tune_job;

/* Puts an operator's plan in the table. `step` is NULL for a job of one operator. */
snn_status tune_add_row(tune_run *c, const char *step, const snn_op *op);

/* For the progress of a job of several operators. False if the user has asked to stop. */
bool tune_begin_step(tune_run *c, const char *step, size_t index, size_t count);

/* `noun` says what a job is. Gives the exit status. */
int tune_jobs(const tune_request *asked, const tune_job *jobs, size_t count, const char *noun);

#endif
