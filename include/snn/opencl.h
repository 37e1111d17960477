/** @file
 * Sharing OpenCL objects with the library, with no copy. snn/snn.h does not include this header.
 *
 * An `adopt` call retains the object, so the caller may release its own reference. A `get` call lends the object for
 * as long as the handle lives: retain it to keep it longer. On a device that is not an OpenCL device, both answer
 * ::SNN_ERROR_UNSUPPORTED.
 */
#ifndef SNN_OPENCL_H
#define SNN_OPENCL_H

#include <CL/cl.h>

#include <snn/device.h>

/** Makes a device of the caller's context and one of its devices. `options` may be NULL. */
SNN_API snn_status snn_opencl_adopt_device(cl_context context, cl_device_id id, const snn_device_options *options,
                                           snn_device **device);

/** Makes a queue of an in-order command queue on the device's context. It can be timed if it has profiling on. */
SNN_API snn_status snn_opencl_adopt_queue(snn_device *device, cl_command_queue command_queue, snn_queue **queue);

/** Makes a buffer of a buffer or sub-buffer in the device's context. A run refuses to write a read-only one, or to
 * read a write-only one. An FPGA refuses one in a bank that its kernels do not reach, and a sub-buffer that starts
 * within one of their words; and it takes a read-only copy of memory that the process cannot write. */
SNN_API snn_status snn_opencl_adopt_buffer(snn_device *device, cl_mem memory, snn_buffer **buffer);

/** Makes an event, for wait lists, of an event in the device's context. The caller flushes that event's queue. */
SNN_API snn_status snn_opencl_adopt_event(snn_device *device, cl_event native, snn_event **event);

/** Lends a device's context and identifier. Either pointer may be NULL. */
SNN_API snn_status snn_opencl_get_device(const snn_device *device, cl_context *context, cl_device_id *id);

/** Lends a queue's command queue. */
SNN_API snn_status snn_opencl_get_queue(const snn_queue *queue, cl_command_queue *command_queue);

/** Lends a buffer's memory object. */
SNN_API snn_status snn_opencl_get_buffer(const snn_buffer *buffer, cl_mem *memory);

/** Lends the event of a submission's last command. */
SNN_API snn_status snn_opencl_get_event(const snn_event *event, cl_event *native);

#endif
