/* NVIDIA's drivers, as the shim plays them: they refuse every kernel that holds PTX. */
#include "process/process.h"

static snn_device *open_nvidia(shim_state *shim, cl_uint generation) {
    shim->refusing_nvidia = generation;
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.cache_dir = "";
    snn_device *device;
    OK(snn_device_open("gpu", &options, &device));
    return device;
}

static test_case half_conv(snn_algorithm algorithm, uint32_t variant) {
    test_case c = conv_case(snn_tensor_4d(SNN_F16, 1, 9, 9, 64), snn_tensor_4d(SNN_F16, 1, 1, 64, 128));
    c.params.conv.options.algorithm = algorithm;
    c.params.conv.options.variant = variant;
    return c;
}

static void check_refused(snn_device *device, uint32_t variant, const char *words) {
    const test_case c = half_conv(SNN_ALGORITHM_TENSOR_CORE, variant);
    snn_op *op;
    UNSUPPORTED(c.type->create(device, &c, &op), words);
}

TEST_WITH(ISOLATED | ON_OPENCL | ON_HARDWARE, a_driver_that_refuses_ptx_gets_the_portable_kernels) {
    static log_record log;
    shim_state *shim = use_shim();
    /* The answer to PTX that does not assemble, and elsewhere the sign of a lost device. */
    shim->refusal = -9999;
    snn_device *device = open_nvidia(shim, 9);
    snn_queue *queue;
    OK(snn_queue_create(device, NULL, &queue));
    record_log(&log);
    layer l = make_layer_on(device, queue, half_conv(SNN_ALGORITHM_AUTO, 0));
    CHECK(l.t.info.algorithm != SNN_ALGORITHM_TENSOR_CORE);
    HOLDS(log.last[SNN_LOG_WARNING], "refused|portable form");
    OK(run_layer(&l));
    check_layer(&l);

    /* Two tries at each kind of kernel are enough. A create may have only one candidate of a kind. */
    check_refused(device, 0, "the driver refuse|mma");
    check_refused(device, 0, "the driver refuses|mma");
    const int builds = shim->builds;
    CHECK(builds <= 30);
    check_refused(device, 0, "the driver refuses|mma");
    assert_int_equal(shim->builds, builds);
    close_layer(&l);
    check_all_released(shim);
}

/* On these devices the first variant takes all 48 KiB, to which a driver may add 4 bytes. */
TEST_WITH(ISOLATED | ON_OPENCL | ON_HARDWARE, a_refused_large_tile_does_not_count_against_small_ones) {
    shim_state *shim = use_shim();
    snn_device *device = open_nvidia(shim, 8);
    check_refused(device, 1, "refused a kernel with mma|product_tensor.cl");
    check_refused(device, 1, "refused a kernel with mma|product_tensor.cl");
    check_refused(device, 1, "refuses large kernels with mma");
    check_refused(device, 2, "refused a kernel with mma|product_tensor.cl");
    snn_device_release(device);
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL | ON_HARDWARE, an_older_gpu_is_told_what_tensor_cores_need) {
    shim_state *shim = use_shim();
    snn_device *device = open_nvidia(shim, 7);
    check_refused(device, 0, "tensor_core|compute capability 8.0");
    assert_int_equal(shim->builds, 0);
    snn_device_release(device);
}
