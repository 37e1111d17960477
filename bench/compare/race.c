#include "race.h"

#include "cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HEAT_ROUNDS = 3 };

/* One library in one layout. */
typedef struct entrant {
    const team *owner;
    const char *layout;
    void *state;
    readiness outcome;
    char plan[BENCH_TEXT_SIZE];
    int64_t runs; /* In a turn. */
    size_t turns;
    double times[RACE_MAX_ROUNDS], spent;
} entrant;

static void disqualify(entrant *who, const workload *work) {
    cli_fail("%s failed on %s in layout %s: %s", who->owner->name, work->shape, who->layout, bench_error());
    who->outcome = SIDE_FAILED;
}

/* OpenMP's threads spin after their work ends, and would take cores from the next turn. The kernel may account for
 * another thread's time only at a scheduler tick, so each nap spans one. */
static void wait_until_idle(const runner *run) {
    const struct timespec nap = {.tv_nsec = 10000000};
    bool busy = run->device_info.kind == SNN_DEVICE_CPU;
    for (int naps = 0; busy && naps < 50; naps++) {
        const clock_t before = clock();
        nanosleep(&nap, NULL);
        busy = clock() - before > CLOCKS_PER_SEC / 1000;
    }
}

static bool time_runs(entrant *who, int64_t runs, double *seconds) {
    const double start = bench_now();
    const bool done = who->owner->calls->repeat(who->state, runs);
    *seconds = bench_now() - start;
    who->spent += *seconds;
    return done;
}

static int64_t runs_in_turn(int64_t runs, double seconds, double turn_seconds) {
    return (int64_t)ceil((double)runs * turn_seconds / seconds);
}

static bool size_turns(entrant *who, double turn_seconds) {
    for (int64_t runs = 1;; runs *= 4) {
        double seconds = 0;
        if (!time_runs(who, runs, &seconds))
            return false;
        if (seconds > turn_seconds / 8) {
            who->runs = runs_in_turn(runs, seconds, turn_seconds);
            return true;
        }
    }
}

/* Untimed runs first win back the caches and wake the threads. A very long run gains nothing by it, and counts at once.
 */
static bool take_turn(entrant *who, double turn_seconds) {
    double seconds = 0;
    if (!time_runs(who, (who->runs + 3) / 4, &seconds))
        return false;
    const bool long_run = who->runs == 1 && seconds > 10 * turn_seconds;
    if (!long_run && !time_runs(who, who->runs, &seconds))
        return false;
    who->times[who->turns++] = seconds / (double)who->runs;
    /* A stall while the turns were sized would otherwise leave them all too short. */
    who->runs = runs_in_turn(who->runs, seconds, turn_seconds);
    return true;
}

static int by_value(const void *left, const void *right) {
    const double difference = *(const double *)left - *(const double *)right;
    return difference < 0 ? -1 : difference > 0;
}

static double median_time(entrant *who) {
    qsort(who->times, who->turns, sizeof *who->times, by_value);
    return (who->times[(who->turns - 1) / 2] + who->times[who->turns / 2]) / 2;
}

/* More rounds would take long, and not change the place of an entrant that is ten times slower than the first. */
static bool is_outclassed(const entrant *who, const entrant *first) {
    return who->runs == 1 && who->turns && first->turns && who->times[who->turns - 1] > 10 * first->times[0];
}

static void run_rounds(entrant *const *field, size_t count, const runner *run, const race_rules *rules) {
    for (size_t i = 0; i < count; i++)
        field[i]->turns = 0;
    for (long round = 0; round < rules->rounds; round++)
        for (size_t i = 0; i < count; i++) {
            entrant *who = field[i];
            if (who->outcome != SIDE_READY || is_outclassed(who, field[0]))
                continue;
            wait_until_idle(run);
            if (!(who->runs || size_turns(who, rules->turn_seconds)) || !take_turn(who, rules->turn_seconds))
                disqualify(who, run->work);
        }
}

/* Prepares a peer in each of its layouts, and gives the fastest. A failure in any is the peer's failure. */
static entrant *run_heats(entrant layouts[SIDE_MAX_LAYOUTS], const team *peer, const runner *run,
                          const race_rules *rules, score *result) {
    entrant *field[SIDE_MAX_LAYOUTS], *best = NULL;
    size_t count = 0;
    for (size_t i = 0; i < SIDE_MAX_LAYOUTS && peer->calls->layouts[i]; i++) {
        entrant *who = &layouts[i];
        *who = (entrant){.owner = peer, .layout = peer->calls->layouts[i], .state = calloc(1, peer->calls->state_size)};
        const bool allocated = who->state || bench_fail("out of memory");
        who->outcome = allocated ? peer->calls->prepare(who->state, run->work, i, who->plan) : SIDE_FAILED;
        if (who->outcome == SIDE_FAILED)
            disqualify(who, run->work);
        if (who->outcome != SIDE_DECLINED)
            field[count++] = who;
    }
    if (count < 2)
        return count ? field[0] : NULL;

    run_rounds(field, count, run, &(race_rules){HEAT_ROUNDS, rules->turn_seconds});
    for (size_t i = 0; i < count; i++) {
        if (field[i]->outcome != SIDE_READY)
            return field[i];
        const size_t used = strlen(result->plan);
        snprintf(result->plan + used, sizeof result->plan - used, "%s %.1f us, ", field[i]->layout,
                 1e6 * median_time(field[i]));
        if (!best || median_time(field[i]) < median_time(best))
            best = field[i];
    }
    return best;
}

/* A peer does not say whether it uses Winograd or an FFT, so it gets the looser bound. */
static bool check_peer(const entrant *who, const runner *run) {
    const size_t bytes = operand_bytes(&run->work->operands[RESULT]);
    void *output = malloc(bytes);
    axis_order order = ORDER_NHWC;
    const bool right = (output || bench_fail("out of memory")) &&
                       who->owner->calls->fetch(who->state, output, bytes, &order) &&
                       check_whole(&run->check, output, order, run->work->mode->winograd_tolerance);
    free(output);
    return right;
}

static void record(entrant *who, const runner *run, score *result) {
    const bool is_peer = !who->owner->own;
    if (who->outcome == SIDE_READY && !(is_peer ? check_peer(who, run) : runner_check(who->owner->own)))
        disqualify(who, run->work);
    result->outcome = who->outcome;
    result->seconds = who->outcome == SIDE_READY ? median_time(who) : 0;
    result->spent = who->spent;
    const size_t used = strlen(result->plan);
    snprintf(result->plan + used, sizeof result->plan - used, "%s%s%s", is_peer ? who->layout : "", is_peer ? ": " : "",
             who->plan);
}

bool race_layer(const team teams[TEAM_COUNT], const bool playing[TEAM_COUNT], const runner *run, const workload *work,
                const race_rules *rules, score scores[TEAM_COUNT]) {
    entrant entrants[TEAM_COUNT][SIDE_MAX_LAYOUTS] = {0};
    for (int i = 0; i < FIRST_PEER && playing[i]; i++) {
        entrant *own = entrants[i];
        *own = (entrant){.owner = &teams[i], .layout = teams[i].calls->layouts[0], .state = teams[i].own};
        if (teams[i].calls->prepare(own->state, work, 0, own->plan) != SIDE_READY)
            return false;
    }

    entrant *field[TEAM_COUNT];
    size_t count = 0;
    for (int i = 0; i < TEAM_COUNT; i++) {
        scores[i] = (score){.outcome = SIDE_DECLINED};
        if (playing[i]) {
            field[count] = i < FIRST_PEER ? entrants[i] : run_heats(entrants[i], &teams[i], run, rules, &scores[i]);
            count += field[count] != NULL;
        }
    }
    run_rounds(field, count, run, rules);
    for (size_t i = 0; i < count; i++)
        record(field[i], run, &scores[field[i]->owner - teams]);

    for (int i = FIRST_PEER; i < TEAM_COUNT; i++)
        for (entrant *who = entrants[i]; who < entrants[i] + SIDE_MAX_LAYOUTS; who++)
            if (who->state) {
                teams[i].calls->release(who->state);
                free(who->state);
            }
    return true;
}
