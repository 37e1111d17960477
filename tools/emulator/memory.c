/* Buffers, and their banks. Their memory on the card is apart from the host's, even where they wrap the caller's. */
#include "emulator.h"

/* Bytes that nothing has written are NaN as floats. A kernel may read to the end of a word of this many bytes. */
enum { UNWRITTEN = 0xff, WIDEST_PORT = 128 };

/* At least `size` bytes, up to a multiple of the alignment. */
static unsigned char *unwritten(size_t alignment, size_t size) {
    size = (size + alignment - 1) / alignment * alignment;
    void *memory = aligned_alloc(alignment, size);
    if (!memory)
        crash("the host is out of memory");
    return memset(memory, UNWRITTEN, size);
}

bool place_buffer(cl_mem buffer, const bank_set *banks) {
    buffer = owner_of(buffer);
    if (buffer->memory)
        return true;
    size_t bank = 0;
    while (bank < MOST_BANKS && !(has_bank(banks, bank) && the_card.bank_use[bank] + buffer->size <=
                                                               the_card.program->contents.bank_bytes[bank]))
        bank++;
    if (bank == MOST_BANKS)
        return false;
    the_card.bank_use[buffer->bank = bank] += buffer->size;
    buffer->memory = unwritten(WIDEST_PORT, buffer->size);
    buffer->shadow = starts_a_page(buffer->host) ? buffer->host : unwritten(WIDEST_PORT, buffer->size);
    if (buffer->host && buffer->host != buffer->shadow && !(buffer->flags & CL_MEM_WRITE_ONLY))
        memcpy(buffer->shadow, buffer->host, buffer->size);
    return true;
}

bool has_place(cl_mem buffer) {
    if (owner_of(buffer)->memory)
        return true;
    const bank_set banks = common_banks();
    return place_buffer(buffer, &banks);
}

static cl_mem new_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host) {
    cl_mem buffer = new_object(sizeof *buffer);
    retain(buffer->context = context);
    buffer->flags = flags;
    buffer->size = size;
    buffer->host = flags & OWN_HOST_MEMORY ? unwritten(BASE_ALIGNMENT, size) : host;
    if (buffer->host && host && flags & CL_MEM_COPY_HOST_PTR)
        memcpy(buffer->host, host, size);
    return buffer;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    LOCKED;
    if (size == 0 || size > LARGEST_BUFFER)
        return made(NULL, CL_INVALID_BUFFER_SIZE, error);
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return made(NULL, CL_INVALID_HOST_PTR, error);
    cl_mem buffer = new_buffer(context, flags, size, host);
    /* It gets its bank now if there is no doubt which. */
    const bank_set banks = common_banks(), none = {{0}};
    if (memcmp(&banks, &none, sizeof none) == 0 || place_buffer(buffer, &banks))
        return made(buffer, CL_SUCCESS, error);
    calls.clReleaseMemObject(buffer);
    return made(NULL, refuse(CL_OUT_OF_HOST_MEMORY, "the bank is full"), error);
}

/* XRT takes any origin here. A sub-buffer inherits its parent's flags, even those that allocate memory for it alone. */
static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                cl_int *error) {
    const cl_buffer_region *region = info;
    if (parent->parent || type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !holds(parent, region->origin, region->size))
        return made(NULL, CL_INVALID_VALUE, error);
    const cl_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    flags |= parent->flags & (flags & access ? ~access : ~(cl_mem_flags)0);
    cl_mem buffer =
        new_buffer(parent->context, flags, region->size, parent->host ? parent->host + region->origin : NULL);
    retain(buffer->parent = parent);
    buffer->origin = region->origin;
    return made(buffer, CL_SUCCESS, error);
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
        if (buffer->shadow != buffer->host)
            free(buffer->shadow);
        if (buffer->flags & OWN_HOST_MEMORY)
            free(buffer->host);
        free(buffer->memory);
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
        return ANSWER(uintptr_t, (uintptr_t)buffer->host);
    default:
        return CL_INVALID_VALUE;
    }
}

ON_LOAD add_memory_calls(void) {
    calls.clCreateBuffer = create_buffer;
    calls.clCreateSubBuffer = create_sub_buffer;
    calls.clGetMemObjectInfo = get_buffer_info;
    calls.clRetainMemObject = retain_buffer;
    calls.clReleaseMemObject = release_buffer;
}
