#include "core/assertion.h"

#include <stdlib.h>

#include "core/structs.h"

/* One allocation, in which the values and the names follow the ranges. */
typedef struct assertion {
    snn_event *next;
    uint64_t number; /* in the device's list, from 1 */
    size_t count;
    int64_t *values;
    snn_range ranges[];
} assertion;

/* The first value that is out of range, or `count`. */
static size_t first_fault(const assertion *a) {
    size_t i = 0;
    while (i < a->count && a->values[i] >= a->ranges[i].least && a->values[i] <= a->ranges[i].most)
        i++;
    return i;
}

static snn_status judge(const assertion *a) {
    const size_t i = first_fault(a);
    if (i == a->count)
        return SNN_OK;
    return FAIL(SNN_ERROR_OUT_OF_RANGE, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                a->ranges[i].name, a->values[i], a->ranges[i].least, a->ranges[i].most);
}

static void unlist(snn_event **link) {
    snn_event *event = *link;
    *link = event->assertion->next;
    snn_event_release(event);
}

/* Unlists `own`, and a queue's assertions up to the number `last`. If they are `done`, gives the first failure. */
static snn_status settle(snn_device *device, const snn_queue *queue, uint64_t last, const snn_event *own, bool done) {
    if (last == 0 && !own)
        return SNN_OK;
    snn_status status = SNN_OK;
    pthread_mutex_lock(&device->assertions.lock);
    for (snn_event **link = &device->assertions.first; *link;) {
        assertion *a = (*link)->assertion;
        if (*link != own && ((*link)->queue != queue || a->number > last)) {
            link = &a->next;
            continue;
        }
        if (done && status == SNN_OK)
            status = judge(a);
        unlist(link);
    }
    pthread_mutex_unlock(&device->assertions.lock);
    return status;
}

snn_status snni_event_verdict(snn_event *event) {
    const assertion *own = event->assertion;
    const snn_status first = settle(event->device, event->queue, event->assertions_before, own ? event : NULL, true);
    return own && first_fault(own) < own->count ? judge(own) : first;
}

snn_status snni_queue_verdict(const snn_queue *queue, uint64_t count) {
    return settle(queue->device, queue, count, NULL, true);
}

snn_status snni_await_assertions(snn_queue *queue) {
    snn_device *device = queue->device;
    const uint64_t count = snni_assertions_so_far(device);
    if (count)
        TRY(snni_device_note(device, device->backend->queue_finish(queue)));
    return snni_queue_verdict(queue, count);
}

void snni_forget_assertions(const snn_queue *queue) {
    (void)settle(queue->device, queue, snni_assertions_so_far(queue->device), NULL, false);
}

static bool is_complete(snn_event *event) {
    bool complete = false;
    return event->device->backend->event_poll(event, &complete) == SNN_OK && complete;
}

/* Also drops the queue's assertions that have held, since a program may never wait through this library. */
static void enlist(snn_event *event) {
    assertion_list *list = &event->device->assertions;
    pthread_mutex_lock(&list->lock);
    snn_event **link = &list->first;
    for (bool complete = true; *link;) {
        assertion *a = (*link)->assertion;
        const bool ours = (*link)->queue == event->queue;
        complete = complete && (!ours || is_complete(*link));
        if (ours && complete && first_fault(a) == a->count)
            unlist(link);
        else
            link = &a->next;
    }
    snn_event_retain(event);
    *link = event;
    event->assertion->number = atomic_fetch_add(&list->entered, 1) + 1;
    pthread_mutex_unlock(&list->lock);
}

static snn_status copy_ranges(const snn_range *ranges, size_t count, assertion **result) {
    if (count)
        REQUIRE(ranges);
    size_t size = sizeof(assertion);
    for (size_t i = 0; i < count; i++) {
        TRY(CHECK_RESERVED("snn_range", &ranges[i], reserved));
        if (!ranges[i].name)
            return INVALID("ranges[%zu].name is NULL", i);
        size += sizeof *ranges + sizeof(int64_t) + strlen(ranges[i].name) + 1;
    }
    assertion *a = *result = malloc(size);
    if (!a)
        return NO_HOST_MEMORY();
    *a = (assertion){.count = count, .values = (int64_t *)(a->ranges + count)};
    char *name = (char *)(a->values + count);
    for (size_t i = 0; i < count; i++) {
        a->ranges[i] = ranges[i];
        a->ranges[i].name = name;
        name = stpcpy(name, ranges[i].name) + 1;
    }
    return SNN_OK;
}

static snn_status submit(snn_queue *queue, binding from, const snn_range *ranges, size_t count, snn_event *const *wait,
                         size_t wait_count, snn_event **event) {
    REQUIRE(queue);
    const uint64_t size = count < UINT32_MAX ? count * (uint64_t)sizeof(int64_t) : UINT64_MAX;
    TRY(snni_buffer_check_range(from.buffer, queue->device, "given", from.offset, size));
    assertion *a;
    TRY(copy_ranges(ranges, count, &a));
    const backend *b = queue->device->backend;
    submission s;
    snn_event *read = NULL;
    snn_status status = snni_submit_begin(&s, queue, wait, wait_count, true);
    if (status == SNN_OK) {
        status = snni_submit_end(&s, count ? b->read(&s, a->values, from, size) : SNN_OK, &read);
        /* The read may have started all the same. */
        if (status != SNN_OK)
            (void)b->queue_finish(queue);
    }
    if (status != SNN_OK) {
        free(a);
        return status;
    }
    read->assertion = a;
    if (is_complete(read))
        status = judge(a);
    else
        enlist(read);
    if (status == SNN_OK && event)
        *event = read;
    else
        snn_event_release(read);
    return status;
}

snn_status snn_queue_assert(snn_queue *queue, snn_buffer *buffer, uint64_t offset, const snn_range *ranges,
                            size_t count, snn_event *const *wait, size_t wait_count, snn_event **event) {
    if (event)
        *event = NULL;
    const snn_status status = submit(queue, (binding){buffer, offset}, ranges, count, wait, wait_count, event);
    return status == SNN_ERROR_OUT_OF_RANGE ? status : snni_within(__func__, status);
}
