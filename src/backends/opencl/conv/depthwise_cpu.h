/* The usual windows of depthwise convolution on a processor, and of groups that are narrow enough to run likewise. */
#ifndef SNN_BACKENDS_OPENCL_CONV_DEPTHWISE_CPU_H
#define SNN_BACKENDS_OPENCL_CONV_DEPTHWISE_CPU_H

#include "backends/opencl/device.h"
#include "backends/opencl/stage.h"

/* Whether the functions below take the problem. They are as in an algorithm, and give at most three candidates. */
bool snni_depthwise_cpu_takes(const opencl_device *device, const problem *p);

size_t snni_depthwise_cpu_candidates(const opencl_device *device, const problem *p, candidate *list);
snn_status snni_depthwise_cpu_build(table_plan *p);

#endif
