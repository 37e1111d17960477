/* A device's speed drifts, and other work disturbs it, so the fastest of many trials may only have been lucky. In a
 * final, each rival is credited with no more than the gain over the favourite that it shows in all rounds but one. */
#include <math.h>

#include "base/error.h"
#include "tune/session.h"

enum { FINALISTS = 6, ROUNDS = 5, MARGIN_PERCENT = 25 };

static bool may_join(const wave *w, const entrant *e) {
    for (size_t i = 0; i < w->count; i++)
        if (w->members[i].entrant == e)
            return false;
    return e->result.verdict == SNN_VERDICT_RIGHT && !snni_has_raced(e);
}

/* The favourite, the challenger, and then the fastest of those that have not raced and are near the best or outdated.
 */
static void pick_finalists(session *s, entrant *challenger) {
    const lineup *all = &s->lineup;
    const entrant *best = snni_lineup_choose(all, SNN_ALGORITHM_AUTO);
    const int64_t limit = snni_lineup_cost_ns(all, best) * (100 + MARGIN_PERCENT) / 100;
    s->wave.members[s->wave.count++].entrant = snni_lineup_favourite(all, SNN_ALGORITHM_AUTO);
    for (entrant *next = challenger; next && s->wave.count < FINALISTS;) {
        s->wave.members[s->wave.count++].entrant = next;
        next = NULL;
        for (entrant *e = all->entrants; e < all->entrants + all->count; e++) {
            const int64_t cost = snni_lineup_cost_ns(all, e);
            if (may_join(&s->wave, e) && (cost < limit || e->outdated) &&
                (!next || cost < snni_lineup_cost_ns(all, next)))
                next = e;
        }
    }
}

static snn_status run_round(session *s, int round, int64_t times[FINALISTS][ROUNDS]) {
    for (size_t i = 0; i < s->wave.count; i++) {
        const built_entrant *b = &s->wave.members[i];
        TRY(b->plan ? snni_rig_load(&s->rig, b->plan) : FAIL(b->status, "%s", b->error));
        TRY(snni_rig_time(&s->rig, false, INT64_MAX, s->order->deadline, &times[i][round]));
    }
    return SNN_OK;
}

static int64_t least_of(const int64_t *times) {
    int64_t least = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++)
        least = min64(least, times[round]);
    return least;
}

/* A finalist's time over the favourite's, in its worst round but one. */
static double sure_ratio(const int64_t *times, const int64_t *favourite) {
    double worst = 0, second = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double ratio = (double)times[round] / (double)favourite[round];
        second = fmax(second, fmin(worst, ratio));
        worst = fmax(worst, ratio);
    }
    return second;
}

/* One that is cut short counts for nothing. */
static snn_status run_final(session *s, bool *finished) {
    const wave *w = &s->wave;
    double round_ns = 0;
    for (size_t i = 0; i < w->count; i++)
        round_ns += RUNS_IN_A_TRIAL * (double)w->members[i].entrant->result.run_ns;
    *finished = false;
    if (!has_time(s, ROUNDS * round_ns))
        return SNN_OK;
    TRY(open_rig(s));
    snni_wave_build(&s->wave, s->device, &s->problem);
    int64_t times[FINALISTS][ROUNDS] = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        if (!has_time(s, round_ns))
            return SNN_OK;
        TRY(run_round(s, round, times));
    }
    *finished = true;
    /* The favourite's time never rises, or a rival that did not take part would gain by it. */
    const int64_t mark = min64(w->members->entrant->result.run_ns, least_of(times[0]));
    for (size_t i = 0; i < w->count; i++) {
        entrant *e = w->members[i].entrant;
        outcome result = e->result;
        result.run_ns = (int64_t)ceil((double)mark * sure_ratio(times[i], times[0]));
        result.raced = true;
        TRY(store_result(s, e, result));
    }
    return SNN_OK;
}

/* It goes by the store, as a create will: that may also have older results, and those of other processes. */
snn_status snni_run_finals(session *s) {
    bool finished = true;
    for (size_t final = 0; finished && final < s->lineup.count; final++) {
        snni_lineup_recall(s->device, &s->lineup);
        entrant *challenger = snni_lineup_challenger(&s->lineup);
        if (!challenger)
            break;
        pick_finalists(s, challenger);
        TRY(run_final(s, &finished));
        snni_wave_clear(&s->wave);
    }
    return SNN_OK;
}
