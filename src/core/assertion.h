/* snn_queue_assert(). An assertion reads its values back to the host, and the event of that read owns it. The values
 * are compared with their ranges when a later wait shows that the read is complete.
 *
 * The device keeps one list of the assertions that each queue has yet to report, since an event may outlive its queue.
 * The list's lock also guards the assertions and each event's `checked`. It is taken after a queue's lock.
 */
#ifndef SNN_CORE_ASSERTION_H
#define SNN_CORE_ASSERTION_H

#include "core/handles.h"

static inline uint64_t snni_assertions_so_far(snn_device *device) {
    return atomic_load(&device->assertions.entered);
}

/* Lists, for the submission's queue, the unreported assertions behind its wait list and its event's own. Call it once
 * the work is enqueued, with the queue still locked: a wait takes every earlier entry's values to be read. */
snn_status snni_follow_assertions(const submission *s);

/* For a complete event: fails if its own assertion did, or the last one before it, or any unreported one before it. */
snn_status snni_event_verdict(snn_event *event);

/* For a queue that has finished since snni_assertions_so_far() gave `count`: reports its first unreported failure. */
snn_status snni_queue_verdict(const snn_queue *queue, uint64_t count);

/* If the queue has assertions to report, finishes it and gives its verdict. */
snn_status snni_await_assertions(snn_queue *queue);

/* Drops a queue's assertions without looking at their values. */
void snni_forget_assertions(const snn_queue *queue);

#endif
