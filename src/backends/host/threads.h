/* A device's worker threads, and the parallel loop that they run. */
#ifndef SNN_BACKENDS_HOST_THREADS_H
#define SNN_BACKENDS_HOST_THREADS_H

#include <stdint.h>

typedef struct thread_pool thread_pool;

/* One turn of a loop. `thread` numbers the loop's threads from 0, so it can index scratch memory. */
typedef void task_function(const void *context, int64_t task, int thread);

/* `threads` counts the caller of a loop. No thread starts before a loop needs it. NULL if memory is short. */
thread_pool *snni_threads_create(int threads);
void snni_threads_release(thread_pool *pool);

/* Runs tasks 0 to `tasks` - 1 on at most `threads` threads, of which the caller is one, and waits for them.
 * Neighbouring tasks tend to share a thread. Any number of threads may call this at once. */
void snni_threads_run(thread_pool *pool, int threads, int64_t tasks, task_function *function, const void *context);

#endif
