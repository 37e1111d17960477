/* Elementary functions of vectors: polynomials in f32, and the C library lane by lane in f64. */
#ifndef SNN_BACKENDS_HOST_SIMD_FUNCTIONS_H
#define SNN_BACKENDS_HOST_SIMD_FUNCTIONS_H

#include <float.h>

#include "backends/host/simd/vector.h"

INLINE vec by_lanes(double (*function)(double), vec x) {
    for (int i = 0; i < LANES; i++)
        x[i] = (real)function(x[i]);
    return x;
}

INLINE vec square_root(vec x) {
#ifdef X86
    return X86(sqrt)(x);
#else
    return by_lanes(sqrt, x);
#endif
}

INLINE vec power(vec x, vec y) {
    for (int i = 0; i < LANES; i++)
        x[i] = _Generic(x[i], float : powf, default : pow)(x[i], y[i]);
    return x;
}

INLINE vec truncated_remainder(vec x, vec y) {
    for (int i = 0; i < LANES; i++)
        x[i] = (real)fmod(x[i], y[i]);
    return x;
}

INLINE vec floored_remainder(vec x, vec y) {
    const vec rest = truncated_remainder(x, y);
    return with_sign_of(choose((rest != 0) & ((rest < 0) ^ (y < 0)), rest + y, rest), y);
}

INLINE vec nearest_integer(vec x) {
    const real whole = REAL_BITS == 32 ? R(0x1p23) : R(0x1p52); /* from here on, no real has a fraction */
    return choose(magnitude(x) < whole, with_sign_of(magnitude(x) + whole - whole, x), x);
}

INLINE vec round_down(vec x) {
    const vec nearest = nearest_integer(x);
    return choose(nearest > x, nearest - 1, nearest);
}

#if REAL_BITS == 64

INLINE vec exponential(vec x) {
    return by_lanes(exp, x);
}

INLINE vec exp_of_negative(vec x) {
    return by_lanes(exp, x);
}

INLINE vec expm1_of_negative(vec x) {
    return by_lanes(expm1, x);
}

INLINE vec logarithm(vec x) {
    return by_lanes(log, x);
}

INLINE vec log1p_of_fraction(vec x) {
    return by_lanes(log1p, x);
}

INLINE vec normal_cdf(vec x) {
    return 0.5 * by_lanes(erfc, -M_SQRT1_2 * x);
}

INLINE vec error_function(vec x) {
    return by_lanes(erf, x);
}

#else

#define LN2_HIGH 0x1.62e4p-1F /* has an exact product with any exponent */
#define LN2_LOW 1.42860682e-6F

/* `coefficients` starts with the highest power's. */
INLINE vec polynomial(vec x, const float *coefficients, int count) {
    vec sum = splat(coefficients[0]);
    UNROLLED (i, count - 1)
        sum = sum * x + coefficients[i + 1];
    return sum;
}

/* exp(x) = 2^n (1 + the result). The lowest bits of `exponent` are n + `bias`. */
INLINE vec split_exp(vec x, float bias, uvec *exponent) {
    static const float taylor[] = {1.0F / 5040, 1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 1.0F / 2};
    const float shifter = 0x1.8p23F + bias; /* adding this rounds to an integer */
    const vec shifted = x * R(M_LOG2E) + shifter, n = shifted - shifter;
    const vec r = x - n * LN2_HIGH - n * LN2_LOW;
    *exponent = (uvec)shifted;
    return r + r * r * polynomial(r, taylor, COUNT_OF(taylor));
}

/* The power of two is applied in halves, each of which a float can hold. */
INLINE vec exponential(vec x) {
    uvec exponent;
    const vec excess = split_exp(clip(x, -105, 89), 2 * 127, &exponent);
    const uvec half = exponent >> 1;
    return (1 + excess) * (vec)(half << 23) * (vec)((exponent - half) << 23);
}

/* These two are for x <= 0. What would be subnormal may be 0. */
INLINE vec exp_of_negative(vec x) {
    uvec exponent;
    const vec excess = split_exp(at_least(x, splat(-88)), 127, &exponent), scale = (vec)(exponent << 23);
    return scale + scale * excess;
}

INLINE vec expm1_of_negative(vec x) {
    uvec exponent;
    const vec excess = split_exp(at_least(x, splat(-88)), 127, &exponent), scale = (vec)(exponent << 23);
    return scale * excess + (scale - 1);
}

/* log(1 + x) = 2 atanh(x / (2 + x)), for x from -1/2 to 1. */
INLINE vec log1p_of_fraction(vec x) {
    static const float taylor[] = {2.0F / 15, 2.0F / 13, 2.0F / 11, 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3};
    const vec s = x / (2 + x);
    return x - s * (x - s * s * polynomial(s * s, taylor, COUNT_OF(taylor)));
}

/* x = 2^n m, with m from sqrt(1/2) to sqrt(2). */
INLINE vec logarithm(vec x) {
    const ivec subnormal = x < FLT_MIN;
    const uvec bits = (uvec)choose(subnormal, x * 0x1p23F, x);
    const ivec exponent = (ivec)(bits - (uvec)splat(R(M_SQRT1_2))) >> 23;
    const vec m = (vec)(bits - ((uvec)exponent << 23)), n = __builtin_convertvector(exponent - (subnormal & 23), vec);
    const vec result = n * LN2_HIGH + (n * LN2_LOW + log1p_of_fraction(m - 1));
    return choose(x > 0, choose(x < INFINITY, result, x), choose(x == 0, splat(-INFINITY), splat(NAN)));
}

/* The tail beyond a is exp(-a^2 / 2) t P(t) with t = 1 / (1 + a / 4). P interpolates at Chebyshev nodes, to a relative
 * error of 1.1e-7 for a up to 13.3, where the exponential is 0. */
INLINE vec normal_tail(vec a) {
    static const float fit[] = {0.0294926973F, -0.171137469F, 0.334024762F, -0.249225206F, 0.231871893F,
                                0.0200274354F, 0.107075905F,  0.098044261F, 0.099825714F};
    const vec t = 1 / (1 + 0.25F * a);
    return exp_of_negative(-0.5F * a * a) * t * polynomial(t, fit, COUNT_OF(fit));
}

INLINE vec normal_cdf(vec x) {
    const vec tail = normal_tail(magnitude(x));
    return choose(x < 0, tail, 1 - tail);
}

/* Near 0, where the tails would cancel, it takes its series. */
INLINE vec error_function(vec x) {
    static const float taylor[] = {-1.0F / 1320, 1.0F / 216, -1.0F / 42, 1.0F / 10, -1.0F / 3, 1};
    const vec near = R(M_2_SQRTPI) * x * polynomial(x * x, taylor, COUNT_OF(taylor));
    return choose(magnitude(x) < 0.5F, near, with_sign_of(1 - 2 * normal_tail(R(M_SQRT2) * magnitude(x)), x));
}

#endif

#endif
