/* Building programs from several threads. */
#include <pthread.h>
#include <unistd.h>

#include "process/process.h"

enum { PROGRAMS_WANTED = 2, THREADS = 6 };

static atomic_int builds_under_way, builds_that_met;

/* Holds a build, inside the driver, until the other one is there too. */
static void await_other_build(void) {
    builds_under_way++;
    for (int waits = 0; builds_under_way < PROGRAMS_WANTED && waits < 6000; waits++)
        usleep(10000);
    builds_that_met += builds_under_way >= PROGRAMS_WANTED;
}

typedef struct creation {
    pthread_t thread;
    snn_device *device;
    test_case c;
    snn_op *op;
    snn_status status;
} creation;

static void *create(void *data) {
    creation *job = data;
    job->status = job->c.type->create(job->device, &job->c, &job->op);
    return NULL;
}

TEST_WITH(ISOLATED | ON_OPENCL | ON_HARDWARE, different_programs_build_at_once_and_each_only_once) {
    shim_state *shim = use_shim();
    shim->after_giving_binary = await_other_build;
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.cache_dir = scratch_folder();
    snn_device *device = open_target(&options);
    static creation jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (creation){.device = device, .c = standard_activation()};
        jobs[i].c.params.activation.activation.kind = i % PROGRAMS_WANTED ? SNN_ACTIVATION_RELU : SNN_ACTIVATION_TANH;
        CHECK(pthread_create(&jobs[i].thread, NULL, create, &jobs[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(jobs[i].thread, NULL);
        OK(jobs[i].status);
        snn_op_release(jobs[i].op);
    }
    assert_int_equal(builds_that_met, PROGRAMS_WANTED);
    assert_int_equal(shim->compilations, PROGRAMS_WANTED);
    snn_device_release(device);
    check_all_released(shim);
}
