/* Running a job again and again, with another of the library's allocations or OpenCL calls failing each time. */
#ifndef SNN_TESTS_FAULTS_H
#define SNN_TESTS_FAULTS_H

#include "support/test.h"

/* One call of a job. If the fault makes it fail, it must say so, and succeed when it is made again. */
#define STEP(call)                                \
    do {                                          \
        begin_step();                             \
        if (end_step(__FILE__, __LINE__, (call))) \
            OK(call);                             \
    } while (0)

void begin_step(void);
bool end_step(const char *file, int line, snn_status status);

/* A job opens the target with these, checks its own results, and releases all that it made. */
typedef void job_function(const char *selector, const snn_device_options *options);

/* Registers "NAME/allocations" and "NAME/opencl_calls". Call it from a BEFORE_MAIN function. */
void add_job(const char *name, job_function *job);

/* Makes that allocation fail, counting from 1; 0 makes none. Gives whether an earlier such fault was still to come. */
bool fail_allocation(int number);

/* Whether the allocation that is asked for must fail; it then sets errno. For allocations.c. */
bool allocation_fails(void);

#endif
