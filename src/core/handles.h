/* The life of handles, as the rest of the library sees it. */
#ifndef SNN_CORE_HANDLES_H
#define SNN_CORE_HANDLES_H

#include <snn/buffer.h>
#include <snn/event.h>

#include "backends/backend.h"
#include "base/error.h"
#include "base/references.h"

/* Each fills in the common fields of what a backend has made, with one reference. If the first fails, it releases
 * the device and clears the pointer. */
snn_status snni_device_init(snn_device **device, const snn_device_options *options);
void snni_queue_init(snn_queue *queue, snn_device *device, bool timed);
void snni_buffer_init(snn_buffer *buffer, snn_device *device, uint64_t size);
void snni_event_init(snn_event *event, snn_device *device, bool timed);

/* Whether a parent process opened the device. Its threads and its driver did not survive the fork, so its handles
 * are never touched, not even to free them. */
bool snni_device_inherited(const snn_device *device);

/* Fails if the device can no longer be used. */
snn_status snni_device_check(const snn_device *device);

/* Passes on a backend's answer, and remembers a loss. */
snn_status snni_device_note(snn_device *device, snn_status status);

/* The user's options, which may be NULL, checked and completed. */
snn_status snni_device_options_read(const snn_device_options *theirs, snn_device_options *ours);

/* snn_buffer_create(), with no prefix on the message. */
snn_status snni_buffer_allocate(snn_device *device, uint64_t size, snn_buffer **buffer);

/* Checks that work on `device` may name the buffer. */
snn_status snni_buffer_check(const snn_buffer *buffer, const snn_device *device, const char *name);

/* Likewise, and that it holds the range. */
snn_status snni_buffer_check_range(const snn_buffer *buffer, const snn_device *device, const char *name,
                                   uint64_t offset, uint64_t size);

/* Checks the wait list, takes the queue's lock, and makes the event if one is wanted. */
snn_status snni_submit_begin(submission *s, snn_queue *queue, snn_event *const *wait, size_t wait_count,
                             bool with_event);

/* Ends what snni_submit_begin() began, given how the commands went. Hands out the event if they went well. */
snn_status snni_submit_end(submission *s, snn_status status, snn_event **event);

#endif
