/* The two versions of the Winograd kernel, and when each is chosen. */
#include <math.h>

#include "fpga/fixture.h"
#include "harness/compare.h"

typedef struct opened {
    snn_device *device;
    snn_queue *queue;
} opened;

static opened open_card(const char *name) {
    opened card;
    setenv("SNN_TUNING_DIR", scratch_folder(), 1);
    OK(open_image(built_image(name), &card.device));
    OK(snn_queue_create(card.device, NULL, &card.queue));
    return card;
}

static void close_card(opened card) {
    snn_queue_release(card.queue);
    snn_device_release(card.device);
}

/* Its estimate is lowest with Winograd. */
static test_case layer(uint64_t flags) {
    test_case c = conv_case(F32(1, 20, 20, 32), F32(3, 3, 32, 64));
    c.params.conv.padding = SNN_PADDING_SAME_UPPER;
    c.params.conv.options.flags = flags;
    return c;
}

static test_case with_infinity(test_case c) {
    plant(&c, SNN_ARG_INPUT, (5 * 20 + 6) * 32, INFINITY);
    return c;
}

/* Checks the output, and gives what the plan says of itself. */
static snn_op_info check_on(opened card, test_case c, snn_algorithm algorithm) {
    trial t = begin_trial_on(card.device, card.queue, &c);
    CHECK(check_plan(&t, algorithm, 0));
    end_trial(&t);
    return t.info;
}

static bool takes_winograd(opened card, test_case c) {
    return check_on(card, c, SNN_ALGORITHM_AUTO).algorithm == SNN_ALGORITHM_WINOGRAD_2X2;
}

/* The caller frees it. */
static double *output_of(const char *name, test_case c, snn_algorithm algorithm, bool *right) {
    const opened card = open_card(name);
    trial t = begin_trial_on(card.device, card.queue, &c);
    snn_op *op = plan_trial(&t, algorithm, 0);
    double *output = run_trial(&t, op);
    const snn_tensor tensor = tensor_of(&c, SNN_ARG_OUTPUT);
    *right = !find_fault(&tensor, output, &t.right[SNN_ARG_OUTPUT], bound_of(&c, algorithm));
    snn_op_release(op);
    end_trial(&t);
    close_card(card);
    return output;
}

TEST(version_2_is_chosen) {
    const opened card = open_card("zynq");
    CHECK(takes_winograd(card, with_infinity(layer(0))));
    close_card(card);
}

TEST(version_1_runs_only_when_forced) {
    const opened card = open_card("version1");
    CHECK(!takes_winograd(card, with_infinity(layer(0))));
    check_on(card, layer(0), SNN_ALGORITHM_WINOGRAD_2X2);
    close_card(card);
    bool right;
    free(output_of("version1", with_infinity(layer(0)), SNN_ALGORITHM_WINOGRAD_2X2, &right));
    CHECK(!right);
}

TEST(version_1_is_chosen_if_there_is_no_conv_kernel) {
    const opened card = open_card("version1-winograd-only");
    CHECK(takes_winograd(card, layer(0)));
    close_card(card);
}

/* A direct step would round otherwise. So none is caused by a large value short of 2^49, or by the NaN that shares
 * words with the tensors. */
TEST(ordinary_values_get_the_bits_of_version_1) {
    test_case c = layer(0);
    plant(&c, SNN_ARG_INPUT, 0, 0x1.fffffep48);
    c.operands[SNN_ARG_INPUT].skew = c.operands[SNN_ARG_FILTER].skew = 4;
    c.params.conv.input.alignment = c.params.conv.filter.alignment = 4;
    bool right[2];
    double *first = output_of("version1", c, SNN_ALGORITHM_WINOGRAD_2X2, &right[0]);
    double *second = output_of("zynq", c, SNN_ALGORITHM_WINOGRAD_2X2, &right[1]);
    CHECK(right[0] && right[1]);
    assert_memory_equal(first, second, 20 * 20 * 64 * sizeof *first);
    free(first);
    free(second);
}

/* Counts Winograd's measurements, and keeps its problem's name. */
typedef struct progress {
    int measured;
    char problem[512];
} progress;

static int on_progress(const snn_tuning_progress *news, void *data) {
    progress *p = data;
    p->measured += news->candidate.algorithm == SNN_ALGORITHM_WINOGRAD_2X2;
    snprintf(p->problem, sizeof p->problem, "%s", news->problem);
    return 0;
}

/* Tunes the layer, and then stores that Winograd is by far the fastest. Gives how often the tuner measured it. */
static int tune_in_favour_of_winograd(const char *name) {
    const opened card = open_card(name);
    progress p = {0};
    const char *path;
    OK(snn_tuning_set_callback(card.device, on_progress, &p));
    CHECK(check_on(card, with_infinity(layer(SNN_OP_TUNE)), SNN_ALGORITHM_AUTO).tuning == SNN_TUNING_COMPLETE);
    OK(snn_tuning_check_file(card.device, &path));
    FILE *results = fopen(path, "a");
    CHECK(results);
    for (int packed = 0; packed < 2; packed++)
        fprintf(results, "%s | winograd_2x2 | filter in %s | run 1 ns, pack 0 ns\n", p.problem,
                packed ? "panels" : "place");
    CHECK(fclose(results) == 0);
    close_card(card);
    return p.measured;
}

TEST(the_tuner_and_its_results_take_version_2) {
    CHECK(tune_in_favour_of_winograd("zynq") > 0);
    const opened card = open_card("zynq");
    const snn_op_info info = check_on(card, with_infinity(layer(0)), SNN_ALGORITHM_AUTO);
    CHECK(info.algorithm == SNN_ALGORITHM_WINOGRAD_2X2 && info.seconds == 1e-9);
    close_card(card);
}

TEST(the_tuner_and_its_results_take_version_1_only_when_forced) {
    assert_int_equal(tune_in_favour_of_winograd("version1"), 0);
    const opened card = open_card("version1");
    CHECK(!takes_winograd(card, with_infinity(layer(0))));
    CHECK(!takes_winograd(card, with_infinity(layer(SNN_OP_TUNE))));
    CHECK(check_on(card, layer(0), SNN_ALGORITHM_WINOGRAD_2X2).seconds == 1e-9);
    close_card(card);
}
