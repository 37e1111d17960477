/* Splitting long work among launches. */
#include "process/process.h"

/* Runs and checks a case, and gives its launches. */
static int launches_of(const shim_state *shim, uint64_t limit, test_case c) {
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.launch_limit = limit;
    const int before = shim->launches;
    check_on_new_device(&options, c);
    return shim->launches - before;
}

TEST_WITH(ISOLATED | ON_OPENCL, the_limit_comes_from_the_option_then_the_environment) {
    const shim_state *shim = use_shim();
    /* An element that is read and one that is written count as 32 operations. */
    const test_case c = activation_case(snn_tensor_1d(SNN_F32, 1 << 20), (snn_activation){.kind = SNN_ACTIVATION_RELU});
    assert_int_equal(launches_of(shim, 1 << 25, c), 1);
    assert_int_equal(launches_of(shim, (1 << 25) - 1, c), 2);
    setenv("SNN_LAUNCH_LIMIT", "8388608", 1);
    assert_int_equal(launches_of(shim, 0, c), 4);
    assert_int_equal(launches_of(shim, UINT64_MAX, c), 1);
    snn_device *device;
    setenv("SNN_LAUNCH_LIMIT", "99999999999999999999", 1);
    INVALID(snn_device_open("opencl:0", NULL, &device), "SNN_LAUNCH_LIMIT|number");
}

/* Its arithmetic is two launches' worth, and its kernel is never run. */
static int launches_of_long_work(shim_state *shim, const char *selector) {
    snn_device *device;
    OK(snn_device_open(selector, NULL, &device));
    const int64_t rows = 600 * (int64_t)info_of(device).compute_units;
    snn_matmul_params params = SNN_MATMUL_PARAMS_INIT;
    params.a = snn_tensor_nd(SNN_F32, 2, (int64_t[]){rows, 1024}, (int64_t[]){0, 1});
    params.b = snn_tensor_nd(SNN_F32, 2, (int64_t[]){1024, 512}, (int64_t[]){0, 1});
    params.options.algorithm = SNN_ALGORITHM_DIRECT;
    snn_op *op;
    snn_queue *queue;
    snn_buffer *buffer;
    OK(snn_matmul_create(device, &params, &op));
    OK(snn_queue_create(device, NULL, &queue));
    OK(snn_buffer_create(device, (uint64_t)(rows + 2) * 2048, &buffer));
    const snn_arg args[] = {snn_arg_at(SNN_ARG_A, buffer, 0), snn_arg_at(SNN_ARG_B, buffer, 0),
                            snn_arg_at(SNN_ARG_OUTPUT, buffer, 4096)};
    shim->defect = DOES_NOTHING;
    const int before = shim->launches;
    OK(snn_op_run(op, queue, args, 3, NO_EVENTS));
    snn_buffer_release(buffer);
    snn_queue_release(queue);
    snn_op_release(op);
    snn_device_release(device);
    return shim->launches - before;
}

TEST_WITH(ISOLATED | ON_OPENCL, a_gpu_that_does_not_deny_a_watchdog_gets_short_launches) {
    shim_state *shim = use_shim();
    shim->refusing_nvidia = 7;
    assert_int_equal(launches_of_long_work(shim, "gpu"), 2);
    shim->timeout = HAS_WATCHDOG;
    assert_int_equal(launches_of_long_work(shim, "gpu"), 2);
    shim->timeout = HAS_NO_WATCHDOG;
    assert_int_equal(launches_of_long_work(shim, "gpu"), 1);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_processor_gets_whole_launches) {
    assert_int_equal(launches_of_long_work(use_shim(), "cpu"), 1);
}
