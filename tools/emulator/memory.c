/* Buffers. Their memory on the card is apart from the host's, even where they wrap the caller's. */
#include "emulator.h"

/* Bytes that nothing has written are NaN as floats. A kernel may read to the end of a word of this many bytes. */
enum { UNWRITTEN = 0xff, WIDEST_PORT = 128 };

static cl_mem owner_of(cl_mem buffer) {
    return buffer->parent ? buffer->parent : buffer;
}

cl_int place_buffer(cl_mem buffer, const bank_set *banks) {
    buffer = owner_of(buffer);
    if (buffer->memory)
        return has_bank(banks, buffer->bank) ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    size_t bank = 0;
    while (bank < MOST_BANKS && !(has_bank(banks, bank) && the_card.bank_use[bank] + buffer->size <=
                                                               the_card.program->contents.bank_bytes[bank]))
        bank++;
    const size_t size = (buffer->size + WIDEST_PORT - 1) / WIDEST_PORT * WIDEST_PORT;
    if (bank == MOST_BANKS || !(buffer->memory = aligned_alloc(WIDEST_PORT, size)))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    the_card.bank_use[buffer->bank = bank] += buffer->size;
    memset(buffer->memory, UNWRITTEN, size);
    buffer->written = buffer->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (buffer->written)
        memcpy(buffer->memory, buffer->host, buffer->size);
    return CL_SUCCESS;
}

/* A buffer that has not been an argument has a bank only if there is no doubt which. */
static bool is_on_card(cl_mem buffer) {
    const bank_set banks = common_banks();
    return owner_of(buffer)->memory || place_buffer(buffer, &banks) == CL_SUCCESS;
}

/* NULL if the write is lost. */
static unsigned char *for_writing(cl_mem buffer, size_t offset, size_t size) {
    if (!is_on_card(buffer))
        return NULL;
    offset += buffer->origin;
    buffer = owner_of(buffer);
    buffer->written |= size == buffer->size;
    if (!buffer->written) {
        buffer->marks = buffer->marks ? buffer->marks : allocate(buffer->size);
        memset(buffer->marks + offset, 1, size);
    }
    return buffer->memory + offset;
}

static const unsigned char *for_reading(cl_mem buffer, size_t offset, size_t size) {
    const bool placed = is_on_card(buffer);
    offset += buffer->origin;
    buffer = owner_of(buffer);
    if (placed && (buffer->written || (buffer->marks && !memchr(buffer->marks + offset, 0, size))))
        return buffer->memory + offset;
    refuse(CL_INVALID_OPERATION, "a read of device memory that was never written");
    return NULL;
}

cl_int lend_buffer(cl_mem buffer, bool read_only, void **memory) {
    cl_mem owner = owner_of(buffer);
    if (read_only && !owner->written && !owner->marks)
        return refuse(CL_INVALID_OPERATION, "a kernel's input is device memory that was never written");
    /* Which bytes a kernel writes cannot be seen from here. */
    *memory = read_only ? owner->memory + buffer->origin : for_writing(buffer, 0, buffer->size);
    return CL_SUCCESS;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    if (size == 0 || size > LARGEST_BUFFER)
        return made(NULL, CL_INVALID_BUFFER_SIZE, error);
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return made(NULL, CL_INVALID_HOST_PTR, error);
    cl_mem buffer = new_object(sizeof *buffer);
    retain(buffer->context = context);
    buffer->flags = flags;
    buffer->size = size;
    buffer->host = host && flags & CL_MEM_COPY_HOST_PTR ? memcpy(allocate(size), host, size) : host;
    return made(buffer, CL_SUCCESS, error);
}

static bool holds(cl_mem buffer, size_t offset, size_t size) {
    return size && offset <= buffer->size && size <= buffer->size - offset;
}

/* XRT takes any origin here. */
static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                cl_int *error) {
    const cl_buffer_region *region = info;
    if (parent->parent || type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !holds(parent, region->origin, region->size))
        return made(NULL, CL_INVALID_VALUE, error);
    cl_mem buffer = create_buffer(parent->context, flags, region->size, NULL, error);
    if (buffer) {
        retain(buffer->parent = parent);
        buffer->origin = region->origin;
    }
    return buffer;
}

static cl_int retain_buffer(cl_mem buffer) {
    return retain(buffer);
}

static cl_int release_buffer(cl_mem buffer) {
    LOCKED;
    for (cl_mem parent; buffer && drop(buffer); buffer = parent) {
        if (buffer->commands)
            crash("a buffer was released while a command still needs it");
        if (buffer->memory)
            the_card.bank_use[buffer->bank] -= buffer->size;
        if (!(buffer->flags & CL_MEM_USE_HOST_PTR))
            free(buffer->host);
        free(buffer->memory);
        free(buffer->marks);
        calls.clReleaseContext(buffer->context);
        parent = buffer->parent;
        free(buffer);
    }
    return CL_SUCCESS;
}

static cl_int get_buffer_info(cl_mem buffer, cl_mem_info name, QUERY) {
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return ANSWER(cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return ANSWER(size_t, buffer->size);
    case CL_MEM_OFFSET:
        return buffer->parent ? ANSWER(size_t, buffer->origin)
                              : refuse(CL_OUT_OF_HOST_MEMORY, "only a sub-buffer has an offset");
    case CL_MEM_CONTEXT:
        return ANSWER(cl_context, buffer->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(cl_mem, buffer->parent);
    case CL_MEM_HOST_PTR:
        return ANSWER(uintptr_t, buffer->flags & CL_MEM_USE_HOST_PTR ? (uintptr_t)buffer->host : 0);
    default:
        return CL_INVALID_VALUE;
    }
}

/* A write is a fill whose pattern is all of it. */
static cl_int run_fill(cl_event c) {
    unsigned char *to = for_writing(c->buffers[0], c->offset, c->size);
    for (size_t done = 0; to && done < c->size; done += c->pattern_size)
        memcpy(to + done, c->data, c->pattern_size);
    return to ? CL_SUCCESS : refuse(CL_SUCCESS, "a write is lost: the buffer has no bank yet, or its bank is full");
}

static cl_int run_read(cl_event c) {
    const unsigned char *from = for_reading(c->buffers[0], c->offset, c->size);
    if (from)
        memcpy(c->data, from, c->size);
    return from ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static cl_int run_copy(cl_event c) {
    c->data = (void *)for_reading(c->buffers[1], c->from_offset, c->size);
    return c->data ? run_fill(c) : CL_INVALID_OPERATION;
}

static cl_int run_migration(cl_event c) {
    for (size_t i = 0; i < MOST_ARGUMENTS && c->buffers[i]; i++)
        if (!for_writing(c->buffers[i], 0, c->buffers[i]->size))
            return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, "a buffer has no bank to migrate to");
    return CL_SUCCESS;
}

/* The parameters that name a range, and its command. */
#define RANGE size_t offset, size_t size
#define TRANSFER(function, bytes, ...)                                                                                 \
    (struct _cl_event) {                                                                                               \
        .run = (function), .offset = offset, .size = size, .pattern_size = size, .data = (void *)(bytes), .buffers = { \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

static cl_int transfer(cl_command_queue queue, const struct _cl_event *c, bool blocking, EVENTS) {
    if (!holds(c->buffers[0], c->offset, c->size))
        return CL_INVALID_VALUE;
    return enqueue(queue, c, blocking, wait_count, wait, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RANGE, const void *from, EVENTS) {
    return transfer(queue, &TRANSFER(run_fill, from, buffer), blocking, wait_count, wait, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RANGE, void *to, EVENTS) {
    return transfer(queue, &TRANSFER(run_read, to, buffer), blocking, wait_count, wait, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, RANGE, EVENTS) {
    struct _cl_event c = TRANSFER(run_copy, NULL, to, from);
    c.from_offset = from_offset;
    return holds(from, from_offset, size) ? transfer(queue, &c, false, wait_count, wait, event) : CL_INVALID_VALUE;
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, RANGE,
                          EVENTS) {
    if (!pattern_size || 128 % pattern_size || offset % pattern_size || size % pattern_size)
        return CL_INVALID_VALUE;
    struct _cl_event c = TRANSFER(run_fill, pattern, buffer);
    c.pattern_size = pattern_size;
    return transfer(queue, &c, false, wait_count, wait, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, RANGE, EVENTS,
                        cl_int *error) {
    LOCKED;
    if (!holds(buffer, offset, size) || buffer->map_size)
        return made(NULL, refuse(CL_INVALID_VALUE, "a mapping is out of range, or not the buffer's only one"), error);
    buffer->host = buffer->host ? buffer->host : allocate(buffer->size);
    const struct _cl_event c =
        TRANSFER(flags & CL_MAP_WRITE_INVALIDATE_REGION ? NULL : run_read, buffer->host + offset, buffer);
    const cl_int code = enqueue(queue, &c, blocking, wait_count, wait, event);
    buffer->map_offset = offset;
    buffer->map_size = code == CL_SUCCESS ? size : 0;
    buffer->map_writes = flags != CL_MAP_READ;
    return made(code == CL_SUCCESS ? c.data : NULL, code, error);
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *mapping, EVENTS) {
    LOCKED;
    const size_t offset = buffer->map_offset, size = buffer->map_size;
    if (!size || mapping != buffer->host + offset)
        return CL_INVALID_VALUE;
    buffer->map_size = 0;
    return enqueue(queue, &TRANSFER(buffer->map_writes ? run_fill : NULL, mapping, buffer), false, wait_count, wait,
                   event);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags,
                      EVENTS) {
    if (!count || count > MOST_ARGUMENTS || flags & CL_MIGRATE_MEM_OBJECT_HOST)
        return refuse(CL_INVALID_VALUE, "only migration to the card is emulated");
    struct _cl_event c = {.run = run_migration};
    memcpy(c.buffers, buffers, count * sizeof(cl_mem));
    return enqueue(queue, &c, false, wait_count, wait, event);
}

ON_LOAD add_memory_calls(void) {
    calls.clCreateBuffer = create_buffer;
    calls.clCreateSubBuffer = create_sub_buffer;
    calls.clGetMemObjectInfo = get_buffer_info;
    calls.clRetainMemObject = retain_buffer;
    calls.clReleaseMemObject = release_buffer;
    calls.clEnqueueWriteBuffer = write_buffer;
    calls.clEnqueueReadBuffer = read_buffer;
    calls.clEnqueueCopyBuffer = copy_buffer;
    calls.clEnqueueFillBuffer = fill_buffer;
    calls.clEnqueueMapBuffer = map_buffer;
    calls.clEnqueueUnmapMemObject = unmap_buffer;
    calls.clEnqueueMigrateMemObjects = migrate;
}
