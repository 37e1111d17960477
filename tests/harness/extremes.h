/* Spoiling an operator's random cases with extreme numbers. */
#ifndef SNN_TESTS_HARNESS_EXTREMES_H
#define SNN_TESTS_HARNESS_EXTREMES_H

#include "harness/draw.h"

/* Registers the test "extremes/OPERATOR.LABEL". Call it from a BEFORE_MAIN function. */
void add_extremes(const char *operator_name, const char *label, recipe wanted);

#endif
