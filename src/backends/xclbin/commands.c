/* Buffers and commands, where XRT asks more of its caller than OpenCL does.
 *
 * XRT's commands keep bare pointers to their buffers and to a fill's pattern. So each command is followed by a marker,
 * and what it needs is held until that completes. */
#include <stdlib.h>
#include <string.h>

#include "backends/xclbin/card.h"

struct pending {
    pending *next;
    cl_event marker;
    cl_mem buffers[SLOT_COUNT];
    unsigned char pattern[128];
};

static void release_pending(pending *p) {
    if (p->marker)
        snni_cl.ReleaseEvent(p->marker);
    for (size_t i = 0; i < SLOT_COUNT && p->buffers[i]; i++)
        snni_cl.ReleaseMemObject(p->buffers[i]);
    free(p);
}

static bool has_ended(const pending *p) {
    cl_int state = CL_QUEUED;
    snni_cl.GetEventInfo(p->marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

/* Unless it is `thorough` it stops at the first that has not ended, which costs little however many wait. */
static void reap(card *c, bool thorough) {
    pthread_mutex_lock(&c->lock);
    pending **link = &c->oldest, *kept = NULL;
    while (*link) {
        pending *p = *link;
        if (has_ended(p)) {
            *link = p->next;
            release_pending(p);
        } else if (thorough) {
            kept = p;
            link = &p->next;
        } else {
            break;
        }
    }
    if (!*link)
        c->newest = kept;
    pthread_mutex_unlock(&c->lock);
}

void snni_card_drain(card *c) {
    for (pending *p; (p = c->oldest);) {
        snni_cl.WaitForEvents(1, &p->marker);
        c->oldest = p->next;
        release_pending(p);
    }
}

snn_status snni_card_finish(snn_queue *queue) {
    const snn_status status = snni_runtime_queue_finish(queue);
    reap((card *)queue->device, true);
    return status;
}

static snn_status hold(const binding *bindings, size_t count, pending **held) {
    *held = calloc(1, sizeof **held);
    if (!*held)
        return NO_HOST_MEMORY();
    for (size_t i = 0, n = 0; i < count; i++)
        if (bindings[i].buffer)
            snni_cl.RetainMemObject((*held)->buffers[n++] = native_buffer(bindings[i].buffer));
    return SNN_OK;
}

/* Follows the command that `held` was made for, and passes on its status. */
static snn_status track(submission *s, pending *held, snn_status status) {
    card *c = (card *)s->queue->device;
    /* With no marker, the command must end now. */
    if (status != SNN_OK || snni_cl.EnqueueMarkerWithWaitList(native_queue(s->queue), 0, NULL, &held->marker)) {
        const cl_int finished = snni_cl.Finish(native_queue(s->queue));
        release_pending(held);
        return status != SNN_OK ? status : snni_cl_status("clFinish", finished);
    }
    reap(c, false);
    pthread_mutex_lock(&c->lock);
    *(c->newest ? &c->newest->next : &c->oldest) = held;
    c->newest = held;
    pthread_mutex_unlock(&c->lock);
    return SNN_OK;
}

snn_status snni_card_write(submission *s, binding to, const void *from, uint64_t size) {
    pending *held;
    TRY(hold(&to, 1, &held));
    return track(s, held, snni_runtime_write(s, to, from, size));
}

snn_status snni_card_read(submission *s, void *to, binding from, uint64_t size) {
    pending *held;
    TRY(hold(&from, 1, &held));
    return track(s, held, snni_runtime_read(s, to, from, size));
}

snn_status snni_card_copy(submission *s, binding to, binding from, uint64_t size) {
    pending *held;
    TRY(hold((const binding[]){to, from}, 2, &held));
    return track(s, held, snni_runtime_copy(s, to, from, size));
}

snn_status snni_card_fill(submission *s, binding to, const void *pattern, size_t pattern_size, uint64_t size) {
    pending *held;
    TRY(hold(&to, 1, &held));
    memcpy(held->pattern, pattern, pattern_size);
    return track(s, held, snni_runtime_fill(s, to, held->pattern, pattern_size, size));
}

snn_status snni_card_unmap(submission *s, snn_buffer *buffer, void *memory) {
    pending *held;
    TRY(hold(&(binding){buffer, 0}, 1, &held));
    return track(s, held, snni_runtime_unmap(s, buffer, memory));
}

static snn_status set_pointer(cl_kernel kernel, size_t index, cl_mem memory) {
    return CL_CALL(SetKernelArg, kernel, (cl_uint)index, sizeof(cl_mem), (const void *)&memory);
}

static snn_status enqueue_task(const card *c, submission *s, kernel_role role, const job *j, const binding *args) {
    const kernel_type *type = &snni_kernel_types[role];
    cl_kernel kernel = c->kernels[role];
    for (size_t i = 0; i < type->argument_count; i++) {
        const kernel_argument a = type->arguments[i];
        if (a.slot == SLOT_COUNT)
            TRY(CL_CALL(SetKernelArg, kernel, (cl_uint)i, sizeof(cl_int), (const char *)j + a.offset));
        else
            TRY(set_pointer(kernel, i, args[a.slot].buffer ? native_buffer(args[a.slot].buffer) : c->dummy));
    }
    const size_t one = 1;
    cl_event *event;
    TRY(snni_runtime_command(s, &event));
    TRY(CL_CALL(EnqueueNDRangeKernel, native_queue(s->queue), kernel, 1, NULL, &one, &one, 0, NULL, event));
    /* A kernel retains its arguments, which would keep released buffers on the card. */
    for (size_t i = 0; type->arguments[i].slot != SLOT_COUNT; i++)
        TRY(set_pointer(kernel, i, c->dummy));
    return SNN_OK;
}

snn_status snni_card_launch(submission *s, kernel_role role, job j, const binding args[SLOT_COUNT]) {
    card *c = (card *)s->queue->device;
    int *const offsets[SLOT_COUNT] = {
        [SLOT_INPUT] = &j.input.offset, [SLOT_OUTPUT] = &j.output.offset,     [SLOT_FILTER] = &j.filter.offset,
        [SLOT_BIAS] = &j.bias.offset,   [SLOT_RESIDUAL] = &j.residual.offset, [SLOT_OTHER] = &j.other.offset};
    for (slot i = 0; i < SLOT_COUNT; i++)
        if (offsets[i] && args[i].buffer)
            *offsets[i] += (int)(args[i].offset / sizeof(float));
    pending *held;
    TRY(hold(args, SLOT_COUNT, &held));
    pthread_mutex_lock(&c->lock);
    const snn_status status = enqueue_task(c, s, role, &j, args);
    pthread_mutex_unlock(&c->lock);
    return track(s, held, status);
}

/* A buffer gets its bank when it first becomes an argument, and XRT may lose what is written before then. Migrating it
 * writes every byte, as memory with error correction needs before a read, and shows at once if the card is full. */
static snn_status settle(card *c, cl_mem memory) {
    kernel_role role = 0;
    while (!c->kernels[role])
        role++;
    pthread_mutex_lock(&c->lock);
    snn_status status = set_pointer(c->kernels[role], 0, memory);
    if (status == SNN_OK)
        status = set_pointer(c->kernels[role], 0, c->dummy);
    pthread_mutex_unlock(&c->lock);
    TRY(status);
    TRY(CL_CALL(EnqueueMigrateMemObjects, c->setup_queue, 1, &memory, 0, 0, NULL, NULL));
    status = CL_CALL(Finish, c->setup_queue);
    /* The caller will release the buffer, which the migration must not outlive. */
    if (status != SNN_OK)
        snni_cl.Finish(c->setup_queue);
    return status;
}

enum { LARGEST_WORD = MOST_LANES * sizeof(float) };

snn_status snni_card_prepare(card *c) {
    cl_int code;
    c->setup_queue = snni_cl.CreateCommandQueue(c->runtime.context, c->runtime.record.id, 0, &code);
    TRY(snni_cl_status("clCreateCommandQueue", code));
    c->dummy = snni_cl.CreateBuffer(c->runtime.context, CL_MEM_READ_WRITE, LARGEST_WORD, NULL, &code);
    TRY(snni_cl_status("clCreateBuffer", code));
    return settle(c, c->dummy);
}

snn_status snni_card_buffer_create(snn_device *device, void *memory, uint64_t size, snn_buffer **buffer) {
    reap((card *)device, true);
    /* Kernels read whole words. XRT gives a caller's memory whole pages on the card. */
    const uint64_t padded = memory ? size : (uint64_t)round_up((int64_t)size, LARGEST_WORD);
    TRY(snni_runtime_buffer_create(device, memory, padded, buffer));
    const snn_status status = settle((card *)device, native_buffer(*buffer));
    if (status != SNN_OK)
        snni_runtime_buffer_release(*buffer);
    if (status == SNN_ERROR_OUT_OF_MEMORY)
        return FAIL(status,
                    "the card has no room for %" PRIu64 " bytes more: this xclbin reaches %" PRIu64
                    " MiB of its memory, as SNN_FPGA_MEMORY set",
                    size, device->info.memory_size >> 20);
    return status;
}
