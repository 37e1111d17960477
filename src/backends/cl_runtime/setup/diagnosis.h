/* What is wrong with a set-up, and how to mend it. */
#ifndef SNN_BACKENDS_CL_RUNTIME_SETUP_DIAGNOSIS_H
#define SNN_BACKENDS_CL_RUNTIME_SETUP_DIAGNOSIS_H

#include "backends/cl_runtime/setup/text.h"

enum { MAX_FINDINGS = 48 };

/* A fault is something broken; a note is of something that is only absent or unused. */
typedef enum gravity { NOTE, FAULT } gravity;

typedef struct finding {
    gravity gravity;
    char cause[3 * TEXT_SIZE];
    char mend[4 * TEXT_SIZE]; /* each command is between backquotes */
} finding;

typedef struct diagnosis {
    size_t count;
    finding findings[MAX_FINDINGS + 1]; /* the last takes what there is no room for */
} diagnosis;

finding *snni_add_finding(diagnosis *d, gravity how_grave);

/* Adds what the survey shows. Drivers that are untried get no finding. */
void snni_diagnose(const survey *s, diagnosis *d);

/* The parts of that which concern the hardware: nodes, and drivers that are missing or unregistered. Gives whether a
 * driver is installed but not registered. */
bool snni_diagnose_hardware(const survey *s, diagnosis *d);

bool snni_has_gpu_node(const survey *s);

/* The value of RUSTICL_ENABLE for the machine's GPUs, or "" if rusticl drives none of them. */
void snni_rusticl_drivers(const survey *s, char names[NAME_SIZE]);

#endif
