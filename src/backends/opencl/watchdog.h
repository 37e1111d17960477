/* Keeping launches short, for drivers that kill a long one, and work-items short, for a driver that ends long loops.
 *
 * Before Mesa 25, llvmpipe counts the iterations of all of a work-item's loops together. After 65,535 it leaves every
 * loop at once, and reports nothing. */
#ifndef SNN_BACKENDS_OPENCL_WATCHDOG_H
#define SNN_BACKENDS_OPENCL_WATCHDOG_H

#include "backends/opencl/device.h"
#include "backends/opencl/stage.h"

/* Sets the device's launch limit, from snn_device_options::launch_limit. */
snn_status snni_set_launch_limit(opencl_device *device, uint64_t option);

/* Among how many launches each of a problem's stages must share its work-groups. */
int64_t snni_launches_needed(const opencl_device *device, const problem *p);

/* Sets the device's `ends_loops`. Unsupported if it does, and the style is the CPU's. */
snn_status snni_find_loop_limit(opencl_device *device);

/* Unsupported if the device might end the stage's loops early. */
snn_status snni_check_loops(const opencl_device *device, const stage_spec *spec);

/* The most terms of a product's sum that one work-item takes. A longer sum is split, whatever that costs, to keep its
 * rounding errors small or its loops whole. */
int64_t snni_longest_sum(const opencl_device *device);

#endif
