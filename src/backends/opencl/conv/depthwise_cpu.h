/* The depthwise algorithm for the usual windows on a processor. */
#ifndef SNN_BACKENDS_OPENCL_CONV_DEPTHWISE_CPU_H
#define SNN_BACKENDS_OPENCL_CONV_DEPTHWISE_CPU_H

#include "backends/opencl/device.h"
#include "backends/opencl/stage.h"

/* Whether the functions below take the problem. They are as in an algorithm. */
bool snni_depthwise_cpu_takes(const opencl_device *device, const problem *p);

size_t snni_depthwise_cpu_candidates(const opencl_device *device, const problem *p, candidate list[MAX_CANDIDATES]);
snn_status snni_depthwise_cpu_build(table_plan *p);

#endif
