#include "tune/rig.h"

#include <stdlib.h>

#include "base/clock.h"
#include "core/handles.h"
#include "tune/data.h"

/* A batch is long enough that waiting for its end, which takes some 10 microseconds, does not count. Other work on
 * the machine only ever adds time, so the least of the batches is the best guess. */
enum { BATCH_NS = 1000000, BATCHES = 3, PACKING_BATCHES = 2, MOST_RUNS = 4096 };

static snn_status upload(const rig *r, const problem *p, slot i) {
    const int64_t length = snni_data_length(&p->tensors[i]), period = min64(length, DATA_PERIOD);
    const uint64_t size = snn_type_size(p->tensors[i].type);
    void *block = malloc((size_t)((uint64_t)period * size));
    if (!block)
        return NO_HOST_MEMORY();
    snni_data_generate(p, i, block, period);
    snn_status status = SNN_OK;
    for (int64_t at = 0; at < length && status == SNN_OK; at += period)
        status = snn_queue_write(r->queue, r->args[i].buffer, (uint64_t)at * size, block,
                                 (uint64_t)min64(period, length - at) * size, NULL, 0, NULL);
    const snn_status finished = snn_queue_finish(r->queue);
    free(block);
    return status == SNN_OK ? finished : status;
}

snn_status snni_rig_open(rig *r, snn_device *device, const problem *p) {
    *r = (rig){0};
    TRY(snn_queue_create(device, NULL, &r->queue));
    for (slot i = 0; i < SLOT_COUNT; i++) {
        const view *v = &p->tensors[i];
        if (v->type == SNN_TYPE_NONE)
            continue;
        const int64_t size = (int64_t)snn_type_size(v->type);
        TRY(snni_buffer_allocate(device, (uint64_t)size_mul(snni_data_length(v), size), &r->args[i].buffer));
        r->args[i].offset = (uint64_t)(snni_data_origin(v) * size);
        if (i != SLOT_OUTPUT)
            TRY(upload(r, p, i));
    }
    return SNN_OK;
}

void snni_rig_close(rig *r) {
    snn_queue_release(r->queue);
    for (slot i = 0; i < SLOT_COUNT; i++)
        snn_buffer_release(r->args[i].buffer);
    snn_buffer_release(r->packed);
}

/* What an earlier plan left there could hide that this one does not write it. */
static snn_status poison(const rig *r, snn_buffer **buffer, uint64_t size) {
    static const uint16_t all_ones = UINT16_MAX;
    size += size % sizeof all_ones;
    if (snn_buffer_size(*buffer) < size) {
        snn_buffer_release(*buffer);
        TRY(snni_buffer_allocate(r->queue->device, size, buffer));
    }
    return size ? snn_queue_fill(r->queue, *buffer, 0, &all_ones, sizeof all_ones, size, NULL, 0, NULL) : SNN_OK;
}

static snn_status repeat(const rig *r, bool packing, int64_t runs, int64_t *ns) {
    const backend *b = r->queue->device->backend;
    const binding packed = {r->packed, 0};
    binding args[SLOT_COUNT];
    for (slot i = 0; i < SLOT_COUNT; i++)
        args[i] = i == SLOT_FILTER && r->loaded->packed_filter_size ? packed : r->args[i];
    const uint64_t start = now_ns();
    submission s;
    TRY(snni_submit_begin(&s, r->queue, NULL, 0, false));
    snn_status status = SNN_OK;
    while (runs-- > 0 && status == SNN_OK)
        status = packing ? b->pack(r->loaded, &s, packed, r->args[SLOT_FILTER]) : b->run(r->loaded, &s, args);
    TRY(snni_submit_end(&s, status, NULL));
    TRY(snn_queue_finish(r->queue));
    *ns = max64((int64_t)(now_ns() - start), 1);
    return SNN_OK;
}

snn_status snni_rig_load(rig *r, plan *p) {
    r->loaded = p;
    TRY(poison(r, &r->args[SLOT_OUTPUT].buffer, r->args[SLOT_OUTPUT].buffer->size));
    TRY(poison(r, &r->args[SLOT_WORKSPACE].buffer, p->scratch_size));
    TRY(poison(r, &r->packed, p->packed_filter_size));
    int64_t ns;
    TRY(p->packed_filter_size ? repeat(r, true, 1, &ns) : snn_queue_finish(r->queue));
    return repeat(r, false, 1, &ns);
}

snn_status snni_rig_fetch(const rig *r, void *output) {
    snn_buffer *buffer = r->args[SLOT_OUTPUT].buffer;
    TRY(snn_queue_read(r->queue, buffer, 0, output, buffer->size, NULL, 0, NULL));
    return snn_queue_finish(r->queue);
}

snn_status snni_rig_time(const rig *r, bool packing, int64_t hopeless_ns, uint64_t deadline, int64_t *ns) {
    *ns = INT64_MAX;
    int64_t runs = 1;
    for (int batches = packing ? PACKING_BATCHES : BATCHES; batches > 0;) {
        int64_t spent;
        TRY(repeat(r, packing, runs, &spent));
        *ns = min64(*ns, ceil_div(spent, runs));
        /* A stall must not pass for a whole batch, so one is judged by the best time yet. */
        const bool whole = runs * *ns >= BATCH_NS / 2 || runs == MOST_RUNS;
        if (whole && now_ns() >= deadline)
            break;
        batches -= !whole ? 0 : *ns > hopeless_ns ? 2 : 1;
        runs = min64(ceil_div(BATCH_NS, *ns), MOST_RUNS);
    }
    return SNN_OK;
}
