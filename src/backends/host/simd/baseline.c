/* The kernels for any processor of the target: 128-bit vectors, as SSE2 and AArch64 have. On 32-bit ARM GCC
 * takes them a lane at a time. */
#define REAL_BITS 32
#define LANES 4
#ifdef __aarch64__
#define TILE_VECTORS 4
#else
#define TILE_VECTORS 2
#endif
#include "backends/host/simd/instance.h"

const instruction_set snni_host_baseline = INSTRUCTION_SET("baseline", 4);
