/* Why devices are missing, from the diagnosis that `snn doctor` prints. */
#ifndef SNN_BACKENDS_CL_RUNTIME_TROUBLE_H
#define SNN_BACKENDS_CL_RUNTIME_TROUBLE_H

#include <stdbool.h>

/* Opens the OpenCL library and notes which drivers it would load. Gives whether it is safe to call. Only discovery
 * calls this, once. */
bool snni_cl_may_be_called(void);

/* Each cause and its mend, in one line that lasts as long as the process; "" if nothing is known to be wrong. The
 * first call asks the drivers again, so it is for when something has failed. */
const char *snni_cl_trouble(void);

/* For a machine that lists no GPU: whether that line tells of something broken, or of a GPU that has no driver. */
bool snni_cl_may_hide_gpu(void);

#endif
