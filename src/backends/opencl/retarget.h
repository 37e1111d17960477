/* Instructions that only the target sm_90a has. NVIDIA's driver compiles for plain sm_90 and refuses them, but its
 * program binaries are PTX text. So a kernel holds them in marked comments, and the text is loaded again, rewritten. */
#ifndef SNN_BACKENDS_OPENCL_RETARGET_H
#define SNN_BACKENDS_OPENCL_RETARGET_H

#include <snn/status.h>

/* The build option that asks for this. */
#define SM_90A_OPTION "-DSM_90A=1"

/* Rewrites the text in place; it never grows. A driver error unless it is PTX for sm_90 that holds a mark. */
snn_status snni_retarget(char *ptx);

#endif
