/* Winograd's convolution in one launch, on a processor. */
#ifndef SNN_BACKENDS_OPENCL_CONV_WINOGRAD_CPU_H
#define SNN_BACKENDS_OPENCL_CONV_WINOGRAD_CPU_H

#include "backends/opencl/conv/points.h"

/* Fills in the candidate, and gives 1; or 0 if the device is no processor, or has too little local memory. */
size_t snni_fused_winograd_candidate(const opencl_device *device, const problem *p, const winograd *w, candidate *c);

snn_status snni_fused_winograd_build(table_plan *p, const winograd *w);

#endif
