/* The `xclbin` backend: kernels that Vitis has compiled beforehand, on an FPGA under XRT. */
#ifndef SNN_BACKENDS_XCLBIN_XCLBIN_H
#define SNN_BACKENDS_XCLBIN_XCLBIN_H

#include "backends/backend.h"

/* Opens "PATH" or "N:PATH". */
snn_status snni_xclbin_open(const char *where, snn_device **device);

#endif
