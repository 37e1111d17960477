/* Counts of cases by the FPGA kernel that they are for, over all the processes of a run. */
#ifndef SNN_TESTS_TALLY_H
#define SNN_TESTS_TALLY_H

#include <stdbool.h>

typedef enum outcome { CASE_PASSED, CASE_FAILED, CASE_UNSUPPORTED, OUTCOME_COUNT } outcome;

/* Names the kernel that the current case is for; NULL for none. A test that fails counts against it. */
void begin_counted_case(const char *kernel);
void end_counted_case(outcome how);

/* Follows each test. Gives whether it had cases, and all were unsupported. */
bool end_counted_test(bool failed);

/* Prints nothing if no case was counted. */
void print_tally(void);

#endif
