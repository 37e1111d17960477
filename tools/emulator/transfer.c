/* Moving a buffer's bytes among the card, the host's copy and the caller's memory, by the steps that XRT takes. */
#include "emulator.h"

static unsigned char *shadow_of(cl_mem buffer) {
    return owner_of(buffer)->shadow + buffer->origin;
}

static unsigned char *memory_of(cl_mem buffer) {
    return owner_of(buffer)->memory + buffer->origin;
}

static unsigned char *mapping_of(cl_mem buffer) {
    return buffer->host ? buffer->host : shadow_of(buffer);
}

static bool is_resident(cl_mem buffer) {
    return buffer->resident || owner_of(buffer)->resident;
}

/* Whether reads, writes and migrations keep `host` and the shadow alike. They forget a part of the caller's memory. */
static bool syncs_host(cl_mem buffer) {
    return buffer->host && !(buffer->parent && buffer->flags & CL_MEM_USE_HOST_PTR);
}

/* Copies the command's range between two copies of its buffer. */
static void carry(cl_event c, unsigned char *to, const unsigned char *from) {
    if (to != from)
        memcpy(to + c->offset, from + c->offset, c->size);
}

static void push(cl_event c, cl_mem buffer) {
    if (is_resident(buffer))
        carry(c, memory_of(buffer), shadow_of(buffer));
}

static void pull(cl_event c, cl_mem buffer) {
    if (is_resident(buffer))
        carry(c, shadow_of(buffer), memory_of(buffer));
}

/* It takes the host's bytes even if the card's are newer. */
static void move_to_card(cl_mem buffer) {
    if (syncs_host(buffer) && buffer->host != shadow_of(buffer))
        memcpy(shadow_of(buffer), buffer->host, buffer->size);
    memcpy(memory_of(buffer), shadow_of(buffer), buffer->size);
    buffer->resident = true;
}

void *lend_buffer(cl_mem buffer) {
    if (!is_resident(buffer) && !(buffer->flags & CL_MEM_WRITE_ONLY))
        move_to_card(buffer);
    buffer->resident = true;
    return memory_of(buffer);
}

static void run_write(cl_event c) {
    cl_mem buffer = c->buffers[0];
    memcpy(shadow_of(buffer) + c->offset, c->data, c->size);
    if (syncs_host(buffer))
        carry(c, buffer->host, shadow_of(buffer));
    push(c, buffer);
}

static void run_read(cl_event c) {
    cl_mem buffer = c->buffers[0];
    pull(c, buffer);
    memmove(c->data, shadow_of(buffer) + c->offset, c->size);
    if (syncs_host(buffer))
        carry(c, buffer->host, shadow_of(buffer));
}

/* It takes both buffers for resident, and passes through both shadows. */
static void run_copy(cl_event c) {
    cl_mem to = c->buffers[0], from = c->buffers[1];
    memcpy(shadow_of(from) + c->from_offset, memory_of(from) + c->from_offset, c->size);
    memcpy(shadow_of(to) + c->offset, shadow_of(from) + c->from_offset, c->size);
    to->resident = true;
    push(c, to);
}

/* Memory that starts a page is taken for the shadow. */
static void run_map(cl_event c) {
    cl_mem buffer = c->buffers[0];
    pull(c, buffer);
    if (!starts_a_page(buffer->host))
        carry(c, mapping_of(buffer), shadow_of(buffer));
}

static void run_unmap(cl_event c) {
    carry(c, shadow_of(c->buffers[0]), mapping_of(c->buffers[0]));
    push(c, c->buffers[0]);
}

static void run_fill(cl_event c) {
    for (size_t done = 0; done < c->size; done += c->pattern_size)
        memcpy(mapping_of(c->buffers[0]) + c->offset + done, c->data, c->pattern_size);
    run_unmap(c);
}

static void run_migration(cl_event c) {
    for (size_t i = 0; i < MOST_ARGUMENTS && c->buffers[i]; i++)
        move_to_card(c->buffers[i]);
}

static void run_empty_migration(cl_event c) {
    for (size_t i = 0; i < MOST_ARGUMENTS && c->buffers[i]; i++)
        c->buffers[i]->resident = true;
}

/* The parameters that name a range, and its command. */
#define RANGE size_t offset, size_t size
#define TRANSFER(function, bytes, ...)                                                                         \
    (struct _cl_event) {                                                                                       \
        .run = (function), .offset = offset, .size = size, .data = (void *)(bytes), .buffers = { __VA_ARGS__ } \
    }

static cl_int transfer(cl_command_queue queue, const struct _cl_event *c, bool blocking, EVENTS) {
    if (!holds(c->buffers[0], c->offset, c->size))
        return CL_INVALID_VALUE;
    return enqueue(queue, c, blocking, wait_count, wait, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RANGE, const void *from, EVENTS) {
    return transfer(queue, &TRANSFER(run_write, from, buffer), blocking, wait_count, wait, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RANGE, void *to, EVENTS) {
    if (buffer->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))
        return refuse(CL_INVALID_OPERATION, "the buffer's flags do not let the host read it");
    return transfer(queue, &TRANSFER(run_read, to, buffer), blocking, wait_count, wait, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, RANGE, EVENTS) {
    if ((from->origin | to->origin) % BASE_ALIGNMENT)
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a copy needs sub-buffers at multiples of 4096");
    struct _cl_event c = TRANSFER(run_copy, NULL, to, from);
    c.from_offset = from_offset;
    return holds(from, from_offset, size) ? transfer(queue, &c, false, wait_count, wait, event) : CL_INVALID_VALUE;
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, RANGE,
                          EVENTS) {
    if (!pattern_size || 128 % pattern_size || offset % pattern_size || size % pattern_size)
        return CL_INVALID_VALUE;
    if (buffer->origin % ((size_t)8 * BASE_ALIGNMENT))
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a fill needs a sub-buffer at a multiple of 32768");
    struct _cl_event c = TRANSFER(run_fill, pattern, buffer);
    c.pattern_size = pattern_size;
    return transfer(queue, &c, false, wait_count, wait, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, RANGE, EVENTS,
                        cl_int *error) {
    LOCKED;
    if (!holds(buffer, offset, size) || buffer->map_size)
        return made(NULL, refuse(CL_INVALID_VALUE, "a mapping is out of range, or not the buffer's only one"), error);
    /* XRT lets this mapping's size and access stand for those of a fill or an unmapping that has yet to run. */
    if (awaits(buffer, run_fill) || awaits(buffer, run_unmap))
        return made(NULL, refuse(CL_INVALID_OPERATION, "a mapping would spoil a fill or an unmapping that waits"),
                    error);
    if (!has_place(buffer))
        return made(NULL, CL_OUT_OF_HOST_MEMORY, error);
    const struct _cl_event c =
        TRANSFER(flags & CL_MAP_WRITE_INVALIDATE_REGION ? NULL : run_map, mapping_of(buffer) + offset, buffer);
    const cl_int code = enqueue(queue, &c, blocking, wait_count, wait, event);
    buffer->map_offset = offset;
    buffer->map_size = code == CL_SUCCESS ? size : 0;
    buffer->map_writes = flags != CL_MAP_READ;
    return made(code == CL_SUCCESS ? c.data : NULL, code, error);
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *mapping, EVENTS) {
    LOCKED;
    const size_t offset = buffer->map_offset, size = buffer->map_size;
    if (!size || mapping != mapping_of(buffer) + offset)
        return CL_INVALID_VALUE;
    buffer->map_size = 0;
    return enqueue(queue, &TRANSFER(buffer->map_writes ? run_unmap : NULL, mapping, buffer), false, wait_count, wait,
                   event);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags,
                      EVENTS) {
    if (!count || count > MOST_ARGUMENTS || flags & CL_MIGRATE_MEM_OBJECT_HOST)
        return refuse(CL_INVALID_VALUE, "only migration to the card is emulated");
    struct _cl_event c = {.run = flags ? run_empty_migration : run_migration};
    memcpy(c.buffers, buffers, count * sizeof(cl_mem));
    return enqueue(queue, &c, false, wait_count, wait, event);
}

ON_LOAD add_transfer_calls(void) {
    calls.clEnqueueWriteBuffer = write_buffer;
    calls.clEnqueueReadBuffer = read_buffer;
    calls.clEnqueueCopyBuffer = copy_buffer;
    calls.clEnqueueFillBuffer = fill_buffer;
    calls.clEnqueueMapBuffer = map_buffer;
    calls.clEnqueueUnmapMemObject = unmap_buffer;
    calls.clEnqueueMigrateMemObjects = migrate;
}
