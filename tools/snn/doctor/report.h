/* The parts of the doctor's report that only print. */
#ifndef SNN_TOOLS_DOCTOR_REPORT_H
#define SNN_TOOLS_DOCTOR_REPORT_H

#include "backends/cl_runtime/setup/diagnosis.h"

/* The versions of snn and the system, and the variables that steer snn, the loader and the drivers. */
void report_system(void);

void report_loader(const survey *s);
void report_driver(const driver_facts *driver);
void report_nodes(const survey *s);

/* What a process printed, as a quotation. */
void report_output(const char *output);

/* Faults come first. Gives how many there are. */
size_t report_findings(const diagnosis *d);

#endif
