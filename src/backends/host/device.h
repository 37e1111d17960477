/* What the parts of the `host` backend share. */
#ifndef SNN_BACKENDS_HOST_DEVICE_H
#define SNN_BACKENDS_HOST_DEVICE_H

#include "backends/backend.h"
#include "backends/host/cpu.h"
#include "backends/host/threads.h"

typedef struct host_device {
    snn_device base;
    thread_pool *pool;
    cpu_features features;
} host_device;

extern const backend snni_host_backend;

static inline thread_pool *pool_of(const snn_device *device) {
    return ((const host_device *)device)->pool;
}

static inline cpu_features features_of(const snn_device *device) {
    return ((const host_device *)device)->features;
}

/* NULL for an unused slot. */
static inline void *address_of(binding at) {
    return at.buffer ? (void *)(uintptr_t)(at.buffer->address + at.offset) : NULL;
}

void snni_host_identify(const snn_device *device, char identity[DEVICE_IDENTITY_SIZE]);
void snni_host_close(snn_device *device);

#endif
