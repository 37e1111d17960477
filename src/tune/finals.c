/* A device's speed drifts, and other work disturbs it, so the fastest of many trials may only have been lucky. In a
 * final, each rival is credited with no more than the gain over the favourite that it shows in all rounds but one. */
#include <math.h>

#include "core/error.h"
#include "tune/session.h"

enum { FINALISTS = 6, ROUNDS = 5, MARGIN_PERCENT = 25, MOST_FINALS = 3 };

/* The favourite, and then the fastest of those that are near the best and have not raced. */
static void pick_finalists(session *s, entrant *favourite, const entrant *best) {
    const lineup *all = &s->lineup;
    const int64_t limit = snni_lineup_cost_ns(all, best) * (100 + MARGIN_PERCENT) / 100;
    for (entrant *next = favourite; next && s->wave.count < FINALISTS;) {
        s->wave.members[s->wave.count++].entrant = next;
        *stage_of(s, next) = RACED;
        next = NULL;
        for (entrant *e = all->entrants; e < all->entrants + all->count; e++)
            if (e->result.verdict == SNN_VERDICT_RIGHT && *stage_of(s, e) != RACED &&
                snni_lineup_cost_ns(all, e) < (next ? snni_lineup_cost_ns(all, next) : limit))
                next = e;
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

static int64_t least_of(const int64_t *times, int rounds) {
    int64_t least = INT64_MAX;
    for (int round = 0; round < rounds; round++)
        least = min64(least, times[round]);
    return least;
}

/* A finalist's time over the favourite's, in its worst round but one. */
static double sure_ratio(const int64_t *times, const int64_t *favourite, int rounds) {
    double worst = 0, second = 0;
    for (int round = 0; round < rounds; round++) {
        const double ratio = (double)times[round] / (double)favourite[round];
        second = fmax(second, fmin(worst, ratio));
        worst = fmax(worst, ratio);
    }
    return rounds > 1 ? second : worst;
}

static snn_status run_final(session *s) {
    const wave *w = &s->wave;
    double round_ns = 0;
    for (size_t i = 0; i < w->count; i++)
        round_ns += RUNS_IN_A_TRIAL * (double)w->members[i].entrant->result.run_ns;
    if (w->count < 2 || !has_time(s, round_ns))
        return SNN_OK;
    snni_wave_build(&s->wave, s->device, &s->problem);
    int64_t times[FINALISTS][ROUNDS] = {{0}};
    int rounds = 0;
    while (rounds < ROUNDS && has_time(s, round_ns))
        TRY(run_round(s, rounds++, times));
    /* The favourite's time never rises, or a rival that did not take part would gain by it. */
    const int64_t mark = min64(w->members->entrant->result.run_ns, least_of(times[0], rounds));
    for (size_t i = 0; rounds && i < w->count; i++) {
        entrant *e = w->members[i].entrant;
        const int64_t ns = (int64_t)ceil((double)mark * sure_ratio(times[i], times[0], rounds));
        if (ns != e->result.run_ns)
            TRY(store_result(s, e, (outcome){SNN_VERDICT_RIGHT, ns, e->result.pack_ns}));
    }
    return SNN_OK;
}

snn_status snni_run_finals(session *s) {
    entrant *favourite = snni_lineup_favourite(&s->lineup, SNN_ALGORITHM_AUTO);
    for (int final = 0; favourite && favourite->result.run_ns && final < MOST_FINALS; final++) {
        const entrant *best = snni_lineup_choose(&s->lineup, SNN_ALGORITHM_AUTO);
        if (*stage_of(s, best) == RACED)
            break;
        pick_finalists(s, favourite, best);
        TRY(run_final(s));
        snni_wave_clear(&s->wave);
    }
    return SNN_OK;
}
