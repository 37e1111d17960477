/* Activation functions and their slopes, on vectors. No exponential overflows unless the result does. */
#ifndef SNN_BACKENDS_HOST_SIMD_ACTIVATE_H
#define SNN_BACKENDS_HOST_SIMD_ACTIVATE_H

#include "backends/host/simd/functions.h"

/* Well before this distance from 0, every gate is exactly 0 or 1, and its slope exactly 0. */
enum { FAR_OUT = 1000 };

/* (1 + tanh(u)) / 2 is sigmoid(2 u), and here 2 u = x (linear + cubic x^2). */
#define GELU_LINEAR R(M_2_SQRTPI *M_SQRT2)
#define GELU_CUBIC R(M_2_SQRTPI *M_SQRT2 * 0.044715)

/* An activation in reals. */
typedef struct curve {
    snn_activation_kind kind;
    real alpha, beta;
} curve;

INLINE curve curve_of(const kernel_activation *a) {
    return (curve){a->kind, (real)a->alpha, (real)a->beta};
}

INLINE vec sigmoid(vec x) {
    const vec e = exp_of_negative(-magnitude(x));
    return choose(x < 0, e, splat(1)) / (1 + e);
}

INLINE vec sigmoid_slope(vec x) {
    const vec e = exp_of_negative(-magnitude(x));
    return e / ((1 + e) * (1 + e));
}

/* From exp(-2|x|) - 1, which keeps its precision near 0. */
INLINE vec hyperbolic_tangent(vec x) {
    const vec less_one = expm1_of_negative(-2 * magnitude(x));
    return with_sign_of(less_one / (2 + less_one), x);
}

/* The bound keeps -infinity from making NaN of the product. */
INLINE vec gated(vec x, vec gate) {
    return at_least(x, splat(-FAR_OUT)) * gate;
}

INLINE vec evaluate(curve a, vec x) {
    switch (a.kind) {
    case SNN_ACTIVATION_LEAKY_RELU:
        return choose(x < 0, a.alpha * x, x);
    case SNN_ACTIVATION_TANH:
        return hyperbolic_tangent(x);
    case SNN_ACTIVATION_SIGMOID:
        return sigmoid(x);
    case SNN_ACTIVATION_HARD_SIGMOID:
        return clip(a.alpha * x + a.beta, 0, 1);
    case SNN_ACTIVATION_HARD_SWISH:
        return gated(x, clip(x + 3, 0, 6) * R(1.0 / 6));
    case SNN_ACTIVATION_SILU:
        return gated(x, sigmoid(x));
    case SNN_ACTIVATION_GELU:
        return gated(x, normal_cdf(x));
    case SNN_ACTIVATION_GELU_TANH:
        return gated(x, sigmoid(x * (GELU_LINEAR + GELU_CUBIC * x * x)));
    case SNN_ACTIVATION_ELU:
        return choose(x < 0, a.alpha * expm1_of_negative(-magnitude(x)), x);
    case SNN_ACTIVATION_SOFTPLUS:
        return at_least(x, splat(0)) + log1p_of_fraction(exp_of_negative(-magnitude(x)));
    case SNN_ACTIVATION_EXP:
        return exponential(x);
    case SNN_ACTIVATION_LOG:
        return logarithm(x);
    case SNN_ACTIVATION_SQRT:
        return square_root(x);
    case SNN_ACTIVATION_FLOOR:
        return round_down(x);
    case SNN_ACTIVATION_NEG:
        return -x;
    case SNN_ACTIVATION_ABS:
        return magnitude(x);
    case SNN_ACTIVATION_ERF:
        return error_function(x);
    default:
        return clip(x, a.alpha, a.beta);
    }
}

APART vec activate_apart(curve a, vec x) {
    return evaluate(a, x);
}

INLINE vec activate(curve a, vec x) {
    return a.kind == SNN_ACTIVATION_CLIP ? clip(x, a.alpha, a.beta) : activate_apart(a, x);
}

INLINE vec only_where(ivec mask, real value) {
    return choose(mask, splat(value), splat(0));
}

/* A bound of NaN is no bound. */
INLINE vec clip_slope(curve a, vec x) {
    return choose((x <= a.alpha) | (x >= a.beta), splat(0), splat(1));
}

/* Of x sigmoid(x (linear + cubic x^2)). */
INLINE vec gated_sigmoid_slope(vec x, real linear, real cubic) {
    x = clip(x, -FAR_OUT, FAR_OUT);
    const vec u = x * (linear + cubic * x * x);
    return sigmoid(u) + x * (linear + 3 * cubic * x * x) * sigmoid_slope(u);
}

/* These two may give anything for NaN. */
INLINE vec slope_at_input(curve a, vec x) {
    switch (a.kind) {
    case SNN_ACTIVATION_LEAKY_RELU:
        return choose(x > 0, splat(1), splat(a.alpha));
    case SNN_ACTIVATION_TANH:
        return 4 * sigmoid_slope(2 * x);
    case SNN_ACTIVATION_SIGMOID:
        return sigmoid_slope(x);
    case SNN_ACTIVATION_HARD_SIGMOID:
        return only_where((a.alpha * x + a.beta > 0) & (a.alpha * x + a.beta < 1), a.alpha);
    case SNN_ACTIVATION_HARD_SWISH:
        return choose(magnitude(x) < 3, (x + R(1.5)) * R(1.0 / 3), only_where(x > 0, 1));
    case SNN_ACTIVATION_SILU:
        return gated_sigmoid_slope(x, 1, 0);
    case SNN_ACTIVATION_GELU:
        return normal_cdf(x) + clip(x, -FAR_OUT, FAR_OUT) * (GELU_LINEAR / 4) * exp_of_negative(R(-0.5) * x * x);
    case SNN_ACTIVATION_GELU_TANH:
        return gated_sigmoid_slope(x, GELU_LINEAR, GELU_CUBIC);
    case SNN_ACTIVATION_ELU:
        return choose(x > 0, splat(1), a.alpha * exp_of_negative(-magnitude(x)));
    case SNN_ACTIVATION_SOFTPLUS:
        return sigmoid(x);
    case SNN_ACTIVATION_EXP:
        return exponential(x);
    case SNN_ACTIVATION_LOG:
        return 1 / x;
    case SNN_ACTIVATION_SQRT:
        return R(0.5) / square_root(x);
    case SNN_ACTIVATION_FLOOR:
        return splat(0);
    case SNN_ACTIVATION_NEG:
        return splat(-1);
    case SNN_ACTIVATION_ABS:
        return with_sign_of(only_where(x != 0, 1), x);
    case SNN_ACTIVATION_ERF:
        return R(M_2_SQRTPI) * exp_of_negative(-x * x);
    default:
        return clip_slope(a, x);
    }
}

INLINE vec slope_at_output(curve a, vec y) {
    switch (a.kind) {
    case SNN_ACTIVATION_LEAKY_RELU:
        return choose(y > 0, splat(1), splat(a.alpha));
    case SNN_ACTIVATION_TANH:
        return (1 - y) * (1 + y);
    case SNN_ACTIVATION_SIGMOID:
        return y * (1 - y);
    case SNN_ACTIVATION_HARD_SIGMOID:
        return only_where((y > 0) & (y < 1), a.alpha);
    case SNN_ACTIVATION_ELU:
        return choose(y > 0, splat(1), y + a.alpha);
    case SNN_ACTIVATION_SOFTPLUS:
        return -expm1_of_negative(-y);
    case SNN_ACTIVATION_EXP:
        return y;
    case SNN_ACTIVATION_LOG:
        return exponential(-y);
    case SNN_ACTIVATION_SQRT:
        return R(0.5) / y;
    case SNN_ACTIVATION_FLOOR:
        return splat(0);
    case SNN_ACTIVATION_NEG:
        return splat(-1);
    default:
        return clip_slope(a, y);
    }
}

#endif
