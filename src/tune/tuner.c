#include "tune/tuner.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/handles.h"
#include "tune/session.h"

/* A candidate that is so many times slower than the best gets fewer batches. */
enum { HOPELESS_FACTOR = 2 };

/* What a build may take. Some drivers compile one program at a time, however many threads ask. */
#define BUILD_NS UINT64_C(1000000000)

static bool is_pending(const session *s, const entrant *e) {
    return *stage_of(s, e) == NOT_RUN && snni_lineup_wants(&s->lineup, e);
}

static bool fits_in_time(const session *s, const entrant *e) {
    return has_time(s, RUNS_IN_A_TRIAL * snni_lineup_expected_ns(&s->lineup, e));
}

static void report(session *s, const entrant *e) {
    const tuning_bench *bench = snni_store_bench(s->device->tuning);
    snn_tuning_progress progress = {sizeof progress, s->lineup.key.text, 0, 0, snni_lineup_describe(&s->lineup, e)};
    for (const entrant *other = s->lineup.entrants; other < s->lineup.entrants + s->lineup.count; other++) {
        progress.done += other->result.verdict != SNN_VERDICT_UNTRIED;
        progress.total += other->result.verdict != SNN_VERDICT_UNTRIED || is_pending(s, other);
    }
    snni_log(SNN_LOG_INFO, "tuned %" PRIu32 " of %" PRIu32 " for %s", progress.done, progress.total, progress.problem);
    if (bench->callback && bench->callback(&progress, bench->user_data) != 0)
        s->order->cancelled = true;
}

/* A failure that may have been the driver's bad day, such as a full disk. */
static bool may_pass(outcome result) {
    return result.verdict == SNN_VERDICT_FAILED && !result.stopped_device;
}

static snn_status discard(session *s, entrant *e, outcome result, const char *cause) {
    const bool wrong = result.verdict == SNN_VERDICT_WRONG;
    snni_log(wrong ? SNN_LOG_WARNING : SNN_LOG_INFO, "%s (%s) %s on %s: %s", snn_algorithm_name(e->offer.algorithm),
             e->offer.name, wrong ? "is discarded for a wrong result" : "failed", s->lineup.key.text, cause);
    e->result = result;
    /* Or the file would grow with every tuning. */
    const bool known = may_pass(result) && may_pass(snni_store_find(s->device->tuning, s->lineup.key.text, &e->offer));
    return known ? SNN_OK : store_result(s, e, result);
}

/* A lack of memory says nothing of the candidate, which is left for another day. One whose run stops the device is
 * blamed, or every later tuning would end on it too. */
static snn_status note_failure(session *s, const built_entrant *b, snn_status status) {
    char cause[sizeof b->error];
    snprintf(cause, sizeof cause, "%s", b->plan ? snn_last_error() : b->error);
    if (status == SNN_ERROR_OUT_OF_MEMORY)
        return SNN_OK;
    const outcome failure = {.verdict = SNN_VERDICT_FAILED, .stopped_device = status == SNN_ERROR_DEVICE_LOST};
    if (!failure.stopped_device)
        return discard(s, b->entrant, failure, cause);
    if (b->plan)
        discard(s, b->entrant, failure, cause);
    return FAIL(status, "while tuning %s (%s): %s", snn_algorithm_name(b->entrant->offer.algorithm),
                b->entrant->offer.name, cause);
}

static snn_status discard_accepted(session *s) {
    for (size_t i = 0; i < s->lineup.count; i++) {
        entrant *e = &s->lineup.entrants[i];
        if (*stage_of(s, e) != NOT_RUN && e->result.verdict == SNN_VERDICT_RIGHT) {
            TRY(discard(s, e, (outcome){.verdict = SNN_VERDICT_WRONG},
                        "another candidate and the definition agree on another output"));
            report(s, e);
        }
    }
    return SNN_OK;
}

static snn_status time_loaded(session *s, outcome *result) {
    const entrant *best = snni_lineup_choose(&s->lineup, SNN_ALGORITHM_AUTO);
    const int64_t hopeless =
        best && best->result.run_ns ? HOPELESS_FACTOR * snni_lineup_cost_ns(&s->lineup, best) : INT64_MAX;
    *result = (outcome){.verdict = SNN_VERDICT_RIGHT};
    TRY(snni_rig_time(&s->rig, false, hopeless, s->order->deadline, &result->run_ns));
    if (!s->rig.loaded->packed_filter_size)
        return SNN_OK;
    return snni_rig_time(&s->rig, true, hopeless, s->order->deadline, &result->pack_ns);
}

static snn_status try_plan(session *s, entrant *e, plan *p) {
    TRY(snni_rig_load(&s->rig, p));
    TRY(snni_rig_fetch(&s->rig, s->judge.output));
    bool overturned;
    const bool right = snni_judge_accepts(&s->judge, e->offer.algorithm, &overturned);
    if (!right)
        TRY(discard(s, e, (outcome){.verdict = SNN_VERDICT_WRONG}, snn_last_error()));
    if (overturned)
        TRY(discard_accepted(s));
    if (!right)
        return SNN_OK;
    outcome result;
    TRY(time_loaded(s, &result));
    return store_result(s, e, result);
}

/* False if no candidate is left that there is time for. */
static bool fill_wave(session *s) {
    const uint64_t now = now_ns(), left = s->order->deadline > now ? s->order->deadline - now : 0;
    const int64_t builds = min64(sysconf(_SC_NPROCESSORS_ONLN), (int64_t)(left / BUILD_NS));
    const size_t room = (size_t)max64(min64(builds, WAVE_SIZE), 1);
    for (entrant *e = s->lineup.entrants; e < s->lineup.entrants + s->lineup.count && s->wave.count < room; e++)
        if (is_pending(s, e) && fits_in_time(s, e))
            s->wave.members[s->wave.count++].entrant = e;
    return s->wave.count;
}

static snn_status run_wave(session *s) {
    snni_wave_build(&s->wave, s->device, &s->problem);
    for (const built_entrant *b = s->wave.members; b < s->wave.members + s->wave.count; b++) {
        /* The first is measured even if building took the rest of the time, so that every tuning gets further. */
        if (b > s->wave.members && !fits_in_time(s, b->entrant))
            continue;
        *stage_of(s, b->entrant) = TRIED;
        const snn_status status = b->plan ? try_plan(s, b->entrant, b->plan) : b->status;
        if (status != SNN_OK)
            TRY(note_failure(s, b, status));
        report(s, b->entrant);
    }
    snni_wave_clear(&s->wave);
    return SNN_OK;
}

static snn_status run_trials(session *s) {
    if (!fill_wave(s))
        return SNN_OK;
    s->wave.count = 0;
    TRY(open_rig(s));
    if (!s->judge.problem)
        TRY(snni_judge_open(&s->judge, &s->problem));
    while (fill_wave(s))
        TRY(run_wave(s));
    return SNN_OK;
}

static snn_status run_session(session *s) {
    snni_store_refresh(s->device->tuning);
    const snn_status listed = snni_lineup_open(s->device, &s->problem, !s->order->afresh, &s->lineup);
    if (listed != SNN_OK || s->lineup.count == 0)
        return listed == SNN_ERROR_UNSUPPORTED ? SNN_OK : listed; /* planning will say why */
    s->stages = calloc(s->lineup.count, sizeof *s->stages);
    if (!s->stages)
        return NO_HOST_MEMORY();
    TRY(run_trials(s));
    /* Earlier failures come last, so that lasting ones cannot use up every budget. */
    for (entrant *e = s->lineup.entrants; e < s->lineup.entrants + s->lineup.count; e++)
        if (*stage_of(s, e) == NOT_RUN && may_pass(e->result))
            e->result.verdict = SNN_VERDICT_UNTRIED;
    TRY(run_trials(s));
    return snni_run_finals(s);
}

static snn_status tune(snn_device *device, const problem *p, tuning_order *order) {
    session *s = calloc(1, sizeof *s);
    if (!s)
        return NO_HOST_MEMORY();
    s->device = device;
    s->order = order;
    s->problem = snni_without_epilogue(p);
    const snn_status status = run_session(s);
    snni_wave_clear(&s->wave);
    snni_rig_close(&s->rig);
    snni_judge_close(&s->judge);
    snni_lineup_close(&s->lineup);
    free(s->stages);
    free(s);
    return status;
}

/* False if the deadline comes first. */
static bool wait_for_turn(tuning_bench *bench, uint64_t deadline) {
    while (pthread_mutex_trylock(&bench->lock) != 0) {
        if (now_ns() >= deadline)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return true;
}

snn_status snni_tune(snn_device *device, const problem *p, tuning_order *order) {
    tuning_bench *bench = snni_store_bench(device->tuning);
    if (!wait_for_turn(bench, order->deadline))
        return SNN_OK;
    const snn_status status = tune(device, p, order);
    pthread_mutex_unlock(&bench->lock);
    if (status == SNN_OK || status == SNN_ERROR_DEVICE_LOST)
        return status;
    snni_log(SNN_LOG_WARNING, "tuning stopped early: %s", snn_last_error());
    return SNN_OK;
}
