/* Queues, the list of commands that wait, and events. */
#include <time.h>

#include "emulator.h"

static cl_event oldest, *after_newest = &oldest;

static cl_ulong now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (cl_ulong)t.tv_sec * 1000000000 + (cl_ulong)t.tv_nsec;
}

static void drop_queue(cl_command_queue queue) {
    if (!drop(queue))
        return;
    calls.clReleaseContext(queue->context);
    free(queue);
}

static cl_int release_event(cl_event event) {
    if (drop(event)) {
        drop_queue(event->queue);
        free(event);
    }
    return CL_SUCCESS;
}

static cl_int run_command(cl_event command) {
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (command->buffers[i] && !has_place(command->buffers[i]))
            return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, "a command's buffer has no bank");
    if (command->run)
        command->run(command);
    return CL_COMPLETE;
}

bool awaits(cl_mem buffer, void (*run)(cl_event command)) {
    for (cl_event command = oldest; command; command = command->next)
        if (command->run == run && command->buffers[0] == buffer)
            return true;
    return false;
}

static void run_commands(void) {
    LOCKED;
    for (cl_event command; (command = oldest);) {
        oldest = command->next;
        command->start = now();
        command->status = run_command(command);
        command->end = now();
        the_card.stopped |= command->status != CL_COMPLETE;
        for (size_t i = 0; i < MOST_ARGUMENTS; i++)
            if (command->buffers[i])
                command->buffers[i]->commands--;
        if (command->kernel)
            calls.clReleaseKernel(command->kernel);
        release_event(command);
    }
    after_newest = &oldest;
}

/* It is silent about a command that fails. */
static cl_int finish(cl_command_queue queue) {
    (void)queue;
    run_commands();
    return CL_SUCCESS;
}

/* What a command waits for is earlier in the list, so the wait list needs only checking. */
cl_int enqueue(cl_command_queue queue, const struct _cl_event *command, bool blocking, EVENTS) {
    LOCKED;
    if (the_card.stopped && command->run)
        return refuse(CL_OUT_OF_RESOURCES, "an earlier command has failed");
    if (!wait != !wait_count)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < wait_count; i++)
        if (wait[i]->queue->context != queue->context)
            return CL_INVALID_CONTEXT;
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (command->buffers[i] && command->buffers[i]->context != queue->context)
            return CL_INVALID_CONTEXT;
    cl_event added = allocate(sizeof *added);
    *added = *command;
    added->base.dispatch = &calls;
    atomic_init(&added->base.references, event ? 2 : 1);
    added->status = CL_QUEUED;
    retain(added->queue = queue);
    if (added->kernel)
        retain(added->kernel);
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (added->buffers[i])
            added->buffers[i]->commands++;
    *after_newest = added;
    after_newest = &added->next;
    if (event)
        *event = added;
    return blocking ? finish(queue) : CL_SUCCESS;
}

static cl_int enqueue_marker(cl_command_queue queue, EVENTS) {
    return enqueue(queue, &(struct _cl_event){0}, false, wait_count, wait, event);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *error) {
    if (device != &the_card)
        return made(NULL, CL_INVALID_DEVICE, error);
    cl_command_queue queue = new_object(sizeof *queue);
    retain(queue->context = context);
    queue->properties = properties;
    return made(queue, CL_SUCCESS, error);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, QUERY) {
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return ANSWER(cl_device_id, &the_card);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, queue->properties);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int retain_queue(cl_command_queue queue) {
    return retain(queue);
}

static cl_int release_queue(cl_command_queue queue) {
    run_commands();
    drop_queue(queue);
    return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    run_commands();
    for (cl_uint i = 0; i < count; i++)
        if (events[i]->status != CL_COMPLETE)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return CL_SUCCESS;
}

static cl_int get_event_info(cl_event event, cl_event_info name, QUERY) {
    LOCKED;
    if (name == CL_EVENT_CONTEXT)
        return ANSWER(cl_context, event->queue->context);
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(cl_int, event->status) : CL_INVALID_VALUE;
}

static cl_int get_event_time(cl_event event, cl_profiling_info name, QUERY) {
    LOCKED;
    if (event->status != CL_COMPLETE || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return ANSWER(cl_ulong, name == CL_PROFILING_COMMAND_END ? event->end : event->start);
}

static cl_int retain_event(cl_event event) {
    return retain(event);
}

ON_LOAD add_queue_calls(void) {
    calls.clCreateCommandQueue = create_queue;
    calls.clGetCommandQueueInfo = get_queue_info;
    calls.clRetainCommandQueue = retain_queue;
    calls.clReleaseCommandQueue = release_queue;
    calls.clFlush = finish;
    calls.clFinish = finish;
    calls.clEnqueueMarkerWithWaitList = enqueue_marker;
    calls.clEnqueueBarrierWithWaitList = enqueue_marker;
    calls.clWaitForEvents = wait_for_events;
    calls.clGetEventInfo = get_event_info;
    calls.clGetEventProfilingInfo = get_event_time;
    calls.clRetainEvent = retain_event;
    calls.clReleaseEvent = release_event;
}
