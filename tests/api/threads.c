/* Every handle may be used from any thread. */
#include <pthread.h>

#include "harness/gradient.h"
#include "harness/layer.h"

enum { THREADS = 8, ROUNDS = 20 };

static void in_threads(void *(*body)(void *), layer layers[THREADS]) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, body, &layers[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}

static void *run_and_check(void *data) {
    const layer *l = data;
    for (int round = 0; round < ROUNDS; round++) {
        snn_event *event;
        snn_op_retain(l->op);
        OK(snn_op_run(l->op, l->t.queue, l->args, l->count, NULL, 0, &event));
        snn_op_release(l->op);
        OK(snn_event_wait(event));
        snn_event_release(event);
        check_layer(l);
    }
    return NULL;
}

/* Each thread has values of its own, so one that gets another's kernel arguments or workspace is found out. */
static void check_sharing(test_case c, bool one_op, bool one_queue) {
    layer layers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        snn_queue *queue = test_queue();
        if (!one_queue)
            OK(snn_queue_create(test_device(), NULL, &queue));
        c.seed++;
        layers[i] = make_layer_on(test_device(), queue, c);
        if (one_op && i > 0) {
            snn_op_release(layers[i].op);
            snn_op_retain(layers[i].op = layers[0].op);
        }
    }
    in_threads(run_and_check, layers);
    for (int i = 0; i < THREADS; i++) {
        free_layer(&layers[i]);
        if (!one_queue)
            snn_queue_release(layers[i].t.queue);
    }
}

TEST(one_operator_on_many_queues) {
    check_sharing(stepped_conv(SNN_ALGORITHM_TILED), true, false);
    check_sharing(standard_conv(SNN_ALGORITHM_WINOGRAD_2X2), true, false);
}

TEST(many_operators_on_one_queue) {
    check_sharing(standard_conv(SNN_ALGORITHM_WINOGRAD_2X2), false, true);
    check_sharing(stepped_conv(SNN_ALGORITHM_TILED), false, true);
}

TEST(one_operator_on_one_queue) {
    check_sharing(standard_conv(SNN_ALGORITHM_WINOGRAD_2X2), true, true);
}

TEST_WITH(ON_HOST, many_queues_share_the_threads_of_host) {
    const test_case c = activation_case(snn_tensor_1d(SNN_F32, 40000), (snn_activation){.kind = SNN_ACTIVATION_GELU});
    layer l = make_layer(c);
    snn_op_info info = SNN_OP_INFO_INIT;
    OK(snn_op_get_info(l.op, &info));
    CHECK(info_of(test_device()).compute_units == 1 || !strstr(info.description, " 1 thread"));
    free_layer(&l);
    check_sharing(c, true, false);
}

static void *create_and_run(void *data) {
    layer *l = data;
    OK(l->t.c.type->create(l->t.device, &l->t.c, &l->op));
    return run_and_check(l);
}

TEST(threads_race_to_build_the_same_kernels) {
    snn_device *device = open_target(NULL);
    snn_queue *queue;
    OK(snn_queue_create(device, NULL, &queue));
    layer layers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        const test_case c = i % 2 ? standard_activation() : standard_conv(SNN_ALGORITHM_DIRECT);
        layer *l = &layers[i];
        *l = (layer){.t = begin_trial_on(device, queue, &c)};
        l->count = list_arguments(&l->t, l->args);
        for (size_t arg = 0; arg < l->count; arg++)
            upload(&l->t.arguments[l->args[arg].role], queue);
    }
    in_threads(create_and_run, layers);
    for (int i = 0; i < THREADS; i++)
        free_layer(&layers[i]);
    snn_queue_release(queue);
    snn_device_release(device);
}

static void *fail_in_another_way(void *unused) {
    (void)unused;
    CHECK(*snn_last_error() == '\0');
    INVALID(snn_queue_finish(NULL), "snn_queue_finish");
    return NULL;
}

TEST(each_thread_has_its_own_message) {
    layer unused[THREADS];
    INVALID(snn_event_wait(NULL), "snn_event_wait");
    in_threads(fail_in_another_way, unused);
    HOLDS(snn_last_error(), "snn_event_wait");
}

TEST_WITH(ON_HOST, host_takes_any_number_of_threads) {
    const uint32_t counts[] = {1, 3, 16};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
        options.host_threads = counts[i];
        snn_device *device = open_target(&options);
        assert_int_equal(info_of(device).compute_units, counts[i]);
        snn_queue *queue;
        OK(snn_queue_create(device, NULL, &queue));
        test_case cases[] = {conv_case(F32(2, 29, 31, 40), F32(3, 3, 40, 70)),
                             conv_case(F32(1, 7, 7, 600), F32(1, 1, 600, 300)),
                             depthwise_case(F32(3, 57, 55, 50), F32(3, 3, 50, 1)),
                             pool_case(F32(3, 57, 55, 50), SNN_POOL_AVERAGE, 3, 3),
                             activation_case(F32(3, 57, 55, 50), (snn_activation){.kind = SNN_ACTIVATION_SILU}),
                             gradient_of(conv_case(F32(2, 29, 31, 40), F32(3, 3, 40, 70)), SNN_ARG_FILTER),
                             gradient_of(conv_case(F32(2, 29, 31, 40), F32(1, 1, 40, 70)), SNN_ARG_BIAS),
                             gradient_of(depthwise_case(F32(3, 57, 55, 50), F32(3, 3, 50, 1)), SNN_ARG_FILTER),
                             gradient_of(pool_case(F32(3, 57, 55, 50), SNN_POOL_MAX, 3, 3), SNN_ARG_INPUT),
                             matmul_case(snn_tensor_2d(SNN_F32, 1, 700), snn_tensor_2d(SNN_F32, 700, 900))};
        for (size_t n = 0; n < COUNT_OF(cases); n++) {
            cases[n].reruns = 1;
            trial t = begin_trial_on(device, queue, &cases[n]);
            for (snn_algorithm algorithm = SNN_ALGORITHM_DIRECT; (int)algorithm <= LAST_ALGORITHM; algorithm++)
                check_plan(&t, algorithm, 0);
            end_trial(&t);
        }
        snn_queue_release(queue);
        snn_device_release(device);
    }
}
