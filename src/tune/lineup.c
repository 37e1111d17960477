#include "tune/lineup.h"

#include <stdlib.h>
#include <string.h>

#include "backends/setback.h"
#include "base/error.h"

/* A candidate is worth a trial if its estimate is within this factor of the lowest. Each algorithm's best guess is also
 * tried if its run should be this short, so that the algorithms can be listed with their times. */
#define ESTIMATE_SPREAD 8.0
#define SHORT_RUN_NS 1e8

snn_status snni_lineup_open(snn_device *device, const problem *p, bool stored, lineup *all) {
    *all = (lineup){.problem = p};
    if (snni_is_tunable(p))
        snni_problem_key(p, &all->key);
    listed_plan *offers;
    size_t count;
    TRY(device->backend->plan_list(device, p, &offers, &count));
    all->entrants = calloc(count, sizeof *all->entrants);
    for (; all->entrants && all->count < count; all->count++)
        all->entrants[all->count].offer = offers[all->count];
    free(offers);
    if (!all->entrants)
        return NO_HOST_MEMORY();
    if (stored && *all->key.text)
        snni_lineup_recall(device, all);
    return SNN_OK;
}

void snni_lineup_recall(snn_device *device, lineup *all) {
    tuning_store *store = device->tuning;
    const char *key = all->key.text;
    for (entrant *e = all->entrants; e < all->entrants + all->count; e++)
        e->result = snni_store_find(store, key, &e->offer);
    const entrant *first = snni_lineup_favourite(all, SNN_ALGORITHM_AUTO);
    const size_t trial = first ? snni_store_place(store, key, &first->offer, false) : 0;
    for (entrant *e = all->entrants; e < all->entrants + all->count; e++)
        e->outdated = e->result.raced && snni_store_place(store, key, &e->offer, true) < trial;
}

void snni_lineup_close(lineup *all) {
    free(all->entrants);
}

static bool is_among(const entrant *e, snn_algorithm among) {
    return among == SNN_ALGORITHM_AUTO || among == e->offer.algorithm;
}

/* One that failed is a last resort, since it may have been the driver's bad day. */
entrant *snni_lineup_favourite(const lineup *all, snn_algorithm among) {
    entrant *failed = NULL;
    for (entrant *e = all->entrants; e < all->entrants + all->count; e++) {
        if (!is_among(e, among) || e->result.verdict == SNN_VERDICT_WRONG)
            continue;
        if (e->result.verdict != SNN_VERDICT_FAILED)
            return e;
        failed = failed ? failed : e;
    }
    return failed;
}

int64_t snni_lineup_cost_ns(const lineup *all, const entrant *e) {
    return e->result.run_ns + (all->problem->request.constant_filter ? 0 : e->result.pack_ns);
}

/* Another replaces the favourite only if both have times. So results that are incomplete, or come from a tuning under
 * narrower options or from a release with fewer candidates, never make a plan slower. */
entrant *snni_lineup_choose(const lineup *all, snn_algorithm among) {
    entrant *first = snni_lineup_favourite(all, among), *best = first;
    if (!first || first->result.verdict != SNN_VERDICT_RIGHT)
        return first;
    for (entrant *e = first; e < all->entrants + all->count; e++) {
        /* A convolution's filter is often made a constant with no promise, so the plan must gain either way. */
        const bool safe = all->problem->kind != PROBLEM_CONV || e->result.run_ns <= first->result.run_ns;
        if (is_among(e, among) && e->result.verdict == SNN_VERDICT_RIGHT && safe &&
            snni_lineup_cost_ns(all, e) < snni_lineup_cost_ns(all, best))
            best = e;
    }
    return best;
}

/* A race says nothing against a time that the favourite got later, whichever of the two now seems faster. */
entrant *snni_lineup_challenger(const lineup *all) {
    const entrant *first = snni_lineup_favourite(all, SNN_ALGORITHM_AUTO);
    if (!first || first->result.verdict != SNN_VERDICT_RIGHT)
        return NULL;
    entrant *best = snni_lineup_choose(all, SNN_ALGORITHM_AUTO);
    if (best != first && !snni_has_raced(best))
        return best;
    for (entrant *e = all->entrants; e < all->entrants + all->count; e++)
        if (e != first && e->result.verdict == SNN_VERDICT_RIGHT && e->outdated)
            return e;
    return NULL;
}

double snni_lineup_expected_ns(const lineup *all, const entrant *e) {
    const entrant *first = snni_lineup_favourite(all, SNN_ALGORITHM_AUTO);
    return first ? (double)first->result.run_ns * (first->offer.cost > 0 ? e->offer.cost / first->offer.cost : 1) : 0;
}

static bool may_win(const lineup *all, const entrant *e) {
    const entrant *first = snni_lineup_favourite(all, SNN_ALGORITHM_AUTO);
    return first && (first->offer.cost <= 0 || e->offer.cost <= ESTIMATE_SPREAD * first->offer.cost);
}

bool snni_lineup_wants(const lineup *all, const entrant *e) {
    if (e->result.verdict != SNN_VERDICT_UNTRIED)
        return false;
    const double expected = snni_lineup_expected_ns(all, e);
    return may_win(all, e) ||
           (e == snni_lineup_favourite(all, e->offer.algorithm) && expected > 0 && expected < SHORT_RUN_NS);
}

snn_candidate snni_lineup_describe(const lineup *all, const entrant *e) {
    const plan_request *request = &all->problem->request;
    const listed_plan *offer = &e->offer;
    snn_candidate c = {.algorithm = offer->algorithm,
                       .variant = offer->variant,
                       .verdict = e->result.verdict,
                       .workspace_size = request->workspace_taken +
                                         snni_workspace_size(request, offer->scratch_size, offer->packed_filter_size),
                       .seconds = (double)e->result.run_ns / 1e9,
                       .packing_seconds = (double)e->result.pack_ns / 1e9};
    _Static_assert(sizeof c.name == sizeof offer->name, "a name is copied whole");
    memcpy(c.name, offer->name, sizeof c.name);
    return c;
}

static plan_basis basis_of(const lineup *all, const entrant *chosen) {
    if (chosen->result.verdict != SNN_VERDICT_RIGHT)
        return (plan_basis){.state = SNN_TUNING_NONE};
    plan_basis basis = {snni_lineup_challenger(all) ? SNN_TUNING_PARTIAL : SNN_TUNING_COMPLETE, chosen->result.run_ns,
                        snni_lineup_favourite(all, SNN_ALGORITHM_AUTO)->result.run_ns};
    for (const entrant *e = all->entrants; e < all->entrants + all->count; e++)
        if (e->result.verdict == SNN_VERDICT_UNTRIED && may_win(all, e))
            basis.state = SNN_TUNING_PARTIAL;
    return basis;
}

static snn_status plan_choice(snn_device *device, problem *p, lineup *all, plan **result, plan_basis *basis) {
    snn_status status =
        UNSUPPORTED("every plan gave a wrong result when it was tuned on %s; 'snn tune --again' checks them anew",
                    device->info.name);
    setback first = {0};
    for (entrant *e; another_may_do(&first, status) && (e = snni_lineup_choose(all, SNN_ALGORITHM_AUTO));) {
        *basis = basis_of(all, e);
        p->request.algorithm = e->offer.algorithm;
        p->request.variant = e->offer.variant;
        status = device->backend->plan_create(device, p, result);
        e->result.verdict = SNN_VERDICT_WRONG; /* out of the running, in this copy alone */
    }
    return end_search(&first, status);
}

static void warn_if_displaced(snn_device *device, const lineup *all) {
    const entrant *e = all->entrants;
    if (all->count && e->result.verdict == SNN_VERDICT_FAILED && e != snni_lineup_favourite(all, SNN_ALGORITHM_AUTO) &&
        !atomic_exchange(&snni_store_bench(device->tuning)->warned, true))
        snni_log(SNN_LOG_WARNING,
                 "%s (%s) failed when it was tuned, so the next best is used for %s; 'snn tune%s' tries it again",
                 snn_algorithm_name(e->offer.algorithm), e->offer.name, all->key.text,
                 e->result.stopped_device ? " --again" : "");
}

static bool has_results(snn_device *device, const problem *p) {
    if (!snni_is_tunable(p))
        return false;
    problem_key key;
    snni_problem_key(p, &key);
    return snni_store_knows(device->tuning, key.text);
}

snn_status snni_plan_tuned(snn_device *device, problem *p, plan **result, plan_basis *basis) {
    *basis = (plan_basis){.state = SNN_TUNING_NONE};
    if (!snni_uses_results(&p->request) || !has_results(device, p))
        return device->backend->plan_create(device, p, result);
    lineup all;
    snn_status status = snni_lineup_open(device, p, true, &all);
    /* A forced variant is never replaced. */
    if (status == SNN_OK && p->request.variant && all.entrants->result.verdict == SNN_VERDICT_WRONG)
        all.entrants->result.verdict = SNN_VERDICT_UNTRIED;
    if (status == SNN_OK) {
        warn_if_displaced(device, &all);
        status = plan_choice(device, p, &all, result, basis);
    }
    snni_lineup_close(&all);
    return status;
}
