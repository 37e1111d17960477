/* What a stored result's notes decide: which failures are tried again, and which finals are still to be run. */
#include "process/tuned.h"

static tuned_device d;
static log_record messages;
static snn_candidate guess, rival;
static char key[sizeof d.problem];

static snn_op_info plan(uint64_t flags) {
    d.measured = 0;
    return plan_with(&d, standard_conv(SNN_ALGORITHM_AUTO), flags | SNN_OP_CONSTANT_FILTER);
}

static void reopen(void) {
    close_tuned(&d);
    open_tuned(&d, scratch_folder());
}

static void store(const snn_candidate *c, const char *result) {
    write_text(results_path(scratch_folder()), "a", "%s | %s | %s | %s\n", key, snn_algorithm_name(c->algorithm),
               c->name, result);
    reopen();
}

/* Tunes the layer, and then makes every candidate's result the same. */
static void begin(const char *result) {
    open_tuned(&d, scratch_folder());
    CHECK(plan(SNN_OP_TUNE).tuning == SNN_TUNING_COMPLETE && d.measured >= 2);
    static tuned_device first;
    first = d;
    guess = d.seen[0];
    rival = d.seen[1];
    memcpy(key, d.problem, sizeof key);
    for (int i = 0; i < first.measured; i++)
        store(&first.seen[i], result);
}

static bool is(snn_op_info info, const snn_candidate *c) {
    return info.algorithm == c->algorithm && info.variant == c->variant;
}

static bool tuning_tries(const snn_candidate *c) {
    plan(SNN_OP_TUNE);
    bool tried = false;
    for (int i = 0; i < d.measured; i++)
        tried = tried || (d.seen[i].algorithm == c->algorithm && d.seen[i].variant == c->variant);
    return tried;
}

TEST_WITH(ISOLATED | ON_HOST, a_failure_is_named_once_and_tried_again_unless_it_stopped_the_device) {
    begin("run 1000 ns, pack 0 ns");
    store(&guess, "failed");
    record_log(&messages);
    CHECK(!is(plan(0), &guess) && !is(plan(0), &guess) && messages.counts[SNN_LOG_WARNING] == 1);
    HOLDS(messages.last[SNN_LOG_WARNING], "failed when it was tuned|'snn tune' tries");
    CHECK(tuning_tries(&guess) && !tuning_tries(&guess));
    store(&guess, "failed | stopped the device");
    CHECK(!tuning_tries(&guess));
    close_tuned(&d);
}

TEST_WITH(ISOLATED | ON_HOST, a_ban_holds_for_one_release) {
    begin("run 1000 ns, pack 0 ns | snn 0.9.0");
    CHECK(plan(0).seconds == 1e-6);
    char ours[64], *text = read_text(results_path(scratch_folder()));
    snprintf(ours, sizeof ours, "wrong | snn %s", snn_version());
    CHECK(strstr(text, ours + strlen("wrong")));
    free(text);
    store(&guess, ours);
    CHECK(!tuning_tries(&guess));
    store(&guess, "wrong | snn 0.9.0");
    CHECK(is(plan(0), &guess) && tuning_tries(&guess));
    store(&guess, "failed | snn 0.9.0 | stopped the device");
    CHECK(tuning_tries(&guess));
    close_tuned(&d);
}

static void check_final_is_due(void) {
    CHECK(plan(0).tuning == SNN_TUNING_PARTIAL);
    CHECK(plan(SNN_OP_TUNE).tuning == SNN_TUNING_COMPLETE);
    reopen();
    CHECK(plan(0).tuning == SNN_TUNING_COMPLETE);
}

TEST_WITH(ISOLATED | ON_HOST, a_lucky_trial_must_still_race) {
    begin("run 1000000000 ns, pack 0 ns");
    CHECK(plan(0).tuning == SNN_TUNING_COMPLETE);
    store(&rival, "run 1 ns, pack 0 ns");
    check_final_is_due();
    CHECK(plan(0).seconds > 1e-9);
    close_tuned(&d);
}

TEST_WITH(ISOLATED | ON_HOST, a_race_does_not_count_against_a_later_trial_of_the_best_guess) {
    begin("run 1000000000 ns, pack 0 ns");
    /* The rival now seems slower, and then faster. */
    for (int i = 0; i < 2; i++) {
        store(&rival, i ? "run 1 ns, pack 0 ns | raced" : "run 900000000 ns, pack 0 ns | raced");
        CHECK(plan(0).tuning == SNN_TUNING_COMPLETE);
        d.stop_after = 1;
        CHECK(plan(SNN_OP_TUNE | SNN_OP_IGNORE_TUNING).tuning == SNN_TUNING_PARTIAL);
        reopen();
        check_final_is_due();
    }
    close_tuned(&d);
}
