/* Checks of values on the device, which are judged when the host next learns that they are done.
 *
 * An assertion reads its values back, and belongs to that read's event. The device lists such events until they are
 * judged, since an event may outlive its queue. The list's lock also guards the assertions, and each event's `checked`.
 */
#ifndef SNN_CORE_ASSERTION_H
#define SNN_CORE_ASSERTION_H

#include "core/handles.h"

static inline uint64_t snni_assertions_so_far(snn_device *device) {
    return atomic_load(&device->assertions.entered);
}

/* Gives a submission's queue the unreported assertions that its wait list comes after, and its event the latest. */
snn_status snni_follow_assertions(const submission *s);

/* Gives the failure of a complete event's own assertion or of that latest one, or else the first new one before it. */
snn_status snni_event_verdict(snn_event *event);

/* Likewise for a queue, which has finished since snni_assertions_so_far() gave `count`. */
snn_status snni_queue_verdict(const snn_queue *queue, uint64_t count);

/* Gives a queue's verdict, and first waits for its work if the device has ever had an assertion. */
snn_status snni_await_assertions(snn_queue *queue);

/* Drops a queue's assertions unjudged. */
void snni_forget_assertions(const snn_queue *queue);

#endif
