/* The activation functions in float64. */
#ifndef SNN_TESTS_ACTIVATION_H
#define SNN_TESTS_ACTIVATION_H

#include "harness/case.h"

/* Of those that can be fused, and have gradients. */
enum { ACTIVATION_COUNT = SNN_ACTIVATION_ERF + 1 };

double activate(const snn_activation *function, double x);

/* A function with the coefficients that networks mostly give it. */
snn_activation usual_activation(snn_activation_kind kind);

/* Whether SNN_GRADIENT_FROM_OUTPUT takes the function. */
bool output_tells_slope(const snn_activation *function);

void describe_activation(const snn_activation *function, FILE *to);

#endif
