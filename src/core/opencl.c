/* The calls of snn/opencl.h that share devices, queues, buffers and events. */
#include <snn/opencl.h>

#include "backends/opencl/opencl.h"
#include "core/handles.h"

static snn_status adopt_device(cl_context context, cl_device_id id, const snn_device_options *theirs,
                               snn_device **device) {
    REQUIRE(device);
    *device = NULL;
    REQUIRE(context);
    REQUIRE(id);
    snn_device_options options;
    TRY(snni_device_options_read(theirs, &options));
    TRY(snni_opencl_open(context, id, &options, device));
    return snni_device_init(device, &options);
}

snn_status snn_opencl_adopt_device(cl_context context, cl_device_id id, const snn_device_options *options,
                                   snn_device **device) {
    return snni_within(__func__, adopt_device(context, id, options, device));
}

static snn_status check_device(const snn_device *device) {
    REQUIRE(device);
    if (device->backend->seal != snni_runtime_seal)
        return UNSUPPORTED("%s is not an OpenCL device", device->info.selector);
    return snni_device_check(device);
}

static snn_status check_context(const snn_device *device, cl_context context, const char *name) {
    return context == native_context(device) ? SNN_OK : INVALID("the %s belongs to another context", name);
}

static snn_status adopt_queue(snn_device *device, cl_command_queue command_queue, snn_queue **queue) {
    REQUIRE(queue);
    *queue = NULL;
    TRY(check_device(device));
    REQUIRE(command_queue);
    cl_context context;
    cl_device_id id;
    cl_command_queue_properties properties;
    TRY(CL_QUERY(GetCommandQueueInfo, command_queue, CL_QUEUE_CONTEXT, context));
    TRY(CL_QUERY(GetCommandQueueInfo, command_queue, CL_QUEUE_DEVICE, id));
    TRY(CL_QUERY(GetCommandQueueInfo, command_queue, CL_QUEUE_PROPERTIES, properties));
    TRY(check_context(device, context, "command queue"));
    if (id != native_device(device))
        return INVALID("the command queue belongs to another device");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return INVALID("the command queue is out-of-order, but must be in-order");
    TRY(CL_CALL(RetainCommandQueue, command_queue));
    TRY(snni_runtime_queue_of(command_queue, queue));
    snni_queue_init(*queue, device, properties & CL_QUEUE_PROFILING_ENABLE);
    return SNN_OK;
}

static snn_status adopt_buffer(snn_device *device, cl_mem memory, snn_buffer **buffer) {
    REQUIRE(buffer);
    *buffer = NULL;
    TRY(check_device(device));
    REQUIRE(memory);
    cl_context context;
    cl_mem_object_type type;
    size_t size;
    TRY(CL_QUERY(GetMemObjectInfo, memory, CL_MEM_CONTEXT, context));
    TRY(CL_QUERY(GetMemObjectInfo, memory, CL_MEM_TYPE, type));
    TRY(CL_QUERY(GetMemObjectInfo, memory, CL_MEM_SIZE, size));
    TRY(check_context(device, context, "memory object"));
    if (type != CL_MEM_OBJECT_BUFFER)
        return INVALID("the memory object is not a buffer");
    TRY(CL_CALL(RetainMemObject, memory));
    snn_buffer *made;
    TRY(snni_runtime_buffer_of(memory, &made));
    ((runtime_buffer *)made)->adopted = true;
    const runtime_device *runtime = (const runtime_device *)device;
    const snn_status status = runtime->admit ? runtime->admit(device, size, &made) : SNN_OK;
    if (status != SNN_OK) {
        snni_runtime_buffer_release(made);
        return snni_device_note(device, status);
    }
    snni_buffer_init(made, device, size);
    *buffer = made;
    return SNN_OK;
}

static snn_status adopt_event(snn_device *device, cl_event native, snn_event **event) {
    REQUIRE(event);
    *event = NULL;
    TRY(check_device(device));
    REQUIRE(native);
    cl_context context;
    TRY(CL_QUERY(GetEventInfo, native, CL_EVENT_CONTEXT, context));
    TRY(check_context(device, context, "event"));
    TRY(snni_runtime_event_create(device, event));
    snni_cl.RetainEvent(native);
    ((runtime_event *)*event)->first = native;
    ((runtime_event *)*event)->adopted = true;
    snni_event_init(*event, device, false);
    return SNN_OK;
}

static snn_status get_device(const snn_device *device, cl_context *context, cl_device_id *id) {
    TRY(check_device(device));
    if (context)
        *context = native_context(device);
    if (id)
        *id = native_device(device);
    return SNN_OK;
}

static snn_status get_queue(const snn_queue *queue, cl_command_queue *command_queue) {
    REQUIRE(queue);
    REQUIRE(command_queue);
    TRY(check_device(queue->device));
    *command_queue = native_queue(queue);
    return SNN_OK;
}

static snn_status get_buffer(const snn_buffer *buffer, cl_mem *memory) {
    REQUIRE(buffer);
    REQUIRE(memory);
    TRY(check_device(buffer->device));
    *memory = native_buffer(buffer);
    return SNN_OK;
}

static snn_status get_event(const snn_event *event, cl_event *native) {
    REQUIRE(event);
    REQUIRE(native);
    TRY(check_device(event->device));
    *native = native_event(event);
    return SNN_OK;
}

snn_status snn_opencl_adopt_queue(snn_device *device, cl_command_queue command_queue, snn_queue **queue) {
    return snni_within(__func__, adopt_queue(device, command_queue, queue));
}

snn_status snn_opencl_adopt_buffer(snn_device *device, cl_mem memory, snn_buffer **buffer) {
    return snni_within(__func__, adopt_buffer(device, memory, buffer));
}

snn_status snn_opencl_adopt_event(snn_device *device, cl_event native, snn_event **event) {
    return snni_within(__func__, adopt_event(device, native, event));
}

snn_status snn_opencl_get_device(const snn_device *device, cl_context *context, cl_device_id *id) {
    return snni_within(__func__, get_device(device, context, id));
}

snn_status snn_opencl_get_queue(const snn_queue *queue, cl_command_queue *command_queue) {
    return snni_within(__func__, get_queue(queue, command_queue));
}

snn_status snn_opencl_get_buffer(const snn_buffer *buffer, cl_mem *memory) {
    return snni_within(__func__, get_buffer(buffer, memory));
}

snn_status snn_opencl_get_event(const snn_event *event, cl_event *native) {
    return snni_within(__func__, get_event(event, native));
}
