/* A problem's candidates with their stored results, and the choice among them. */
#ifndef SNN_TUNE_CHOICE_H
#define SNN_TUNE_CHOICE_H

#include "store/key.h"
#include "store/store.h"

typedef struct tuning_candidate {
    listed_plan plan;
    tuning_result result;
    bool tried; /* by the tuning that owns the list */
} tuning_candidate;

typedef struct candidate_list {
    const problem *problem;
    problem_key key;               /* empty unless the problem is tunable */
    tuning_candidate *first, *end; /* those that meet its request, from the lowest estimate up */
} candidate_list;

/* With `stored` false, every candidate is untried. Free `first` even after a failure. */
snn_status snni_list_candidates(snn_device *device, const problem *p, bool stored, candidate_list *all);

/* What is stored for one of the list's candidates. */
tuning_result snni_stored_result(tuning_store *store, const candidate_list *all, const listed_plan *listed);

/* The candidate that the estimates choose, and the one to use. Each is of one algorithm or of any
 * (SNN_ALGORITHM_AUTO), and NULL if all are wrong. */
tuning_candidate *snni_estimated_best(const candidate_list *all, snn_algorithm among);
tuning_candidate *snni_measured_best(const candidate_list *all, snn_algorithm among);

/* What the problem pays for a run of a candidate that has a time. */
static inline int64_t snni_cost_ns(const candidate_list *all, const tuning_candidate *c) {
    return c->result.run_ns + (all->problem->request.constant_filter ? 0 : c->result.pack_ns);
}

/* The highest estimate at which a candidate may still be the fastest. */
double snni_estimate_limit(const candidate_list *all);

snn_candidate snni_describe_candidate(const candidate_list *all, const tuning_candidate *c);

/* Results that a create has just measured count, even if it ignores the earlier ones. */
static inline bool snni_uses_results(const plan_request *request) {
    return request->tune || !request->ignore_stored;
}

/* How far a plan rests on measurement. */
typedef struct plan_basis {
    snn_tuning_state state;
    int64_t run_ns, untuned_run_ns;
} plan_basis;

/* Plans a problem as its stored results advise, and else as the backend would. It may narrow the problem's request. */
snn_status snni_plan_tuned(snn_device *device, problem *p, plan **result, plan_basis *basis);

#endif
