/** @file
 * Queues, and the transfers that they carry.
 *
 * Work on one queue runs in the order of submission. A call that submits work ends with three parameters: `wait` and
 * `wait_count`, events of the same device that must complete first (NULL and 0 for none), and `event`, which receives
 * an event for the caller to release (NULL for none). Offsets and sizes are in bytes.
 *
 * On an OpenCL device a submission returns before the work is done. On `host` it may do the work first.
 */
#ifndef SNN_QUEUE_H
#define SNN_QUEUE_H

#include <snn/status.h>

/** Queue flag: its events can be timed, at a small cost for each submission. */
#define SNN_QUEUE_TIMING UINT64_C(1)

/** Settings for snn_queue_create(). */
typedef struct snn_queue_options {
    uint64_t struct_size; /**< Set by ::SNN_QUEUE_OPTIONS_INIT. */
    uint64_t flags;       /**< `SNN_QUEUE_` flags. */
} snn_queue_options;

// clang-format off
/** The defaults of ::snn_queue_options. */
#define SNN_QUEUE_OPTIONS_INIT {sizeof(snn_queue_options), 0}
// clang-format on

/** What the caller will do with mapped memory. */
typedef enum snn_map_access {
    SNN_MAP_READ = 1,       /**< Only read it. */
    SNN_MAP_WRITE = 2,      /**< Write every byte; the old values are not fetched. */
    SNN_MAP_READ_WRITE = 3, /**< Read it, and change any part. */
    SNN_MAP_MAX_ENUM = 0x7fffffff
} snn_map_access;

/** Makes a queue. `options` may be NULL. */
SNN_API snn_status snn_queue_create(snn_device *device, const snn_queue_options *options, snn_queue **queue);

/** Hands all submitted work to the device, without waiting for it. */
SNN_API snn_status snn_queue_flush(snn_queue *queue);

/** Blocks until all submitted work has completed. */
SNN_API snn_status snn_queue_finish(snn_queue *queue);

/** Copies from the caller's memory, which must stay valid and unchanged until the work completes. */
SNN_API snn_status snn_queue_write(snn_queue *queue, snn_buffer *buffer, uint64_t offset, const void *data,
                                   uint64_t size, snn_event *const *wait, size_t wait_count, snn_event **event);

/** Copies to the caller's memory, which holds the values once the work completes. */
SNN_API snn_status snn_queue_read(snn_queue *queue, snn_buffer *buffer, uint64_t offset, void *data, uint64_t size,
                                  snn_event *const *wait, size_t wait_count, snn_event **event);

/** Copies between two ranges, which must not overlap. As in `memcpy`, the destination comes first. */
SNN_API snn_status snn_queue_copy(snn_queue *queue, snn_buffer *to, uint64_t to_offset, snn_buffer *from,
                                  uint64_t from_offset, uint64_t size, snn_event *const *wait, size_t wait_count,
                                  snn_event **event);

/** Repeats a pattern over `size` bytes. The pattern is copied at once. Its size is a power of two up to 128, and
 * divides `offset` and `size`. */
SNN_API snn_status snn_queue_fill(snn_queue *queue, snn_buffer *buffer, uint64_t offset, const void *pattern,
                                  size_t pattern_size, uint64_t size, snn_event *const *wait, size_t wait_count,
                                  snn_event **event);

/** Submits no work: later work waits for `wait`, and `event` completes once all earlier work has. */
SNN_API snn_status snn_queue_barrier(snn_queue *queue, snn_event *const *wait, size_t wait_count, snn_event **event);

/** The values that an integer may have. */
typedef struct snn_range {
    const char *name;     /**< What the message calls it: "`name` is 12, but must be from 0 to 9". */
    int64_t least;        /**< The lowest. */
    int64_t most;         /**< The highest. */
    uint64_t reserved[2]; /**< Zero. */
} snn_range;

/** Checks, in queue order and with no wait, that each of the `count` ::SNN_I64 values at `offset` is in its range. The
 * ranges and their names are copied at once.
 *
 * A value that is not gives ::SNN_ERROR_OUT_OF_RANGE. This call returns that if the work is already done, as on `host`.
 * Otherwise it comes from the first wait for this work or for any that follows it, on this queue or through wait lists:
 * snn_queue_finish(), snn_queue_map(), or any call that waits for or polls an event.
 *
 * Other waits then succeed, but for the events that stand for this work: its own, and those that were submitted after
 * it, before the next assertion and before that first report. They give the failure every time. So of several requests
 * in flight, each one's event gives its own verdict if they are waited for in order.
 *
 * An assertion replaces, for its queue, one about the same buffer and offset that the queue follows only through a wait
 * list. The other queue still reports that one.
 *
 * Later work runs all the same, and the queue stays usable. */
SNN_API snn_status snn_queue_assert(snn_queue *queue, snn_buffer *buffer, uint64_t offset, const snn_range *ranges,
                                    size_t count, snn_event *const *wait, size_t wait_count, snn_event **event);

/** Waits for the queue's earlier work, and gives a pointer to a range of the buffer, which must not be empty.
 *
 * A buffer has one mapping at a time, and work that names a mapped buffer is refused.
 */
SNN_API snn_status snn_queue_map(snn_queue *queue, snn_buffer *buffer, uint64_t offset, uint64_t size,
                                 snn_map_access access, void **memory);

/** Ends a mapping. Later work on this queue sees what the caller wrote. If it fails, the memory may no longer be
 * touched, and the call may be repeated. */
SNN_API snn_status snn_queue_unmap(snn_queue *queue, snn_buffer *buffer, void *memory, snn_event *const *wait,
                                   size_t wait_count, snn_event **event);

SNN_API void snn_queue_retain(snn_queue *queue);  /**< Adds a reference. */
SNN_API void snn_queue_release(snn_queue *queue); /**< Drops a reference. The last one waits for the queue's work. */

#endif
