/* What the tests of the tuner share. */
#ifndef SNN_TESTS_TUNED_H
#define SNN_TESTS_TUNED_H

#include "process/process.h"

/* A device, and what its tunings have reported. */
typedef struct tuned_device {
    snn_device *device;
    int measured, verdicts[SNN_VERDICT_FAILED + 1];
    int stop_after;            /* measurements, after which the callback cancels; 0 for never */
    void (*after_each)(int n); /* may be NULL */
    snn_candidate seen[256];   /* the first ones */
    char problem[2048];        /* the last one */
} tuned_device;

/* `folder` is snn_device_options::tuning_dir. `host` gets one thread, so that its identity is the same everywhere. */
void open_tuned(tuned_device *d, const char *folder);
void close_tuned(tuned_device *d);

/* Creates the case's operator with further flags. */
snn_op *create_with(const tuned_device *d, test_case c, uint64_t flags);

/* Likewise, but keeps only what it says of its plan, without the strings. */
snn_op_info plan_with(const tuned_device *d, test_case c, uint64_t flags);

/* Likewise, and checks a run. */
snn_op_info check_with(const tuned_device *d, test_case c, uint64_t flags);

/* The path of the results' file in a folder, which need not exist. It lasts until the next call. */
const char *results_path(const char *folder);

/* The caller frees the text. */
char *read_text(const char *path);
void write_text(const char *path, const char *mode, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
