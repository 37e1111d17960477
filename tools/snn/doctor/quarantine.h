/* Hides from the loader the drivers that crash or hang, so that the other drivers' devices can still be tried. */
#ifndef SNN_TOOLS_DOCTOR_QUARANTINE_H
#define SNN_TOOLS_DOCTOR_QUARANTINE_H

#include "backends/cl_runtime/setup/survey.h"

bool is_deadly(const driver_facts *driver);

/* Makes a folder of ICD files for the other drivers, and points this process's variables at it. After a failure, errno
 * has the cause. */
bool quarantine_start(const survey *s);

/* Removes the folder, if there is one. */
void quarantine_end(void);

#endif
