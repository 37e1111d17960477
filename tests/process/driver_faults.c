/* Drivers that fail, and devices with little room. */
#include "harness/gradient.h"
#include "process/process.h"

static void arm(shim_state *shim, const char *call, int calls_to_spare, cl_int fault) {
    shim->faulty_call = call;
    shim->calls_to_spare = calls_to_spare;
    shim->fault = fault;
}

static void check_failed_launches(shim_state *shim, test_case c) {
    layer l = open_layer(NULL, c);
    const int launches = shim->launches;
    OK(run_layer(&l));
    check_layer(&l);
    const int stages = shim->launches - launches;
    CHECK(stages >= 4);
    for (int stage = 0; stage < stages; stage++) {
        arm(shim, "clEnqueueNDRangeKernel", stage, stage % 2 ? CL_OUT_OF_RESOURCES : CL_MEM_OBJECT_ALLOCATION_FAILURE);
        snn_event *event = (snn_event *)&l;
        FAILS(snn_op_run(l.op, l.t.queue, l.args, l.count, NULL, 0, &event), SNN_ERROR_OUT_OF_MEMORY,
              "conv2d|out of memory");
        CHECK(event == NULL);
        OK(run_layer(&l));
        check_layer(&l);
    }
    close_layer(&l);
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_launch_that_lacks_memory_says_so_and_may_be_retried) {
    shim_state *shim = use_shim();
    /* The first variant has a launch for each transform; a processor's fused one has too few. */
    test_case staged = standard_conv(SNN_ALGORITHM_WINOGRAD_2X2);
    staged.params.conv.options.variant = 1;
    check_failed_launches(shim, staged);
    check_failed_launches(shim, stepped_conv(SNN_ALGORITHM_TILED));
}

TEST_WITH(ISOLATED | ON_OPENCL, a_plan_that_fails_at_any_step_leaks_nothing) {
    shim_state *shim = use_shim();
    snn_device *device = open_target(NULL);
    const test_case c = stepped_conv(SNN_ALGORITHM_TILED);
    snn_op *op = NULL;
    int spared = 0;
    for (; !op; spared++) {
        arm(shim, "clCreateKernel", spared, CL_OUT_OF_HOST_MEMORY);
        const snn_status status = c.type->create(device, &c, &op);
        if (!op)
            FAILS(status, SNN_ERROR_OUT_OF_MEMORY, "transposed_conv2d");
    }
    CHECK(spared > 4);
    snn_op_release(op);
    snn_device_release(device);
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_failed_build_names_the_kernel_and_may_be_retried) {
    shim_state *shim = use_shim();
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.cache_dir = "";
    snn_device *device = open_target(&options);
    const test_case c = standard_activation();
    snn_op *op;
    shim->refusing_builds = true;
    FAILS(c.type->create(device, &c, &op), SNN_ERROR_DRIVER, "map.cl|CL_BUILD_PROGRAM_FAILURE");
    shim->refusing_builds = false;
    OK(c.type->create(device, &c, &op));
    snn_op_release(op);
    snn_device_release(device);
    check_all_released(shim);
}

static void check_loss(shim_state *shim, const char *call, cl_int fault) {
    static log_record log;
    layer l = open_layer(NULL, standard_activation());
    snn_event *event;
    OK(snn_op_run(l.op, l.t.queue, l.args, l.count, NULL, 0, &event));
    check_layer(&l);
    record_log(&log);
    arm(shim, call, 0, fault);
    snn_status status = snn_event_wait(event);
    status = status ? status : snn_queue_finish(l.t.queue);
    status = status ? status : run_layer(&l);
    FAILS(status, SNN_ERROR_DEVICE_LOST, call);

    /* The driver now answers as if all were well. */
    snn_buffer *buffer;
    snn_op *op;
    FAILS(run_layer(&l), SNN_ERROR_DEVICE_LOST, "earlier");
    FAILS(snn_queue_finish(l.t.queue), SNN_ERROR_DEVICE_LOST, "earlier");
    FAILS(snn_event_wait(event), SNN_ERROR_DEVICE_LOST, "earlier");
    FAILS(snn_buffer_create(l.t.device, 64, &buffer), SNN_ERROR_DEVICE_LOST, "earlier");
    FAILS(l.t.c.type->create(l.t.device, &l.t.c, &op), SNN_ERROR_DEVICE_LOST, "earlier");
    assert_int_equal(log.counts[SNN_LOG_WARNING], 1);

    snn_event_release(event);
    snn_queue_release(l.t.queue);
    /* Closing a layer finishes its queue, which takes one that works. */
    snn_device *sound = open_target(NULL);
    OK(snn_queue_create(sound, NULL, &l.t.queue));
    snn_device_release(sound);
    close_layer(&l);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_lost_device_is_logged_once_and_stays_lost) {
    shim_state *shim = use_shim();
    check_loss(shim, "clFinish", CL_OUT_OF_RESOURCES);
    check_loss(shim, "clFinish", CL_INVALID_COMMAND_QUEUE);
    check_loss(shim, "clWaitForEvents", -9999); /* NVIDIA's, after a kernel has faulted */
    check_loss(shim, "clEnqueueNDRangeKernel", CL_DEVICE_NOT_AVAILABLE);
    check_on_new_device(NULL, standard_activation());
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL, the_largest_buffer_is_honoured) {
    shim_state *shim = use_shim();
    /* Room for each tensor and its guard bytes, but not for a filter that Winograd has transformed. */
    shim->largest_buffer = 24576;
    snn_buffer *buffer;
    FAILS(snn_buffer_create(test_device(), 24577, &buffer), SNN_ERROR_OUT_OF_MEMORY, "largest buffer|24576");
    const test_case c = standard_conv(SNN_ALGORITHM_WINOGRAD_4X4);
    snn_op *op;
    UNSUPPORTED(c.type->create(test_device(), &c, &op), "largest buffer");
    check_on_new_device(NULL, standard_conv(SNN_ALGORITHM_AUTO));
}

TEST_WITH(ISOLATED | ON_OPENCL, a_device_with_no_f64_refuses_to_compute_in_it) {
    shim_state *shim = use_shim();
    shim->no_f64 = true;
    test_case c = standard_activation();
    c.params.activation.output = snn_tensor_1d(SNN_F64, 256);
    snn_op *op;
    UNSUPPORTED(c.type->create(test_device(), &c, &op), "f64");
    assert_int_equal(shim->builds, 0);
    c.params.activation.output.type = SNN_F16;
    check_case(&c);
}

/* Every operator still runs, in smaller work-groups or by another algorithm. Oclgrind builds the many kernels that are
 * tried fastest. */
static void check_small_device(const char *refusal) {
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.kernel_style = SNN_KERNEL_STYLE_GPU;
    check_on_new_device(&options, conv_case(F32(1, 4, 4, 32), F32(1, 1, 32, 64)));
    check_on_new_device(&options, depthwise_case(F32(1, 6, 6, 16), F32(3, 3, 16, 1)));
    check_on_new_device(&options, pool_case(F32(1, 16, 16, 4), SNN_POOL_AVERAGE, 0, 0));
    check_on_new_device(&options, standard_activation());
    check_on_new_device(&options, stepped_conv(SNN_ALGORITHM_AUTO));
    check_on_new_device(&options, matmul_case(snn_tensor_2d(SNN_F32, 1, 64), snn_tensor_2d(SNN_F32, 64, 32)));
    check_on_new_device(&options, gradient_of(conv_case(F32(1, 8, 8, 16), F32(1, 1, 16, 16)), SNN_ARG_FILTER));
    check_on_new_device(&options, gradient_of(conv_case(F32(1, 16, 16, 1), F32(1, 1, 1, 8)), SNN_ARG_BIAS));
    check_on_new_device(&options, gradient_of(pool_case(F32(1, 8, 8, 4), SNN_POOL_MAX, 0, 0), SNN_ARG_INPUT));

    snn_device *device = open_target(&options);
    test_case c = standard_conv(SNN_ALGORITHM_TILED);
    c.params.conv.options.variant = 1;
    snn_op *op;
    UNSUPPORTED(c.type->create(device, &c, &op), refusal);
    snn_device_release(device);
}

TEST_WITH(ISOLATED | ON_OCLGRIND, small_device_whose_kernels_allow_less_than_it_does) {
    shim_state *shim = use_shim();
    shim->kernel_group_limit = 48;
    check_small_device("work-groups|48");
    shim->kernel_group_limit = 1;
    check_small_device("work-groups");
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OCLGRIND, small_device_whose_first_dimension_allows_less_than_the_total) {
    use_shim()->dimension_limit = 16;
    check_small_device("work-groups|16");
}

TEST_WITH(ISOLATED | ON_OCLGRIND, small_device_with_little_local_memory) {
    setenv("OCLGRIND_LOCAL_MEM_SIZE", "1024", 1);
    check_small_device("local memory|1024");
}
