/* What the library asks of the driver, as the shim counts it. */
#include "harness/gradient.h"
#include "process/process.h"

static int objects_created(const shim_state *shim) {
    int sum = 0;
    for (int kind = 0; kind < OBJECT_KINDS; kind++)
        sum += shim->created[kind];
    return sum;
}

static void check_later_runs(const shim_state *shim, const layer *l) {
    OK(run_layer(l));
    check_layer(l);
    const int objects = objects_created(shim), builds = shim->builds, blocking_calls = shim->blocking_calls;
    const int launches = shim->launches, arguments_set = shim->arguments_set;
    OK(run_layer(l));
    CHECK(shim->arguments_set == arguments_set);
    CHECK(shim->launches > launches && objects_created(shim) == objects);
    snn_event *event;
    OK(snn_op_run(l->op, l->t.queue, l->args, l->count, NULL, 0, &event));
    snn_event_release(event);
    CHECK(shim->builds == builds && shim->blocking_calls == blocking_calls);
    check_layer(l);
    CHECK(shim->blocking_calls > blocking_calls);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_second_run_builds_allocates_and_waits_for_nothing) {
    const shim_state *shim = use_shim();
    test_case cases[] = {
        standard_conv(SNN_ALGORITHM_DIRECT),
        standard_conv(SNN_ALGORITHM_TILED),
        standard_conv(SNN_ALGORITHM_WINOGRAD_2X2),
        standard_conv(SNN_ALGORITHM_WINOGRAD_4X4),
        conv_case(F32(1, 6, 6, 16), F32(1, 1, 16, 16)),
        depthwise_case(F32(1, 6, 6, 16), F32(3, 3, 16, 1)),
        pool_case(F32(1, 6, 6, 16), SNN_POOL_MAX, 2, 2),
        standard_activation(),
        stepped_conv(SNN_ALGORITHM_TILED),
        gradient_of(conv_case(F32(1, 6, 6, 3), F32(1, 1, 3, 3)), SNN_ARG_FILTER),
    };
    cases[4].params.conv.activation.kind = cases[5].params.conv.activation.kind = SNN_ACTIVATION_RELU;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        layer l = open_layer(NULL, cases[i]);
        check_later_runs(shim, &l);
        if (l.t.arguments[SNN_ARG_FILTER].buffer) {
            OK(snn_op_set_constant(l.op, l.t.queue, arg_of(&l, SNN_ARG_FILTER), NO_EVENTS));
            drop_arg(&l, SNN_ARG_FILTER);
            check_later_runs(shim, &l);
        }
        close_layer(&l);
        check_all_released(shim);
    }
}

/* Allocators hand a released buffer's address, and its cl_mem, to the next one. */
TEST_WITH(ISOLATED | ON_OPENCL, a_buffer_that_takes_a_released_one_s_place_is_set_again) {
    const shim_state *shim = use_shim();
    layer l = open_layer(NULL, standard_activation());
    snn_arg *input = arg_of(&l, SNN_ARG_INPUT);
    snn_buffer *original = input->buffer;
    const uint64_t size = snn_buffer_size(original);
    OK(run_layer(&l));
    for (int round = 0; round < 4; round++) {
        OK(snn_buffer_create(l.t.device, size, &input->buffer));
        OK(snn_queue_copy(l.t.queue, input->buffer, 0, original, 0, size, NO_EVENTS));
        const int arguments_set = shim->arguments_set;
        OK(run_layer(&l));
        assert_int_equal(shim->arguments_set, arguments_set + 1);
        check_layer(&l);
        snn_buffer_release(input->buffer);
    }
    close_layer(&l);
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL, a_new_batch_size_builds_nothing_and_an_empty_batch_launches_nothing) {
    const shim_state *shim = use_shim();
    test_case c = standard_conv(SNN_ALGORITHM_TILED);
    c.params.conv.options.variant = 1;
    layer first = open_layer(NULL, c);
    const int builds = shim->builds;
    CHECK(builds > 0);
    for (int64_t batch = 0; batch <= 3; batch += 3) {
        c.params.conv.input.sizes[0] = c.params.conv.residual.sizes[0] = batch;
        layer l = make_layer_on(first.t.device, first.t.queue, c);
        OK(run_layer(&l));
        check_layer(&l);
        CHECK(shim->builds == builds && (shim->launches > 0) == (batch > 0));
        free_layer(&l);
    }
    close_layer(&first);
    check_all_released(shim);
}

TEST_WITH(ISOLATED | ON_OPENCL, transfers_and_mappings_leak_nothing) {
    const shim_state *shim = use_shim();
    snn_device *device = open_target(NULL);
    snn_queue *queue;
    snn_buffer *buffer;
    snn_event *events[6];
    char data[64] = {0};
    void *memory;
    OK(snn_queue_create(device, NULL, &queue));
    OK(snn_buffer_create(device, 128, &buffer));
    OK(snn_queue_write(queue, buffer, 0, data, 64, NULL, 0, &events[0]));
    OK(snn_queue_fill(queue, buffer, 0, "x", 1, 64, events, 1, &events[1]));
    OK(snn_queue_copy(queue, buffer, 64, buffer, 0, 64, events, 2, &events[2]));
    OK(snn_queue_read(queue, buffer, 64, data, 64, events, 3, &events[3]));
    OK(snn_queue_barrier(queue, events, 4, &events[4]));
    assert_int_equal(shim->blocking_calls, 0);
    OK(snn_queue_map(queue, buffer, 0, 64, SNN_MAP_READ, &memory));
    OK(snn_queue_unmap(queue, buffer, memory, NULL, 0, &events[5]));
    OK(snn_queue_map(queue, buffer, 0, 64, SNN_MAP_READ, &memory));
    CHECK(data[63] == 'x' && shim->references[EVENTS] == COUNT_OF(events) && shim->references[BUFFERS] == 1);
    snn_device_release(device);
    snn_queue_release(queue);
    snn_buffer_release(buffer);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        snn_event_release(events[i]);
    check_all_released(shim);
}
