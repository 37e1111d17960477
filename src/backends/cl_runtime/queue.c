/* Command queues, and the events that order and time their work. */
#include <stdlib.h>

#include "backends/cl_runtime/runtime.h"

enum { WAITS_PER_BARRIER = 32 };

snn_status snni_runtime_queue_of(cl_command_queue native, snn_queue **queue) {
    runtime_queue *made = calloc(1, sizeof *made);
    if (!made) {
        snni_cl.ReleaseCommandQueue(native);
        return NO_HOST_MEMORY();
    }
    made->native = native;
    *queue = &made->base;
    return SNN_OK;
}

snn_status snni_runtime_queue_create(snn_device *device, bool timed, snn_queue **queue) {
    cl_int code;
    cl_command_queue native = snni_cl.CreateCommandQueue(native_context(device), native_device(device),
                                                         timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    TRY(snni_cl_status("clCreateCommandQueue", code));
    return snni_runtime_queue_of(native, queue);
}

snn_status snni_runtime_queue_flush(snn_queue *queue) {
    return CL_CALL(Flush, native_queue(queue));
}

snn_status snni_runtime_queue_finish(snn_queue *queue) {
    if (!may_return_early(queue))
        return CL_CALL(Finish, native_queue(queue));
    cl_event marker;
    TRY(CL_CALL(EnqueueMarkerWithWaitList, native_queue(queue), 0, NULL, &marker));
    const snn_status status = CL_CALL(WaitForEvents, 1, &marker);
    snni_cl.ReleaseEvent(marker);
    return status;
}

void snni_runtime_queue_release(snn_queue *queue) {
    snni_cl.ReleaseCommandQueue(native_queue(queue));
    free(queue);
}

/* Barriers take the wait list, so that a list of any length needs no allocation. */
static snn_status enqueue_waits(submission *s) {
    while (s->wait_count) {
        cl_event events[WAITS_PER_BARRIER];
        cl_uint count = 0;
        for (; count < WAITS_PER_BARRIER && s->wait_count; s->wait_count--)
            events[count++] = native_event(*s->wait++);
        TRY(CL_CALL(EnqueueBarrierWithWaitList, native_queue(s->queue), count, events, NULL));
    }
    return SNN_OK;
}

snn_status snni_runtime_command(submission *s, cl_event **event) {
    runtime_event *ours = (runtime_event *)s->event;
    *event = !ours ? NULL : ours->first ? &ours->last : &ours->first;
    if (ours && ours->last) {
        snni_cl.ReleaseEvent(ours->last);
        ours->last = NULL;
    }
    return enqueue_waits(s);
}

snn_status snni_runtime_seal(submission *s) {
    TRY(enqueue_waits(s));
    runtime_event *event = (runtime_event *)s->event;
    if (!event)
        return SNN_OK;
    if (!event->first)
        TRY(CL_CALL(EnqueueMarkerWithWaitList, native_queue(s->queue), 0, NULL, &event->first));
    /* Polling an event, or waiting for it on another queue, need never end unless its own queue is flushed. */
    return snni_runtime_queue_flush(s->queue);
}

snn_status snni_runtime_event_create(snn_device *device, snn_event **event) {
    (void)device;
    runtime_event *made = calloc(1, sizeof *made);
    *event = made ? &made->base : NULL;
    return made ? SNN_OK : NO_HOST_MEMORY();
}

snn_status snni_runtime_event_poll(snn_event *event, bool *complete) {
    cl_int state;
    TRY(CL_QUERY(GetEventInfo, native_event(event), CL_EVENT_COMMAND_EXECUTION_STATUS, state));
    *complete = state == CL_COMPLETE;
    /* A negative state is the error that ended the command. A caller's event may carry any number. */
    if (state < 0 && ((runtime_event *)event)->adopted)
        return FAIL(SNN_ERROR_DRIVER, "the adopted event ended with status %d", (int)state);
    return state < 0 ? snni_cl_status("clWaitForEvents", state) : SNN_OK;
}

snn_status snni_runtime_event_wait(snn_event *event) {
    cl_event native = native_event(event);
    const cl_int code = snni_cl.WaitForEvents(1, &native);
    bool complete;
    if (code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        TRY(snni_runtime_event_poll(event, &complete));
    return snni_cl_status("clWaitForEvents", code);
}

snn_status snni_runtime_event_times(snn_event *event, uint64_t *start_ns, uint64_t *end_ns) {
    TRY(CL_QUERY(GetEventProfilingInfo, ((runtime_event *)event)->first, CL_PROFILING_COMMAND_START, *start_ns));
    return CL_QUERY(GetEventProfilingInfo, native_event(event), CL_PROFILING_COMMAND_END, *end_ns);
}

void snni_runtime_event_release(snn_event *event) {
    runtime_event *ours = (runtime_event *)event;
    if (ours->first)
        snni_cl.ReleaseEvent(ours->first);
    if (ours->last)
        snni_cl.ReleaseEvent(ours->last);
    free(ours);
}
