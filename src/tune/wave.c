#include "tune/wave.h"

#include <signal.h>
#include <stdio.h>

#include "core/handles.h"

/* Compilers recurse deeply, and some C libraries give a thread very little. */
enum { STACK_BYTES = 8 << 20 };

static void *build(void *context) {
    built_entrant *b = context;
    b->status = snni_device_note(b->device, b->device->backend->plan_create(b->device, &b->problem, &b->plan));
    if (b->status != SNN_OK) {
        b->plan = NULL;
        snprintf(b->error, sizeof b->error, "%s", snn_last_error());
    }
    return NULL;
}

/* The thread blocks every signal, which leaves the program's handlers to its own threads. */
static bool start(pthread_t *thread, built_entrant *b) {
    pthread_attr_t attributes;
    sigset_t all, previous;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const bool started = pthread_create(thread, &attributes, build, b) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void snni_wave_build(wave *w, snn_device *device, const problem *p) {
    pthread_t threads[WAVE_SIZE];
    size_t started = 0;
    for (size_t i = 0; i < w->count; i++) {
        built_entrant *b = &w->members[i];
        b->device = device;
        b->problem = *p;
        b->problem.request.algorithm = b->entrant->offer.algorithm;
        b->problem.request.variant = b->entrant->offer.variant;
        if (i + 1 < w->count && start(&threads[started], b))
            started++;
        else
            build(b);
    }
    while (started)
        pthread_join(threads[--started], NULL);
}

void snni_wave_clear(wave *w) {
    for (built_entrant *b = w->members; b < w->members + w->count; b++) {
        if (b->plan)
            b->device->backend->plan_release(b->plan);
        b->plan = NULL;
    }
    w->count = 0;
}
