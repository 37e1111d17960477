/* A device's tuning results, in memory and in their file. Any thread may make these calls.
 *
 * The file only ever grows, a whole line at a time and under a lock. So nothing is lost when a process dies or several
 * tune at once, and lines from other releases stay as they are. */
#ifndef SNN_STORE_STORE_H
#define SNN_STORE_STORE_H

#include <stdatomic.h>

#include "backends/backend.h"
#include "store/format.h"

/* What a device's tunings share. */
typedef struct tuning_bench {
    pthread_mutex_t lock; /* held over a step's tuning, since two at once would spoil each other's times */
    snn_tuning_callback callback;
    void *user_data;
    atomic_bool warned; /* of a stored failure that changes a plan */
} tuning_bench;

/* Touches no file yet. `setting` is snn_device_options::tuning_dir. */
snn_status snni_store_open(const snn_device *device, const char *setting, tuning_store **store);
void snni_store_close(tuning_store *store);

tuning_bench *snni_store_bench(tuning_store *store);

/* The first of these reads the file. One that cannot be used is a warning in the log, and has no results. */
bool snni_store_knows(tuning_store *store, const char *key);
outcome snni_store_find(tuning_store *store, const char *key, const listed_plan *offer);

/* Where the candidate's last result from a final, or its last other one, comes among all the results, from 1; or 0. */
size_t snni_store_place(tuning_store *store, const char *key, const listed_plan *offer, bool raced);

/* Takes in what other processes have stored. */
void snni_store_refresh(tuning_store *store);

/* Replaces any earlier result. If the file cannot take it, the log says so once, and it is kept in memory. */
snn_status snni_store_add(tuning_store *store, const char *key, const listed_plan *offer, outcome result);

/* As snn_tuning_check_file(). */
snn_status snni_store_check(tuning_store *store, const char **path);

#endif
