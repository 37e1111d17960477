/* Who reports an assertion that fails after its call has returned. An event of the test's own holds it back. */
#include <sched.h>
#include <snn/opencl.h>

#include "process/process.h"

#define REPORTS(call) FAILS(call, SNN_ERROR_OUT_OF_RANGE, "the token is -1, but must be from 0 to 9")

typedef struct late_failure {
    snn_queue *queue;
    snn_buffer *buffer;
    snn_event *before, *own, *after;
} late_failure;

/* The failure lies between two assertions that hold, and a second one follows. */
static late_failure fail_late(void) {
    late_failure f = {.buffer = filled_buffer(8, 0xff)};
    OK(snn_queue_finish(test_queue()));
    OK(snn_queue_create(test_device(), NULL, &f.queue));
    cl_context context;
    OK(snn_opencl_get_device(test_device(), &context, NULL));
    cl_event native = clCreateUserEvent(context, NULL);
    snn_event *gate;
    OK(snn_opencl_adopt_event(test_device(), native, &gate));

    char name[] = "the token";
    const snn_range holds = {.name = name, .least = -1}, fails = {.name = name, .most = 9};
    OK(snn_queue_assert(f.queue, f.buffer, 0, &holds, 1, &gate, 1, &f.before));
    OK(snn_queue_assert(f.queue, f.buffer, 0, &fails, 1, NULL, 0, &f.own));
    name[0] = '?';
    OK(snn_queue_assert(f.queue, f.buffer, 0, &holds, 1, NO_EVENTS));
    OK(snn_queue_assert(f.queue, f.buffer, 0, &fails, 1, NO_EVENTS));
    OK(snn_queue_barrier(f.queue, NULL, 0, &f.after));
    int complete;
    OK(snn_event_poll(f.own, &complete));
    CHECK(!complete);
    assert_int_equal(clSetUserEventStatus(native, CL_COMPLETE), CL_SUCCESS);
    assert_int_equal(clReleaseEvent(native), CL_SUCCESS);
    snn_event_release(gate);
    return f;
}

/* Once it is reported, only its own event gives the failure, also when the queue is gone. */
static void check_reported(late_failure *f) {
    if (f->queue)
        OK(snn_queue_finish(f->queue));
    OK(snn_event_wait(f->after));
    snn_queue_release(f->queue);
    REPORTS(snn_event_wait(f->own));
    REPORTS(snn_event_wait(f->own));
    snn_event_release(f->before);
    snn_event_release(f->own);
    snn_event_release(f->after);
    snn_buffer_release(f->buffer);
}

TEST_WITH(ON_OPENCL, a_finish_of_its_queue_and_of_no_other) {
    late_failure f = fail_late();
    OK(snn_event_wait(f.before));
    OK(snn_queue_finish(test_queue()));
    OK(snn_queue_flush(f.queue));
    REPORTS(snn_queue_finish(f.queue));
    check_reported(&f);
}

TEST_WITH(ON_OPENCL, a_wait_for_a_later_event) {
    late_failure f = fail_late();
    REPORTS(snn_event_wait(f.after));
    check_reported(&f);
}

TEST_WITH(ON_OPENCL, a_poll) {
    late_failure f = fail_late();
    int complete = 0;
    snn_status status = SNN_OK;
    while (!complete && (status = snn_event_poll(f.after, &complete)) == SNN_OK)
        sched_yield();
    REPORTS(status);
    CHECK(complete);
    check_reported(&f);
}

TEST_WITH(ON_OPENCL, a_mapping_which_then_is_not_made) {
    late_failure f = fail_late();
    void *memory;
    REPORTS(snn_queue_map(f.queue, f.buffer, 0, 8, SNN_MAP_READ, &memory));
    OK(snn_queue_map(f.queue, f.buffer, 0, 8, SNN_MAP_READ, &memory));
    OK(snn_queue_unmap(f.queue, f.buffer, memory, NO_EVENTS));
    check_reported(&f);
}

TEST_WITH(ISOLATED | ON_OPENCL, the_log_if_nothing_waits) {
    static log_record log;
    late_failure f = fail_late();
    record_log(&log);
    snn_queue_release(f.queue);
    f.queue = NULL;
    HOLDS(log.last[SNN_LOG_WARNING], "nothing waited|the token is -1");
    check_reported(&f);
}
