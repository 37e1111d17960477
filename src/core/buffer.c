#include "base/structs.h"
#include "core/handles.h"

void snni_buffer_init(snn_buffer *buffer, snn_device *device, uint64_t size) {
    static _Atomic uint64_t buffers_made;
    buffer->serial = atomic_fetch_add_explicit(&buffers_made, 1, memory_order_relaxed) + 1;
    atomic_init(&buffer->references, 1);
    atomic_init(&buffer->mapper, NULL);
    atomic_init(&buffer->mapping, NULL);
    buffer->unmapping = false;
    snn_device_retain(device);
    buffer->device = device;
    buffer->size = size;
}

static snn_status make_buffer(snn_device *device, void *memory, uint64_t size, snn_buffer **buffer) {
    REQUIRE(buffer);
    *buffer = NULL;
    REQUIRE(device);
    TRY(snni_device_check(device));
    if (size > device->info.max_buffer_size)
        return FAIL(SNN_ERROR_OUT_OF_MEMORY, "size is %" PRIu64 " bytes, and the largest buffer on %s is %" PRIu64,
                    size, device->info.name, device->info.max_buffer_size);
    if (memory && size > UINTPTR_MAX - (uintptr_t)memory)
        return INVALID("size is %" PRIu64 " bytes, which from %p would pass the end of memory", size, memory);
    snn_buffer *made;
    TRY(snni_device_note(device, device->backend->buffer_create(device, memory, size, &made)));
    snni_buffer_init(made, device, size);
    *buffer = made;
    return SNN_OK;
}

snn_status snni_buffer_allocate(snn_device *device, uint64_t size, snn_buffer **buffer) {
    return make_buffer(device, NULL, size, buffer);
}

snn_status snn_buffer_create(snn_device *device, uint64_t size, snn_buffer **buffer) {
    return snni_within(__func__, make_buffer(device, NULL, size, buffer));
}

snn_status snn_buffer_wrap(snn_device *device, void *memory, uint64_t size, snn_buffer **buffer) {
    if (buffer)
        *buffer = NULL;
    return snni_within(__func__, memory ? make_buffer(device, memory, size, buffer) : INVALID("memory is NULL"));
}

uint64_t snn_buffer_size(const snn_buffer *buffer) {
    return buffer ? buffer->size : 0;
}

static snn_status get_info(const snn_buffer *buffer, snn_buffer_info *info) {
    REQUIRE(buffer);
    const uint64_t bits = buffer->address | SNN_DEFAULT_ALIGNMENT;
    const snn_buffer_info ours = {
        sizeof ours, bits & -bits, buffer->read_only, buffer->write_only, (uintptr_t)buffer->space, buffer->address};
    return WRITE_STRUCT(info, &ours, write_only, "info");
}

snn_status snn_buffer_get_info(const snn_buffer *buffer, snn_buffer_info *info) {
    return snni_within(__func__, get_info(buffer, info));
}

/* How much of a range lies in its buffer. */
static uint64_t bytes_within(const snn_buffer *buffer, uint64_t offset, uint64_t size) {
    const uint64_t room = buffer && offset < buffer->size ? buffer->size - offset : 0;
    return size < room ? size : room;
}

int snn_buffer_overlaps(const snn_buffer *a, uint64_t a_offset, uint64_t a_size, const snn_buffer *b, uint64_t b_offset,
                        uint64_t b_size) {
    a_size = bytes_within(a, a_offset, a_size);
    b_size = bytes_within(b, b_offset, b_size);
    if (!a_size || !b_size || a->space != b->space)
        return 0;
    const uint64_t a_start = a->address + a_offset, b_start = b->address + b_offset;
    return a_start < b_start ? b_start - a_start < a_size : a_start - b_start < b_size;
}

snn_status snni_buffer_check(const snn_buffer *buffer, const snn_device *device, const char *name) {
    if (!buffer)
        return INVALID("the %s buffer is NULL", name);
    if (buffer->device != device)
        return INVALID("the %s buffer belongs to another device", name);
    if (atomic_load(&buffer->mapper))
        return INVALID("the %s buffer is mapped: unmap it first", name);
    return SNN_OK;
}

snn_status snni_buffer_check_range(const snn_buffer *buffer, const snn_device *device, const char *name,
                                   uint64_t offset, uint64_t size) {
    TRY(snni_buffer_check(buffer, device, name));
    if (offset > buffer->size || size > buffer->size - offset)
        return INVALID("the %s buffer is too small: it has %" PRIu64 " bytes, and %" PRIu64
                       " are needed from offset %" PRIu64,
                       name, buffer->size, size, offset);
    return SNN_OK;
}

void snn_buffer_retain(snn_buffer *buffer) {
    if (buffer)
        add_reference(&buffer->references);
}

void snn_buffer_release(snn_buffer *buffer) {
    if (!buffer || !drop_reference(&buffer->references) || snni_device_inherited(buffer->device))
        return;
    snn_queue *mapper = atomic_load(&buffer->mapper);
    if (mapper && snn_queue_unmap(mapper, buffer, atomic_load(&buffer->mapping), NULL, 0, NULL) != SNN_OK)
        snn_queue_release(mapper);
    snn_device *device = buffer->device;
    device->backend->buffer_release(buffer);
    snn_device_release(device);
}
