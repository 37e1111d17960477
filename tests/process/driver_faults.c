/* Drivers that fail. */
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
    test_case c = stepped_conv(SNN_ALGORITHM_TILED);
    c.params.conv.options.variant = 1;
    int failures = 0;
    for (int spared = 0; !shim->fault; spared++) {
        snn_op *op;
        arm(shim, "clCreateKernel", spared, CL_OUT_OF_HOST_MEMORY);
        /* The copies have other plans to turn to. */
        const snn_status status = c.type->create(device, &c, &op);
        if (!op)
            FAILS(status, SNN_ERROR_OUT_OF_MEMORY, "transposed_conv2d");
        failures += !op;
        snn_op_release(op);
    }
    CHECK(failures >= 4);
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

TEST_WITH(ISOLATED | ON_OPENCL, a_kernel_that_is_refused_twice_is_not_built_again) {
    shim_state *shim = use_shim();
    snn_device *device = test_device();
    const test_case c = standard_activation();
    snn_op *op;
    shim->refusing_builds = true;
    int builds = 0;
    for (int round = 0; round < 3; round++) {
        builds = shim->builds;
        FAILS(c.type->create(device, &c, &op), SNN_ERROR_DRIVER, "map.cl|CL_BUILD_PROGRAM_FAILURE");
    }
    assert_int_equal(shim->builds, builds);
}

static void check_next_plan(shim_state *shim, const char *call, cl_int fault, const char *words) {
    static log_record log;
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.cache_dir = "";
    const test_case c = standard_conv(SNN_ALGORITHM_AUTO);
    record_log(&log);
    arm(shim, call, 0, fault);
    check_on_new_device(&options, c);
    assert_int_equal(shim->fault, CL_SUCCESS);
    assert_int_equal(log.counts[SNN_LOG_WARNING], 1);
    CHECK(strstr(log.last[SNN_LOG_WARNING], words));
}

TEST_WITH(ISOLATED | ON_OPENCL, a_plan_whose_kernel_is_refused_gives_way_to_the_next) {
    shim_state *shim = use_shim();
    check_next_plan(shim, "clBuildProgram", CL_OUT_OF_RESOURCES, "clBuildProgram failed with CL_OUT_OF_RESOURCES");
    check_next_plan(shim, "clBuildProgram", CL_BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE");
    check_next_plan(shim, "clCreateKernel", CL_OUT_OF_RESOURCES, "clCreateKernel failed with CL_OUT_OF_RESOURCES");
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_forced_plan_whose_kernel_is_refused_is_not_replaced) {
    shim_state *shim = use_shim();
    test_case c = standard_conv(SNN_ALGORITHM_TILED);
    c.params.conv.options.variant = 1;
    snn_device *device = test_device();
    snn_op *op;
    arm(shim, "clCreateKernel", 0, CL_OUT_OF_RESOURCES);
    FAILS(c.type->create(device, &c, &op), SNN_ERROR_OUT_OF_MEMORY, "CL_OUT_OF_RESOURCES");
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
