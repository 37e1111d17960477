/* Registering tests that run an operator on random cases. Call these from a BEFORE_MAIN function. Each test is named
 * OPERATOR/ALGORITHM/LABEL, and `flags` are those of add_test(). */
#ifndef SNN_TESTS_SWEEP_H
#define SNN_TESTS_SWEEP_H

#include "harness/draw.h"

/* Runs each case on every variant of the algorithm, or on the automatic choice. With several `parts`, as many tests
 * share the variants, and so the builds. */
void add_all_variants(const char *operator_name, const char *label, unsigned flags, recipe wanted, uint32_t parts);

/* Runs each case on one variant, which `turn` picks: 0 picks the first. */
void add_one_variant(const char *operator_name, const char *label, unsigned flags, recipe wanted, uint32_t turn);

/* Crosses every trait with every other, where builds are not rationed: the tests "any" have any kind in f32, "types"
 * one type for each case, and "mixed" one for each tensor. */
void add_unrationed(const char *operator_name, recipe wanted, uint32_t parts);

/* The current test's case of that number. */
test_case draw_numbered(const recipe *wanted, int number, int64_t work);

#endif
