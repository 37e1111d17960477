#include "tune_jobs.h"

#include "cli/cli.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ALGORITHMS = 16 };

/* A shorter share of the time would go on making a layer's data, and on plans that are already known. */
#define SHORTEST_SHARE 2.0

typedef struct job_state {
    snn_op *op; /* its latest plan, or NULL */
    snn_op_info info;
    bool settled; /* more time would not help it */
} job_state;

typedef struct campaign {
    snn_device *device;
    const tune_job *jobs;
    job_state *states;
    size_t count, current;
    const tune_settings *settings;
    double start;
    long measured, wrong;
    bool terminal, failed;
} campaign;

static volatile sig_atomic_t interruption;

static void note_signal(int number) {
    interruption = number;
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static double time_left(const campaign *c) {
    return c->settings->seconds ? c->start + (double)c->settings->seconds - now() : 1;
}

static void clear_status(const campaign *c) {
    if (c->terminal)
        fputs("\r\033[K", stderr);
}

/* The cursor goes back to the start of the line, so that a warning from the library takes its place. */
static int on_progress(const snn_tuning_progress *progress, void *data) {
    campaign *c = data;
    c->measured++;
    c->wrong += progress->candidate.verdict == SNN_VERDICT_WRONG;
    if (c->terminal)
        fprintf(stderr, "\r\033[K[%zu/%zu] %.44s: %u of %u, %.0f s\r", c->current + 1, c->count,
                c->jobs[c->current].name, (unsigned)progress->done, (unsigned)progress->total, now() - c->start);
    return interruption;
}

/* False if nothing more can be tuned or stored. */
static bool tune_current(campaign *c, double seconds, bool afresh) {
    const tune_job *job = &c->jobs[c->current];
    job_state *state = &c->states[c->current];
    snn_op_options options = SNN_OP_OPTIONS_INIT;
    options.flags = SNN_OP_TUNE | (afresh ? SNN_OP_IGNORE_TUNING : 0);
    options.tune_milliseconds = c->settings->seconds ? 1 + (uint32_t)(seconds > 0 ? 1000 * seconds : 0) : 0;
    const long before = c->measured;
    snn_op_release(state->op);
    state->op = NULL;
    state->info = (snn_op_info)SNN_OP_INFO_INIT;
    snn_status status = job->create(job, c->device, options, &state->op);
    if (status == SNN_OK)
        status = snn_op_get_info(state->op, &state->info);
    clear_status(c);
    state->settled = status != SNN_OK || state->info.tuning == SNN_TUNING_COMPLETE || !c->settings->seconds;
    if (status != SNN_OK)
        c->failed = cli_fail("%s: %s", job->name, snn_last_error());
    else if (c->measured > before)
        fprintf(stderr, "[%zu/%zu] %s: %ld measured, %.0f s\n", c->current + 1, c->count, job->name,
                c->measured - before, now() - c->start);
    if (status != SNN_ERROR_DEVICE_LOST && cli_ok(snn_tuning_check_file(c->device, NULL)))
        return true;
    c->failed = true;
    return false;
}

/* The jobs share the time equally, in rounds, since the first ones pay for kernels that all use. If the shares are too
 * small for anything, each job in turn may have all that is left. */
static void run_rounds(campaign *c) {
    for (bool first = true, sharing = true;; first = false) {
        size_t waiting = 0;
        for (size_t i = 0; i < c->count; i++)
            waiting += !c->states[i].settled;
        const long before = c->measured;
        for (c->current = 0; c->current < c->count; c->current++) {
            if (c->states[c->current].settled)
                continue;
            const double left = time_left(c), even = left / (double)(sharing ? waiting-- : 1);
            const double share = even > SHORTEST_SHARE ? even : left < SHORTEST_SHARE ? left : SHORTEST_SHARE;
            if (interruption || share <= 0 || !tune_current(c, share, first && c->settings->again))
                return;
        }
        if (c->measured == before && !sharing)
            return;
        sharing = sharing && c->measured > before;
    }
}

static void print_time(double seconds) {
    if (seconds > 0)
        printf(" %11.1f", 1e6 * seconds);
    else
        printf(" %11s", "-");
}

static void print_algorithms(const snn_op *op, int width) {
    static const char *const verdicts[] = {[SNN_VERDICT_UNTRIED] = "; not measured",
                                           [SNN_VERDICT_RIGHT] = "",
                                           [SNN_VERDICT_WRONG] = "; wrong",
                                           [SNN_VERDICT_FAILED] = "; failed"};
    snn_candidate list[MOST_ALGORITHMS];
    size_t count = 0;
    cli_ok(snn_op_list_algorithms(op, list, MOST_ALGORITHMS, &count));
    for (size_t i = 0; i < count && i < MOST_ALGORITHMS; i++) {
        printf("    %-*s", width + 8, snn_algorithm_name(list[i].algorithm));
        print_time(list[i].seconds);
        printf("  %s; %.2f MB of workspace%s\n", list[i].name, (double)list[i].workspace_size / 1e6,
               verdicts[list[i].verdict]);
    }
}

/* Gives how many jobs are completely tuned. */
static size_t print_table(const campaign *c) {
    int width = 0;
    for (size_t i = 0; i < c->count; i++)
        width = (int)strlen(c->jobs[i].name) > width ? (int)strlen(c->jobs[i].name) : width;
    printf("%-*s %11s %11s  %s\n", width, "layer", "untuned us", "tuned us", "plan");
    size_t complete = 0;
    for (size_t i = 0; i < c->count; i++) {
        const job_state *state = &c->states[i];
        complete += state->info.tuning == SNN_TUNING_COMPLETE;
        printf("%-*s", width, c->jobs[i].name);
        print_time(state->info.untuned_seconds);
        print_time(state->info.seconds);
        if (state->op)
            printf("  %s: %s%s\n", snn_algorithm_name(state->info.algorithm), state->info.description,
                   state->info.tuning == SNN_TUNING_COMPLETE ? "" : " (unfinished)");
        else
            printf("  %s\n", state->settled ? "failed" : "not reached");
        if (state->op && c->settings->verbose)
            print_algorithms(state->op, width);
    }
    return complete;
}

int tune_jobs(snn_device *device, const tune_job *jobs, size_t count, const tune_settings *settings) {
    const char *path;
    campaign c = {
        device, jobs, .count = count, .settings = settings, .start = now(), .terminal = isatty(STDERR_FILENO)};
    if (!cli_ok(snn_tuning_check_file(device, &path)) || !cli_ok(snn_tuning_set_callback(device, on_progress, &c)))
        return CLI_FAILED;
    c.states = calloc(count, sizeof *c.states);
    if (!c.states)
        return cli_fail("out of memory");
    /* Each result is stored as it comes, so this is only for the table's sake. A second signal kills at once. */
    const struct sigaction once = {.sa_handler = note_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);

    run_rounds(&c);
    const size_t complete = print_table(&c);
    printf("\n%zu of %zu tuned in %.1f s: %ld candidates measured, %ld wrong. The results are in %s\n", complete, count,
           now() - c.start, c.measured, c.wrong, path);
    fflush(stdout);
    if (complete < count && !c.failed)
        cli_fail("%s; the same command carries on from here", interruption ? "interrupted" : "not all were finished");
    snn_tuning_set_callback(device, NULL, NULL);
    for (size_t i = 0; i < count; i++)
        snn_op_release(c.states[i].op);
    free(c.states);
    if (interruption) {
        signal(interruption, SIG_DFL);
        raise(interruption); /* so that a calling script stops too */
    }
    return c.failed ? CLI_FAILED : CLI_DONE;
}
