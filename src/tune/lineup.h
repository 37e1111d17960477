/* A problem's candidates with their stored results, and the choice among them. */
#ifndef SNN_TUNE_LINEUP_H
#define SNN_TUNE_LINEUP_H

#include "store/key.h"
#include "store/store.h"

typedef struct entrant {
    listed_plan offer;
    outcome result;
    bool outdated; /* it raced, but before the favourite's last trial */
} entrant;

typedef struct lineup {
    const problem *problem;
    problem_key key;   /* empty unless the problem is tunable */
    entrant *entrants; /* those that meet its request, from the lowest estimate up */
    size_t count;
} lineup;

/* With `stored` false, every entrant is untried. Close the lineup even after a failure. */
snn_status snni_lineup_open(snn_device *device, const problem *p, bool stored, lineup *all);
void snni_lineup_close(lineup *all);

/* Gives each entrant its stored result. */
void snni_lineup_recall(snn_device *device, lineup *all);

/* The entrant that the estimates choose, and the one to use. Each is of one algorithm or of any (SNN_ALGORITHM_AUTO),
 * and NULL if all are wrong. */
entrant *snni_lineup_favourite(const lineup *all, snn_algorithm among);
entrant *snni_lineup_choose(const lineup *all, snn_algorithm among);

static inline bool snni_has_raced(const entrant *e) {
    return e->result.raced && !e->outdated;
}

/* An entrant that must race with the favourite before the choice is sure, or NULL. */
entrant *snni_lineup_challenger(const lineup *all);

/* Whether the entrant is untried, and worth trying. */
bool snni_lineup_wants(const lineup *all, const entrant *e);

/* The time that an entrant's estimate stands for, or 0 if nothing has been timed. */
double snni_lineup_expected_ns(const lineup *all, const entrant *e);

/* What the lineup's problem pays for a run of an entrant that has a time. */
int64_t snni_lineup_cost_ns(const lineup *all, const entrant *e);

/* An entrant, as the user sees it. */
snn_candidate snni_lineup_describe(const lineup *all, const entrant *e);

/* Results that a create has just measured count, even if it ignores the earlier ones. */
static inline bool snni_uses_results(const plan_request *request) {
    return request->tune || !request->ignore_stored;
}

/* What measurement has had to say in a plan. */
typedef struct plan_basis {
    snn_tuning_state state;
    int64_t run_ns, untuned_run_ns;
} plan_basis;

/* Plans a problem as its stored results advise, and else as the backend would. It may narrow the problem's request. */
snn_status snni_plan_tuned(snn_device *device, problem *p, plan **result, plan_basis *basis);

#endif
