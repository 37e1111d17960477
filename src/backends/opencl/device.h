/* What the backend knows of an open device. */
#ifndef SNN_BACKENDS_OPENCL_DEVICE_H
#define SNN_BACKENDS_OPENCL_DEVICE_H

#include "backends/cl_runtime/runtime.h"
#include "backends/opencl/program.h"

typedef struct opencl_device {
    runtime_device runtime;
    bool cpu_style;
    bool rehearses;  /* the GPU style on a processor, which is there to be tested */
    bool rusticl;    /* the driver is Mesa's */
    bool llvmpipe;   /* the device is Mesa's GPU in software, which runs neighbouring work-items in a vector's lanes */
    bool ends_loops; /* see watchdog.h */
    bool has_double, has_long;
    cl_uint nvidia;        /* the major compute capability, on NVIDIA's driver; else 0 */
    int vector_width;      /* floats in a vector register, for the CPU kernels: 4, 8 or 16 */
    size_t max_group_size; /* work-items in a work-group of one dimension */
    uint64_t local_memory; /* bytes that a work-group may use */
    uint64_t launch_limit; /* see watchdog.h */
    char defines[96];      /* build options for every kernel; see kernels/cl/common/base.h */
    /* Of kernels with mma and with wgmma, that leave some of `local_memory` free and that do not. Negative once one has
     * been built. */
    atomic_int refusals[2][2];
    program_cache programs;
} opencl_device;

static inline const opencl_device *opencl_of(const snn_device *device) {
    return (const opencl_device *)device;
}

/* Or stands in for them. */
static inline bool has_tensor_cores(const opencl_device *device) {
    return (device->rehearses && device->has_long) || (!device->cpu_style && device->nvidia >= 8);
}

#endif
