/** @file
 * Waiting for, polling and timing submitted work.
 */
#ifndef SNN_EVENT_H
#define SNN_EVENT_H

#include <snn/status.h>

/** Blocks until the work has completed. */
SNN_API snn_status snn_event_wait(snn_event *event);

/** Sets `*complete` to 1 if the work has completed, else to 0. Never blocks. */
SNN_API snn_status snn_event_poll(snn_event *event, int *complete);

/** Waits for the work, and gives the device's clock at the start of its first stage and the end of its last.
 *
 * Times are in nanoseconds, and compare among events of one device. The queue must have ::SNN_QUEUE_TIMING.
 * The event of snn_net_run() has only its end specified.
 */
SNN_API snn_status snn_event_get_times(snn_event *event, uint64_t *start_ns, uint64_t *end_ns);

SNN_API void snn_event_retain(snn_event *event);  /**< Adds a reference. */
SNN_API void snn_event_release(snn_event *event); /**< Drops a reference. The work carries on. */

#endif
