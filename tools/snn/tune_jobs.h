/* Tunes a list of jobs within one time budget, with progress on stderr and a table on stdout. */
#ifndef SNN_TOOLS_TUNE_JOBS_H
#define SNN_TOOLS_TUNE_JOBS_H

#include <snn/snn.h>

#include <stdbool.h>

enum { JOB_NAME_SIZE = 160 };

/* An operator to tune. The runner knows nothing of where it comes from. */
typedef struct tune_job {
    char name[JOB_NAME_SIZE];
    /* Creates it with these options, and any of its own. */
    snn_status (*create)(const struct tune_job *job, snn_device *device, snn_op_options options, snn_op **op);
    snn_conv2d_params conv;
    snn_arg_role gradient_of; /* 0 for the convolution itself */
} tune_job;

typedef struct tune_settings {
    long seconds; /* 0 for no limit */
    bool again, verbose;
} tune_settings;

/* Gives the exit status. */
int tune_jobs(snn_device *device, const tune_job *jobs, size_t count, const tune_settings *settings);

#endif
