#include <stdlib.h>

#include "core/assertion.h"

void snni_event_init(snn_event *event, snn_device *device, bool timed) {
    atomic_init(&event->references, 1);
    snn_device_retain(device);
    event->device = device;
    event->timed = timed;
}

static snn_status wait_for(snn_event *event) {
    REQUIRE(event);
    TRY(snni_device_check(event->device));
    TRY(snni_device_note(event->device, event->device->backend->event_wait(event)));
    return snni_event_verdict(event);
}

static snn_status poll_event(snn_event *event, int *complete) {
    REQUIRE(event);
    REQUIRE(complete);
    TRY(snni_device_check(event->device));
    bool done = false;
    TRY(snni_device_note(event->device, event->device->backend->event_poll(event, &done)));
    *complete = done;
    return done ? snni_event_verdict(event) : SNN_OK;
}

static snn_status get_times(snn_event *event, uint64_t *start_ns, uint64_t *end_ns) {
    REQUIRE(event);
    REQUIRE(start_ns);
    REQUIRE(end_ns);
    if (!event->timed)
        return INVALID("the event's queue was made without SNN_QUEUE_TIMING");
    TRY(wait_for(event));
    return snni_device_note(event->device, event->device->backend->event_times(event, start_ns, end_ns));
}

snn_status snn_event_wait(snn_event *event) {
    return snni_within(__func__, wait_for(event));
}

snn_status snn_event_poll(snn_event *event, int *complete) {
    return snni_within(__func__, poll_event(event, complete));
}

snn_status snn_event_get_times(snn_event *event, uint64_t *start_ns, uint64_t *end_ns) {
    return snni_within(__func__, get_times(event, start_ns, end_ns));
}

void snn_event_retain(snn_event *event) {
    if (event)
        add_reference(&event->references);
}

void snn_event_release(snn_event *event) {
    while (event && drop_reference(&event->references) && !snni_device_inherited(event->device)) {
        snn_device *device = event->device;
        snn_event *checked = event->checked;
        free(event->assertion);
        device->backend->event_release(event);
        snn_device_release(device);
        event = checked;
    }
}
