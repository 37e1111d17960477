/* The activations of snn/activation.h. */
#ifndef SNN_HLS_ACTIVATION_H
#define SNN_HLS_ACTIVATION_H

#include <math.h>

#include "kernel.h"

/* Keeps a NaN. */
static inline float clip(float x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}

/* Where the gate is 0 so is the limit, even of an infinity. */
static inline float gated(float x, float gate) {
    return gate == 0 ? 0 : x * gate;
}

/* The activations that are cheap enough to build for every lane. It passes on the argument of any other. */
static inline float activate_straight(const job *j, float x) {
    HLS(inline)
    const bool swish = j->activation == JOB_HARD_SWISH;
    const float alpha = j->activation_alpha, beta = j->activation_beta;
    const float ramp = clip((swish ? 1.0F / 6 : alpha) * x + (swish ? 0.5F : beta), 0, 1);
    const float scaled = gated(x, swish ? ramp : alpha);
    switch (j->activation) {
    case JOB_RELU:
        return x < 0 ? 0 : x;
    case JOB_CLIP:
        return clip(x, alpha, beta);
    case JOB_LEAKY_RELU:
        return x < 0 ? scaled : x;
    case JOB_HARD_SIGMOID:
        return ramp;
    case JOB_HARD_SWISH:
        return scaled;
    case JOB_NEG:
        return -x;
    case JOB_ABS:
        return fabsf(x);
    default:
        return x;
    }
}

static inline bool is_curved(int kind) {
    return kind == JOB_TANH || kind == JOB_SIGMOID || (kind >= JOB_SILU && kind <= JOB_FLOOR) || kind == JOB_ERF;
}

/* exp(t) - 1 and log(1 + u) would cancel near 0, where their series take over. */
static inline float less_one(float t, float power) {
    const float series = t * (1 + t * (0.5F + t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720))))));
    return t > -0.25F ? series : power - 1;
}

static inline float log_of_one_more(float u, float logarithm) {
    return u < 1.0F / 32 ? u * (1 - u * (0.5F - u * (1.0F / 3 - u * 0.25F))) : logarithm;
}

/* erf(z) for z >= 0, given exp(-z^2) and 1 / (1 + ERF_SCALE * z): Abramowitz and Stegun's 7.1.26, or the series. */
#define ERF_SCALE 0.3275911F
static inline float error_function(float z, float power, float t) {
    const float q = z * z, series = 1 - q * (1.0F / 3 - q * (0.1F - q * (1.0F / 42 - q * (1.0F / 216))));
    const float tail =
        t * (0.254829592F + t * (-0.284496736F + t * (1.421413741F + t * (-1.453152027F + t * 1.061405429F))));
    return z < 0.5F ? 1.128379167F * z * series : 1 - tail * power;
}

/* The other activations are too large to build for every lane. A kernel has one unit for them all, around one
 * exponential, one logarithm and one divider. */
static inline float activate_curved(const job *j, float x) {
    HLS(inline)
    const int kind = j->activation;
    const bool of_erf = kind == JOB_ERF || kind == JOB_GELU, of_tanh = kind == JOB_TANH;
    const float size = fabsf(x), sign = x < 0 ? -1.0F : 1.0F, z = kind == JOB_GELU ? 0.707106781F * size : size;
    const float logit = kind == JOB_GELU_TANH ? (1.59576912F + 0.0713548163F * x * x) * x : x;
    float exponent = kind == JOB_EXP || kind == JOB_ELU ? x : -logit;
    if (of_erf || of_tanh || kind == JOB_SOFTPLUS)
        exponent = -z * (of_erf ? z : of_tanh ? 2 : 1);
    const float power = expf(exponent), below = less_one(exponent, power);
    const float reciprocal = 1 / (1 + (of_erf ? ERF_SCALE * z : power));
    const float logarithm = logf(kind == JOB_LOG ? x : 1 + power);
    const float error = sign * error_function(z, power, reciprocal);
    switch (kind) {
    case JOB_TANH:
        return -sign * below * reciprocal;
    case JOB_SIGMOID:
        return reciprocal;
    case JOB_SILU:
    case JOB_GELU:
    case JOB_GELU_TANH:
        return gated(x, kind == JOB_GELU ? 0.5F + 0.5F * error : reciprocal);
    case JOB_ELU:
        return x < 0 ? j->activation_alpha * below : x;
    case JOB_SOFTPLUS:
        return (x < 0 ? 0 : x) + log_of_one_more(power, logarithm);
    case JOB_EXP:
        return power;
    case JOB_LOG:
        return logarithm;
    case JOB_SQRT:
        return sqrtf(x);
    case JOB_FLOOR:
        return floorf(x);
    default:
        return error;
    }
}

#endif
