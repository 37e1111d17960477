#include "core/assertion.h"

#include <stdlib.h>

#include "base/structs.h"

/* One allocation, in which the values and the names follow the ranges. */
typedef struct assertion {
    uint64_t buffer_serial, offset; /* where the values were read */
    bool done, reported;
    size_t count;
    int64_t *values;
    snn_range ranges[];
} assertion;

/* An assertion that a queue's work comes after: one of its own, or one that it has waited for. */
typedef struct assertion_entry {
    struct assertion_entry *next;
    snn_event *read; /* retained */
    const snn_queue *queue;
    uint64_t number; /* from 1 */
} entry;

/* The first value that is out of range, or `count`. */
static size_t first_fault(const assertion *a) {
    size_t i = 0;
    while (i < a->count && a->values[i] >= a->ranges[i].least && a->values[i] <= a->ranges[i].most)
        i++;
    return i;
}

/* `read` is a complete event or NULL. */
static bool has_failed(const snn_event *read) {
    return read && read->assertion && first_fault(read->assertion) < read->assertion->count;
}

static snn_status report(const snn_event *read) {
    if (!has_failed(read))
        return SNN_OK;
    assertion *a = read->assertion;
    const size_t i = first_fault(a);
    a->reported = true;
    return FAIL(SNN_ERROR_OUT_OF_RANGE, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                a->ranges[i].name, a->values[i], a->ranges[i].least, a->ranges[i].most);
}

static bool is_done(snn_event *read) {
    bool complete = read->assertion->done;
    if (!complete && read->device->backend->event_poll(read, &complete) == SNN_OK)
        read->assertion->done = complete;
    return read->assertion->done;
}

static void unlist(entry **link) {
    entry *e = *link;
    *link = e->next;
    snn_event_release(e->read);
    free(e);
}

/* Unlists a queue's entries up to the number `last`. If they are `done`, marks their failures as reported, and gives
 * the first that was not yet, retained. */
static snn_event *settle(assertion_list *list, const snn_queue *queue, uint64_t last, bool done) {
    snn_event *first = NULL;
    for (entry **link = &list->first; *link;) {
        entry *e = *link;
        if (e->queue != queue || e->number > last) {
            link = &e->next;
            continue;
        }
        if (done && !e->read->assertion->reported && has_failed(e->read)) {
            e->read->assertion->reported = true;
            if (!first)
                snn_event_retain(first = e->read);
        }
        unlist(link);
    }
    return first;
}

snn_status snni_event_verdict(snn_event *event) {
    if (!event->assertions_before)
        return SNN_OK;
    assertion_list *list = &event->device->assertions;
    pthread_mutex_lock(&list->lock);
    snn_event *first = settle(list, event->queue, event->assertions_before, true), *unused = first;
    if (first && !has_failed(event) && !has_failed(event->checked)) {
        unused = event->checked;
        event->checked = first;
    }
    const snn_status status = report(has_failed(event) ? event : event->checked);
    pthread_mutex_unlock(&list->lock);
    snn_event_release(unused);
    return status;
}

static snn_status settle_queue(const snn_queue *queue, uint64_t count, bool done) {
    if (!count)
        return SNN_OK;
    assertion_list *list = &queue->device->assertions;
    pthread_mutex_lock(&list->lock);
    snn_event *first = settle(list, queue, count, done);
    const snn_status status = report(first);
    pthread_mutex_unlock(&list->lock);
    snn_event_release(first);
    return status;
}

snn_status snni_queue_verdict(const snn_queue *queue, uint64_t count) {
    return settle_queue(queue, count, true);
}

/* The queue's newest entry, or NULL. */
static const entry *last_entry(const assertion_list *list, const snn_queue *queue) {
    const entry *last = NULL;
    for (const entry *e = list->first; e; e = e->next)
        last = e->queue == queue ? e : last;
    return last;
}

snn_status snni_await_assertions(snn_queue *queue) {
    snn_device *device = queue->device;
    pthread_mutex_lock(&device->assertions.lock);
    const entry *last = last_entry(&device->assertions, queue);
    const uint64_t count = last ? last->number : 0;
    pthread_mutex_unlock(&device->assertions.lock);
    if (count)
        TRY(snni_device_note(device, device->backend->queue_finish(queue)));
    return snni_queue_verdict(queue, count);
}

void snni_forget_assertions(const snn_queue *queue) {
    (void)settle_queue(queue, snni_assertions_so_far(queue->device), false);
}

/* Runs of one network on two queues wait for each other only to take turns, and one's bad index is not the other's
 * failure. So a queue's own assertion replaces one about the same memory that it has inherited. */
static bool is_replaced(const entry *e, const snn_event *read) {
    const assertion *old = e->read->assertion, *next = read->assertion;
    return e->read->queue != e->queue && read->queue == e->queue && old->buffer_serial == next->buffer_serial &&
           old->offset == next->offset;
}

/* Adds an entry. It also drops the queue's entries that have nothing left to report, or the list would grow for ever
 * in a program that waits only through OpenCL. A queue runs in order, so polling stops at its first pending read. */
static snn_status enlist(assertion_list *list, snn_event *read, const snn_queue *queue) {
    entry *added = malloc(sizeof *added), **link = &list->first;
    if (!added)
        return NO_HOST_MEMORY();
    for (bool done = true; *link;) {
        const entry *e = *link;
        if (e->queue == queue)
            done = done && is_done(e->read);
        if (e->queue == queue &&
            (e->read->assertion->reported || is_replaced(e, read) || (done && !has_failed(e->read))))
            unlist(link);
        else
            link = &(*link)->next;
    }
    snn_event_retain(read);
    *added = (entry){NULL, read, queue, atomic_fetch_add(&list->entered, 1) + 1};
    *link = added;
    return SNN_OK;
}

static bool is_listed(const assertion_list *list, const snn_event *read, const snn_queue *queue) {
    const entry *e = list->first;
    while (e && (e->read != read || e->queue != queue))
        e = e->next;
    return e;
}

static snn_status inherit(assertion_list *list, const snn_event *awaited, const snn_queue *queue) {
    if (awaited->queue == queue)
        return SNN_OK;
    for (const entry *e = list->first; e && e->number <= awaited->assertions_before; e = e->next)
        if (e->queue == awaited->queue && !e->read->assertion->reported && !is_listed(list, e->read, queue))
            TRY(enlist(list, e->read, queue));
    return SNN_OK;
}

static snn_status follow(assertion_list *list, const submission *s) {
    for (size_t i = 0; i < s->given_wait_count; i++)
        TRY(inherit(list, s->given_wait[i], s->queue));
    if (!s->event)
        return SNN_OK;
    if (s->event->assertion) {
        TRY(enlist(list, s->event, s->queue));
    } else {
        const entry *last = last_entry(list, s->queue);
        if (last && !last->read->assertion->reported)
            snn_event_retain(s->event->checked = last->read);
    }
    s->event->assertions_before = atomic_load(&list->entered);
    return SNN_OK;
}

snn_status snni_follow_assertions(const submission *s) {
    assertion_list *list = &s->queue->device->assertions;
    const bool asserts = s->event && s->event->assertion;
    if (!asserts && (!snni_assertions_so_far(s->queue->device) || (!s->given_wait_count && !s->event)))
        return SNN_OK;
    pthread_mutex_lock(&list->lock);
    const snn_status status = follow(list, s);
    pthread_mutex_unlock(&list->lock);
    return status;
}

static snn_status copy_ranges(const snn_range *ranges, size_t count, assertion **result) {
    if (count)
        REQUIRE(ranges);
    size_t size = sizeof(assertion);
    for (size_t i = 0; i < count; i++) {
        TRY(CHECK_RESERVED("snn_range", &ranges[i], reserved));
        if (!ranges[i].name)
            return INVALID("ranges[%zu].name is NULL", i);
        if (__builtin_add_overflow(size, sizeof *ranges + sizeof(int64_t) + strlen(ranges[i].name) + 1, &size))
            return NO_HOST_MEMORY();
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
    a->buffer_serial = from.buffer->serial;
    a->offset = from.offset;
    submission s;
    snn_status status = snni_submit_begin(&s, queue, wait, wait_count, true);
    if (status != SNN_OK) {
        free(a);
        return status;
    }
    const backend *b = queue->device->backend;
    snn_event *read = s.event;
    read->assertion = a;
    snn_event_retain(read);
    status = snni_submit_end(&s, count ? b->read(&s, a->values, from, size) : SNN_OK, NULL);
    if (status == SNN_OK) {
        pthread_mutex_lock(&queue->device->assertions.lock);
        status = is_done(read) ? report(read) : SNN_OK;
        pthread_mutex_unlock(&queue->device->assertions.lock);
    } else {
        (void)b->queue_finish(queue); /* The read may have started, and must end before its memory is freed. */
    }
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
