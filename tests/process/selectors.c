/* Listing and selecting devices, on machines that the shim makes up and on machines with no OpenCL. */
#include <dlfcn.h>

#include "process/process.h"

static const pretended_device machine[] = {
    {"Acme Accelerator", CL_DEVICE_TYPE_ACCELERATOR, CL_FALSE},
    {"  Acme Processor ", CL_DEVICE_TYPE_CPU, CL_TRUE},
    {"Acme Integrated", CL_DEVICE_TYPE_GPU, CL_TRUE},
    {"Acme Discrete", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT, CL_FALSE},
    {"Other Discrete", CL_DEVICE_TYPE_GPU, CL_FALSE},
};

static void pretend(cl_uint first_devices) {
    unsetenv("SNN_DEVICE");
    shim_state *shim = use_shim();
    shim->devices = machine;
    shim->device_count = first_devices;
}

static void check_selects(const char *selector, const char *expected) {
    set_context("selector %s\n", selector ? selector : "NULL");
    snn_device *device;
    OK(snn_device_open(selector, NULL, &device));
    assert_string_equal(info_of(device).selector, expected);
    snn_device_release(device);
}

static void check_refused(const char *selector, snn_status status, const char *words) {
    snn_device *device = (snn_device *)&status;
    FAILS(snn_device_open(selector, NULL, &device), status, words);
    CHECK(device == NULL);
}

TEST_WITH(ISOLATED | ON_OPENCL, the_list_ends_with_host_and_has_one_default) {
    static const char *const selectors[] = {"opencl:0", "opencl:1", "opencl:2", "opencl:3", "opencl:4", "host"};
    static const snn_device_kind kinds[] = {SNN_DEVICE_ACCELERATOR, SNN_DEVICE_CPU, SNN_DEVICE_GPU,
                                            SNN_DEVICE_GPU,         SNN_DEVICE_GPU, SNN_DEVICE_CPU};
    pretend(COUNT_OF(machine));
    size_t count;
    OK(snn_device_count(&count));
    assert_int_equal(count, COUNT_OF(selectors));
    snn_device_info info = SNN_DEVICE_INFO_INIT;
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        OK(snn_device_describe(i, &info));
        assert_string_equal(info.selector, selectors[i]);
        CHECK(info.kind == kinds[i] && info.is_default == (i == 3) && info.compute_units && info.max_buffer_size);
        check_selects(info.selector, selectors[i]);
    }
    OK(snn_device_describe(1, &info));
    assert_string_equal(info.name, "Acme Processor");
    INVALID(snn_device_describe(count, &info), "index is 6");
    INVALID(snn_device_count(NULL), "count");
}

TEST_WITH(ISOLATED | ON_OPENCL, each_selector_takes_its_device) {
    static const char *const pairs[][2] = {
        {NULL, "opencl:3"},  {"", "opencl:3"},         {"auto", "opencl:3"},       {"GPU", "opencl:3"},
        {"cpu", "opencl:1"}, {"acme", "opencl:0"},     {"INTEGRATED", "opencl:2"}, {"other disc", "opencl:4"},
        {"Host", "host"},    {"OpenCL:2", "opencl:2"},
    };
    pretend(COUNT_OF(machine));
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        check_selects(pairs[i][0], pairs[i][1]);
}

TEST_WITH(ISOLATED | ON_OPENCL, only_auto_falls_back) {
    pretend(2);
    check_selects("auto", "host");
    check_refused("gpu", SNN_ERROR_NO_DEVICE, "\"gpu\"|opencl:1 (Acme Processor)|host");
    check_refused("opencl:2", SNN_ERROR_NO_DEVICE, "\"opencl:2\"");
    check_refused("opencl:18446744073709551616", SNN_ERROR_NO_DEVICE, "no device matches");
    check_refused("Discrete", SNN_ERROR_NO_DEVICE, "\"Discrete\"");
    check_refused("opencl:", SNN_ERROR_INVALID, "number");
    check_refused("opencl:-1", SNN_ERROR_INVALID, "number");
    check_refused("opencl:0x", SNN_ERROR_INVALID, "number");
}

TEST_WITH(ISOLATED | ON_OPENCL, the_environment_replaces_auto_alone) {
    pretend(COUNT_OF(machine));
    setenv("SNN_DEVICE", "cpu", 1);
    check_selects(NULL, "opencl:1");
    check_selects("auto", "opencl:1");
    check_selects("gpu", "opencl:3");
    setenv("SNN_DEVICE", "absent", 1);
    check_refused("auto", SNN_ERROR_NO_DEVICE, "SNN_DEVICE|\"absent\"");
    check_selects("host", "host");
    setenv("SNN_DEVICE", "", 1);
    check_selects("auto", "opencl:3");
    setenv("SNN_DEVICE", "auto", 1);
    check_selects("auto", "opencl:3");
}

/* `auto` takes host, the device works, and `gpu` says why there is none. Gives the warning, of which there is one at
 * most. Where nothing is broken it depends on the machine's GPUs, which the doctor's tests make up. */
static const char *fall_to_host(const char *why) {
    static log_record log;
    unsetenv("SNN_DEVICE");
    record_log(&log);
    check_selects("auto", "host");
    check_refused("gpu", SNN_ERROR_NO_DEVICE, why);
    snn_device *device;
    snn_queue *queue;
    OK(snn_device_open(NULL, NULL, &device));
    CHECK(log.counts[SNN_LOG_WARNING] <= 1);
    OK(snn_queue_create(device, NULL, &queue));
    layer l = make_layer_on(device, queue, standard_conv(SNN_ALGORITHM_AUTO));
    OK(run_layer(&l));
    check_layer(&l);
    close_layer(&l);
    return log.last[SNN_LOG_WARNING];
}

TEST_WITH(ISOLATED | ON_HOST, no_opencl_library) {
    setenv("SNN_OPENCL_LIBRARY", "libabsent.so.1", 1);
    HOLDS(fall_to_host("libabsent.so.1"), "using host|libabsent.so.1");
    check_refused("opencl:0", SNN_ERROR_NO_DEVICE, "cannot be loaded|libabsent.so.1");
    size_t count;
    OK(snn_device_count(&count));
    assert_int_equal(count, 1);
}

TEST_WITH(ISOLATED | ON_HOST, a_library_that_is_not_opencl) {
    setenv("SNN_OPENCL_LIBRARY", "libm.so.6", 1);
    HOLDS(fall_to_host("libm.so.6 has no"), "libm.so.6 has no clGetPlatformIDs");
}

TEST_WITH(ISOLATED | ON_HOST, no_driver) {
    unsetenv("OCL_ICD_FILENAMES");
    setenv("OCL_ICD_VENDORS", scratch_folder(), 1);
    fall_to_host("no OpenCL driver is registered|mend: ");
}

TEST_WITH(ISOLATED | ON_OPENCL, a_driver_with_no_device) {
    pretend(0);
    fall_to_host("lists no device");
}

TEST_WITH(ISOLATED | ON_OPENCL, neither_an_accelerator_nor_a_cpu_is_taken_automatically) {
    pretend(2);
    fall_to_host("Acme Accelerator|Acme Processor");
}

TEST_WITH(ISOLATED | ON_HOST, host_does_not_load_opencl) {
    setenv("SNN_OPENCL_LIBRARY", build_path("lib/libsnn-test-shim.so"), 1);
    check_on_new_device(NULL, standard_activation());
    CHECK(!dlopen(build_path("lib/libsnn-test-shim.so"), RTLD_NOW | RTLD_NOLOAD));
    size_t count;
    OK(snn_device_count(&count));
    CHECK(dlopen(build_path("lib/libsnn-test-shim.so"), RTLD_NOW | RTLD_NOLOAD));
}

static uint32_t threads_of_host(const char *setting, uint32_t option) {
    setenv("SNN_HOST_THREADS", setting, 1);
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.host_threads = option;
    snn_device *device;
    OK(snn_device_open("host", &options, &device));
    const uint32_t threads = info_of(device).compute_units;
    snn_device_release(device);
    return threads;
}

TEST_WITH(ISOLATED | ON_HOST, the_environment_sets_the_threads_of_host) {
    assert_int_equal(threads_of_host("37", 0), 37);
    assert_int_equal(threads_of_host("37", 5), 5);
    assert_int_equal(threads_of_host("0", 0), threads_of_host("", 0));
    static const char *const wrong[] = {"two", "-1", "2.5", "4,2", "1025", "18446744073709551617"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        setenv("SNN_HOST_THREADS", wrong[i], 1);
        check_refused("host", SNN_ERROR_INVALID, "SNN_HOST_THREADS|from 1 to 1024");
    }
}
