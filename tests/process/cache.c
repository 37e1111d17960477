/* The disk cache of compiled kernels. The shim tells a hit from a compilation. */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/process.h"

static char first_match[PATH_MAX];

static size_t count_files(const char *pattern) {
    glob_t found;
    if (glob(in_scratch(pattern), 0, NULL, &found) != 0)
        return 0;
    const size_t count = found.gl_pathc;
    snprintf(first_match, sizeof first_match, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

/* Checks a case of one kernel on a new device, and gives whether that had to be compiled. */
static bool case_compiles(const shim_state *shim, const char *folder, test_case c) {
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.cache_dir = folder;
    const int before = shim->compilations;
    check_on_new_device(&options, c);
    check_all_released(shim);
    return shim->compilations > before;
}

static bool compiles(const shim_state *shim, const char *folder) {
    return case_compiles(shim, folder, standard_activation());
}

TEST_WITH(ISOLATED | ON_OPENCL, the_key_has_the_options_and_the_driver_but_not_the_sizes) {
    shim_state *shim = use_shim();
    CHECK(compiles(shim, scratch_folder()));
    CHECK(!compiles(shim, scratch_folder()));
    test_case c = standard_activation();
    c.params.activation.input.sizes[0] *= 4;
    CHECK(!case_compiles(shim, scratch_folder(), c));
    c.params.activation.activation.kind = SNN_ACTIVATION_TANH;
    CHECK(case_compiles(shim, scratch_folder(), c));
    shim->driver_version = "a later one";
    CHECK(compiles(shim, scratch_folder()));
    assert_int_equal(count_files("*"), 3);
}

TEST_WITH(ISOLATED | ON_OPENCL, the_folder_comes_from_the_option_then_the_environment) {
    const shim_state *shim = use_shim();
    setenv("HOME", in_scratch("home"), 1);
    setenv("XDG_CACHE_HOME", in_scratch("xdg"), 1);
    setenv("SNN_CACHE_DIR", in_scratch("variable"), 1);
    CHECK(compiles(shim, "") && compiles(shim, "") && count_files("*/*.bin") == 0);
    CHECK(compiles(shim, in_scratch("the/option")) && count_files("the/option/*.bin") == 1);
    CHECK(compiles(shim, NULL) && count_files("variable/*.bin") == 1);
    unsetenv("SNN_CACHE_DIR");
    CHECK(compiles(shim, NULL) && count_files("xdg/snn/*.bin") == 1);
    unsetenv("XDG_CACHE_HOME");
    CHECK(compiles(shim, NULL) && count_files("home/.cache/snn/*.bin") == 1);
    unsetenv("HOME");
    CHECK(compiles(shim, NULL));
}

static void flip_byte(const char *path, off_t at) {
    const int file = open(path, O_RDWR);
    unsigned char byte;
    CHECK(pread(file, &byte, 1, at) == 1);
    byte ^= 1;
    CHECK(pwrite(file, &byte, 1, at) == 1 && close(file) == 0);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_torn_or_corrupt_entry_is_replaced) {
    const shim_state *shim = use_shim();
    CHECK(compiles(shim, scratch_folder()) && count_files("*") == 1);
    for (int damage = 0; damage < 7; damage++) {
        struct stat facts;
        const int reader = open(first_match, O_RDONLY);
        CHECK(fstat(reader, &facts) == 0);
        const off_t places[] = {0, facts.st_size / 2, facts.st_size - 1, facts.st_size + 1};
        if (damage < 4)
            CHECK(truncate(first_match, places[damage]) == 0);
        else
            flip_byte(first_match, places[damage - 4]);
        /* The one program that is made is the source's: the driver never sees the damaged binary. */
        const int programs = shim->created[PROGRAMS];
        CHECK(compiles(shim, scratch_folder()) && shim->created[PROGRAMS] == programs + 1);
        CHECK(!compiles(shim, scratch_folder()) && count_files("*") == 1);
        /* A new file has taken its name, so whoever had it open saw no write. */
        CHECK(fstat(reader, &facts) == 0 && facts.st_nlink == 0 && close(reader) == 0);
    }
}

TEST_WITH(ISOLATED | ON_OPENCL, a_sound_entry_under_another_s_name_is_not_taken) {
    const shim_state *shim = use_shim();
    test_case other = standard_activation();
    other.params.activation.activation.kind = SNN_ACTIVATION_TANH;
    CHECK(case_compiles(shim, in_scratch("other"), other) && count_files("other/*") == 1);
    char others[PATH_MAX];
    memcpy(others, first_match, sizeof others);
    CHECK(compiles(shim, scratch_folder()) && count_files("*.bin") == 1);
    CHECK(rename(others, first_match) == 0);
    CHECK(compiles(shim, scratch_folder()));
}

TEST_WITH(ISOLATED | ON_OPENCL, an_entry_that_the_driver_refuses_is_rebuilt) {
    shim_state *shim = use_shim();
    CHECK(compiles(shim, scratch_folder()));
    for (int i = 0; i < 2; i++) {
        shim->faulty_call = i ? "clBuildProgram" : "clCreateProgramWithBinary";
        shim->fault = CL_INVALID_BINARY;
        CHECK(compiles(shim, scratch_folder()) && !shim->fault);
    }
}

TEST_WITH(ISOLATED | ON_OPENCL, a_folder_that_cannot_be_written_is_still_read) {
    const shim_state *shim = use_shim();
    CHECK(compiles(shim, scratch_folder()) && count_files("*") == 1);
    heed_permissions();
    CHECK(chmod(scratch_folder(), 0555) == 0 && mkdir(in_scratch("probe"), 0755) != 0);

    static log_record log;
    record_log(&log);
    CHECK(!compiles(shim, scratch_folder()));
    CHECK(compiles(shim, in_scratch("inside")));
    HOLDS(log.last[SNN_LOG_INFO], "cannot be cached|inside");
    CHECK(compiles(shim, first_match)); /* a file, where a folder should be */
    CHECK(count_files("*") == 1 && log.counts[SNN_LOG_WARNING] == 0 && chmod(scratch_folder(), 0700) == 0);
}

/* The entry keeps vanishing, so each process both reads it and replaces it while the others do. */
static void race(void *shim) {
    static log_record log;
    record_log(&log);
    for (int round = 0; round < 4; round++) {
        const int before = log.counts[SNN_LOG_INFO];
        const bool compiled = compiles(shim, scratch_folder());
        /* Any other message would be of a damaged entry, or a failed write. */
        CHECK(log.counts[SNN_LOG_INFO] == before + compiled);
        if (round == 1 && count_files("*.bin"))
            unlink(first_match);
    }
}

static void fill_driver_cache(void *shim) {
    CHECK(compiles(shim, ""));
}

TEST_WITH(ISOLATED | ON_OPENCL, racing_writers_leave_one_sound_entry) {
    shim_state *shim = use_shim();
    CHECK(count_files("*") == 0);
    join_child(start_child(fill_driver_cache, shim));
    pid_t children[4];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = start_child(race, shim);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        join_child(children[i]);
    CHECK(!compiles(shim, scratch_folder()) && count_files("*") == 1);
}
