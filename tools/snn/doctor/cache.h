/* Checks the folder of compiled kernels. */
#ifndef SNN_TOOLS_DOCTOR_CACHE_H
#define SNN_TOOLS_DOCTOR_CACHE_H

#include "backends/cl_runtime/setup/diagnosis.h"

/* Prints a line about the folder, and adds a note if programs will not use what it holds. */
void examine_cache(diagnosis *d);

#endif
