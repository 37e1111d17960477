/* The `host` backend: threaded, vectorised C that needs no driver. */
#ifndef SNN_BACKENDS_HOST_HOST_H
#define SNN_BACKENDS_HOST_HOST_H

#include "backends/backend.h"

enum { MAX_HOST_THREADS = 1024 };

/* Fills every field but `is_default`. The strings last as long as the process. */
void snni_host_describe(snn_device_info *info);

/* `threads` is 0 for SNN_HOST_THREADS, else one per usable core. */
snn_status snni_host_open(uint32_t threads, snn_device **device);

#endif
