/* The file of tuning results: its format, which is for ever, and what may happen to it. */
#include <limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/gradient.h"
#include "process/tuned.h"

#define CONV_KEY                                                                                                    \
    "convolution: input f32 1x6x6x16, output f32 1x6x6x16, filter f32 3x3, stride 1x1, dilation 1x1, padding 1x1, " \
    "groups 1, math f32"

static tuned_device d;
static log_record messages;

static test_case conv(void) {
    return standard_conv(SNN_ALGORITHM_AUTO);
}

/* The line that names the device under test. */
static const char *device_line(void) {
    static char line[1024];
    char probe[PATH_MAX];
    snprintf(probe, sizeof probe, "%s/probe", scratch_folder());
    char *text = read_text(results_path(probe));
    CHECK(sscanf(text, "snn tuning format 1\n%1023[^\n]", line) == 1);
    free(text);
    return line;
}

/* Puts a sample in place, and gives its text. */
static char *install_sample(const char *source, const char *start, const char *line_end) {
    const char *device = device_line(), *path = results_path(scratch_folder());
    char *sample = read_text(source), *rest = sample;
    write_text(path, "w", "%s", start);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        write_text(path, "a", "%s%s", line == sample ? "" : line_end, strstr(line, "THIS DEVICE") ? device : line);
    free(sample);
    return read_text(path);
}

/* With its first variant forced, an operator has that configuration whatever else a release offers. */
static void check_first_variant(snn_op *op, double nanoseconds) {
    snn_op_info info = SNN_OP_INFO_INIT;
    OK(snn_op_get_info(op, &info));
    if (info.seconds != nanoseconds / 1e9)
        FAIL("%s (%s) has %g s, not %g ns", info.name, info.description, info.seconds, nanoseconds);
    snn_op_release(op);
}

static void check_time(test_case c, uint64_t flags, double nanoseconds) {
    options_field(&c)->algorithm = SNN_ALGORITHM_DIRECT;
    options_field(&c)->variant = 1;
    check_first_variant(create_with(&d, c, flags), nanoseconds);
}

static void check_sample(void) {
    test_case c = conv();
    check_time(c, 0, 1001);
    c.params.conv.options.math = SNN_MATH_TF32;
    check_time(c, 0, 1003);
    check_time(conv_case(F32(1, 3, 3, 2), F32(3, 3, 2, 4)), 0, 1009);

    c = conv_case(snn_tensor_nd(SNN_F16, 4, (int64_t[]){2, 9, 8, 4}, (int64_t[]){576, 64, 8, 1}),
                  snn_tensor_4d(SNN_BF16, 3, 1, 2, 6));
    snn_conv2d_params *p = &c.params.conv;
    p->input.alignment = 2;
    p->output = F32(2, 4, 8, 6);
    p->groups = p->stride[0] = p->dilation[0] = p->pad_end[0] = 2;
    p->pad_begin[0] = 1;
    check_time(c, 0, 1002);

    c = conv_case(snn_tensor_4d(SNN_F64, 1, 5, 5, 2), snn_tensor_4d(SNN_F64, 3, 3, 2, 4));
    check_time(gradient_of(c, SNN_ARG_FILTER), 0, 1004);
    check_time(gradient_of(conv_case(F32(1, 5, 5, 2), F32(3, 3, 2, 4)), SNN_ARG_BIAS), 0, 1007);

    c = matmul_case(snn_tensor_2d(SNN_F32, 3, 5), snn_tensor_2d(SNN_F32, 7, 5));
    c.params.matmul.transpose_b = 1;
    check_time(c, 0, 1005);
    check_time(c, SNN_OP_CONSTANT_FILTER, 1006);

    snn_transpose_params transpose = SNN_TRANSPOSE_PARAMS_INIT;
    transpose.input = snn_tensor_2d(SNN_F32, 3, 5);
    transpose.permutation[0] = 1;
    transpose.permutation[1] = 0;
    snn_op *op;
    OK(snn_transpose_create(d.device, &transpose, &op));
    check_first_variant(op, 1008);
}

TEST_WITH(ISOLATED | ON_HOST, format_1_is_read_however_it_was_saved_and_only_added_to) {
    for (int windows = 0; windows < 2; windows++) {
        char *before = install_sample(SOURCE_DIR "/tests/process/tuning_format_1.txt", windows ? "\xef\xbb\xbf" : "",
                                      windows ? " \r\n" : "\n");
        record_log(&messages);
        open_tuned(&d, scratch_folder());
        check_sample();
        CHECK(plan_with(&d, conv(), SNN_OP_TUNE).tuning == SNN_TUNING_COMPLETE && d.measured > 0);
        for (int i = 0; i < d.measured; i++)
            CHECK(d.seen[i].algorithm != SNN_ALGORITHM_WINOGRAD_2X2 || strcmp(d.seen[i].name, "baseline") != 0);
        close_tuned(&d);
        char *after = read_text(results_path(scratch_folder()));
        CHECK(strncmp(after, before, strlen(before)) == 0 && messages.counts[SNN_LOG_WARNING] == 0);
        CHECK(strncmp(after + strlen(before), "\n" CONV_KEY " | ", strlen(CONV_KEY) + 4) == 0);
        free(before);
        free(after);
    }
}

static void check_choice(test_case c, snn_algorithm algorithm, double nanoseconds) {
    const snn_op_info info = plan_with(&d, c, 0);
    CHECK(info.tuning == SNN_TUNING_COMPLETE && info.algorithm == algorithm && info.seconds == nanoseconds / 1e9);
}

/* The fastest candidates in it are those that every processor has. */
TEST_WITH(ISOLATED | ON_HOST, a_file_of_the_first_release_gives_the_same_choices) {
    free(install_sample(SOURCE_DIR "/tests/process/tuning_release_1.0.0.txt", "", "\n"));
    record_log(&messages);
    open_tuned(&d, scratch_folder());
    test_case c = conv_case(F32(2, 5, 5, 4), F32(1, 1, 4, 4));
    check_choice(c, SNN_ALGORITHM_MATMUL, 323);
    check_choice(gradient_of(c, SNN_ARG_FILTER), SNN_ALGORITHM_MATMUL, 535);
    c.params.conv.options.algorithm = SNN_ALGORITHM_DIRECT;
    check_choice(c, SNN_ALGORITHM_DIRECT, 349);
    CHECK(messages.counts[SNN_LOG_WARNING] == 0);
    close_tuned(&d);
}

/* Plans the layer on a file that has these results for its best guess, and for an algorithm that estimates pass over.
 * Gives whether it took that one. */
static bool takes_rival(const char *of_guess, const char *of_rival, uint64_t flags, uint64_t workspace_limit) {
    test_case c = conv();
    c.params.conv.options.workspace_limit = workspace_limit;
    snn_candidate list[16];
    size_t count, rival = 1;
    open_tuned(&d, "");
    snn_op *op = create_with(&d, conv(), flags);
    OK(snn_op_list_algorithms(op, list, COUNT_OF(list), &count));
    snn_op_release(op);
    close_tuned(&d);
    while (!is_winograd(list[rival].algorithm))
        CHECK(++rival < count);

    const char *device = device_line();
    write_text(results_path(scratch_folder()), "w",
               "snn tuning format 1\n%s\n" CONV_KEY " | %s | %s | %s\n" CONV_KEY " | %s | %s | %s", device,
               snn_algorithm_name(list[0].algorithm), list[0].name, of_guess, snn_algorithm_name(list[rival].algorithm),
               list[rival].name, of_rival);
    open_tuned(&d, scratch_folder());
    const snn_op_info info = plan_with(&d, c, flags);
    close_tuned(&d);
    return info.algorithm == list[rival].algorithm && info.variant == list[rival].variant;
}

TEST_WITH(ISOLATED | ON_HOST, a_rival_is_taken_only_if_it_beat_the_best_guess) {
    const char *guess = "run 100 ns, pack 100 ns";
    CHECK(takes_rival(guess, "run 99 ns, pack 100 ns", 0, 0));
    CHECK(!takes_rival(guess, "run 101 ns, pack 100 ns", 0, 0));
    CHECK(!takes_rival("unknown", "run 1 ns, pack 1 ns", 0, 0));
    CHECK(!takes_rival(guess, "run 1 ns, pack 1 ns", SNN_OP_IGNORE_TUNING, 0));
    CHECK(!takes_rival(guess, "run 1 ns, pack 1 ns", 0, 1));
    /* Packing counts unless the filter is a promised constant, and never pays for a slower run. */
    CHECK(!takes_rival(guess, "run 50 ns, pack 200 ns", 0, 0));
    CHECK(takes_rival(guess, "run 50 ns, pack 200 ns", SNN_OP_CONSTANT_FILTER, 0));
    CHECK(!takes_rival(guess, "run 101 ns, pack 0 ns", 0, 0));
    for (char cut[] = "run 10 ns, pack 10 ns"; *cut;) {
        cut[strlen(cut) - 1] = '\0';
        CHECK(!takes_rival(guess, cut, 0, 0));
    }
}

static void check_refused(const char *text, const char *words) {
    const char *path = results_path(scratch_folder());
    write_text(path, "w", "%s", text);
    record_log(&messages);
    open_tuned(&d, scratch_folder());
    CHECK(plan_with(&d, conv(), 0).tuning == SNN_TUNING_NONE);
    HOLDS(messages.last[SNN_LOG_WARNING], words);
    HOLDS(messages.last[SNN_LOG_WARNING], path);
    CHECK(plan_with(&d, conv(), SNN_OP_TUNE).tuning == SNN_TUNING_COMPLETE && messages.counts[SNN_LOG_WARNING] == 1);
    UNSUPPORTED(snn_tuning_check_file(d.device, NULL), words);
    close_tuned(&d);
    char *after = read_text(path);
    assert_string_equal(after, text);
    free(after);
}

TEST_WITH(ISOLATED | ON_HOST, a_file_that_is_not_ours_is_named_and_left_alone) {
    check_refused("snn tuning format 12\nwho knows\n", "format 12|later release|reads format 1");
    check_refused("snn tuning format 1\ndevice: an abacus\n", "for \"an abacus\"|host");
    check_refused("my notes\n", "does not start with");
    check_refused("\xff\xfes", "UTF-16");
}

static void tune_in(const char *folder, const char *expected) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/host-", scratch_folder(), expected);
    const char *found;
    open_tuned(&d, folder);
    OK(snn_tuning_check_file(d.device, &found));
    CHECK(strncmp(found, path, strlen(path)) == 0 && access(found, R_OK) == 0);
    close_tuned(&d);
}

static void check_no_folder(const char *folder) {
    const char *found;
    open_tuned(&d, folder);
    UNSUPPORTED(snn_tuning_check_file(d.device, &found), "no folder|SNN_TUNING_DIR");
    CHECK(!*found);
    close_tuned(&d);
}

TEST_WITH(ISOLATED | ON_HOST, the_folder_is_the_option_then_the_variables) {
    check_no_folder(NULL); /* the runner keeps every test from the user's results */
    setenv("HOME", in_scratch("home"), 1);
    setenv("XDG_DATA_HOME", in_scratch("xdg"), 1);
    check_no_folder(NULL);
    setenv("SNN_TUNING_DIR", in_scratch("variable"), 1);
    check_no_folder("");
    tune_in(in_scratch("the/option"), "the/option");
    tune_in(NULL, "variable");
    unsetenv("SNN_TUNING_DIR");
    tune_in(NULL, "xdg/snn");
    unsetenv("XDG_DATA_HOME");
    tune_in(NULL, "home/.local/share/snn");
    unsetenv("HOME");
    check_no_folder(NULL);
}

static test_case conv_of_batch(int64_t batch) {
    return conv_case(F32(batch, 6, 6, 16), F32(3, 3, 16, 16));
}

static void check_unwritable(snn_status status, const char *words) {
    char *before = read_text(results_path(scratch_folder()));
    record_log(&messages);
    open_tuned(&d, scratch_folder());
    CHECK(plan_with(&d, conv_of_batch(2), SNN_OP_TUNE).tuning == SNN_TUNING_COMPLETE);
    CHECK(messages.counts[SNN_LOG_WARNING] == 1);
    HOLDS(messages.last[SNN_LOG_WARNING], words);
    FAILS(snn_tuning_check_file(d.device, NULL), status, words);
    for (int batch = 1; batch <= 2; batch++)
        CHECK(plan_with(&d, conv_of_batch(batch), 0).tuning == SNN_TUNING_COMPLETE);
    close_tuned(&d);
    char *after = read_text(results_path(scratch_folder()));
    assert_string_equal(after, before);
    free(before);
    free(after);
}

static void fill_the_disk(void *data) {
    struct stat facts;
    CHECK(stat(data, &facts) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    const rlim_t room = (rlim_t)facts.st_size + 20;
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room}) == 0);
    check_unwritable(SNN_ERROR_FILE, "cannot store|No space");
}

TEST_WITH(ISOLATED | ON_HOST, a_file_that_cannot_be_written_is_still_read) {
    open_tuned(&d, scratch_folder());
    plan_with(&d, conv_of_batch(1), SNN_OP_TUNE);
    close_tuned(&d);
    join_child(start_child(fill_the_disk, (void *)results_path(scratch_folder())));

    heed_permissions();
    CHECK(chmod(results_path(scratch_folder()), 0444) == 0 && chmod(scratch_folder(), 0555) == 0);
    check_unwritable(SNN_ERROR_FILE, "cannot store|Permission denied");
    CHECK(chmod(scratch_folder(), 0700) == 0);
}

static void die_at_the_second(int n) {
    if (n == 2)
        raise(SIGKILL);
}

/* Process 0 dies. The batches of the others overlap. */
static void tune_batches(void *first) {
    open_tuned(&d, scratch_folder());
    d.after_each = first ? NULL : die_at_the_second;
    for (int64_t i = 0; i < 3; i++)
        plan_with(&d, conv_of_batch(1 + (intptr_t)first + i), SNN_OP_TUNE);
    OK(snn_tuning_check_file(d.device, NULL));
    close_tuned(&d);
}

TEST_WITH(ISOLATED | ON_HOST, nothing_is_lost_to_a_kill_or_to_other_processes) {
    enum { CHILDREN = 6 };
    CHECK(scratch_folder());
    pid_t children[CHILDREN];
    for (intptr_t i = 0; i < CHILDREN; i++)
        children[i] = start_child(tune_batches, (void *)i);
    int status;
    CHECK(waitpid(children[0], &status, 0) == children[0] && WIFSIGNALED(status));
    for (int i = 1; i < CHILDREN; i++)
        join_child(children[i]);

    char *text = read_text(results_path(scratch_folder()));
    CHECK(!strstr(text + 1, "snn tuning format"));
    free(text);
    open_tuned(&d, scratch_folder());
    for (int batch = 2; batch <= CHILDREN + 2; batch++)
        CHECK(plan_with(&d, conv_of_batch(batch), 0).tuning == SNN_TUNING_COMPLETE);
    CHECK(plan_with(&d, conv_of_batch(1), 0).tuning == SNN_TUNING_PARTIAL);
    plan_with(&d, conv_of_batch(1), SNN_OP_TUNE);
    const int rest = d.measured;
    plan_with(&d, conv_of_batch(1), SNN_OP_TUNE | SNN_OP_IGNORE_TUNING);
    CHECK(d.measured - rest == rest + 2);
    close_tuned(&d);
}
