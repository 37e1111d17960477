/* Starting the library's own threads. */
#ifndef SNN_BASE_THREADS_H
#define SNN_BASE_THREADS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The thread blocks every signal, which leaves the program's handlers to its own threads. Its stack is set, since a
 * driver's compiler recurses deeply and some C libraries give a thread very little. */
static inline bool start_thread(pthread_t *thread, void *(*function)(void *), void *context) {
    pthread_attr_t attributes;
    sigset_t all, previous;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const bool started = pthread_create(thread, &attributes, function, context) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

#endif
