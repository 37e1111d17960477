/* Keeping launches short, for drivers that kill a long one. */
#ifndef SNN_BACKENDS_OPENCL_WATCHDOG_H
#define SNN_BACKENDS_OPENCL_WATCHDOG_H

#include "backends/opencl/device.h"

/* Sets the device's launch limit, from snn_device_options::launch_limit. */
snn_status snni_set_launch_limit(opencl_device *device, uint64_t option);

/* Among how many launches each of a problem's stages must share its work-groups. */
int64_t snni_launches_needed(const opencl_device *device, const problem *p);

#endif
