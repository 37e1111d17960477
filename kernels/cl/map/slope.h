/* The slopes of the functions in common/activation.h.
 *
 * SLOPE  One of the macros below: slope_ of the function's argument, or output_slope_ of its value. */
#ifndef MAP_SLOPE_H
#define MAP_SLOPE_H

#include "common/activation.h"

#define either(condition, yes, no) ((condition) ? (vec)(yes) : (vec)(no))

/* The slope of the logistic function, in a form that neither overflows nor cancels. */
INLINE vec bell(vec x) {
    const vec e = exp(-fabs(x));
    return e / ((R(1.0) + e) * (R(1.0) + e));
}

/* Beyond these bounds a gate is 0 or 1 even in double. Within them, no product is of an infinity and 0. */
INLINE vec bounded(vec x) {
    return apply_clip(x, -R(1000.0), R(1000.0));
}

INLINE vec gelu_tanh_slope(vec x) {
    const vec linear = R(1.5957691216057307) * x, cubic = R(0.071354816272600249) * x * x * x;
    return logistic(linear + cubic) + (linear + R(3.0) * cubic) * bell(linear + cubic);
}

/* A bound of a clip, as it stands in an output of the input's type. */
INLINE real as_stored(real bound) {
    const float single = (float)bound, narrowable = ODD_FLOAT(, single, bound);
    if (input_TYPE == F16) {
        ushort bits;
        vstore_half_rte(narrowable, 0, (half *)&bits);
        return vload_half(0, (const half *)&bits);
    }
    if (input_TYPE == BF16)
        return as_float((as_uint(narrowable) + 0x7FFF + (as_uint(narrowable) >> 16 & 1)) & 0xFFFF0000);
    return input_TYPE == F32 ? single : bound;
}

#define between(x, low, high, slope) either(((x) > (low)) & ((x) < (high)), slope, 0)

#define slope_none(x, alpha, beta) (vec)1
#define slope_relu(x, alpha, beta) either((x) > 0, 1, 0)
#define slope_clip(x, alpha, beta) between(x, alpha, beta, 1)
#define slope_leaky_relu(x, alpha, beta) either((x) > 0, 1, alpha)
#define slope_tanh(x, alpha, beta) (R(4.0) * bell(R(2.0) * (x)))
#define slope_sigmoid(x, alpha, beta) bell(x)
#define slope_hard_sigmoid(x, alpha, beta) between((alpha) * (x) + (beta), 0, 1, alpha)
#define slope_hard_swish(x, alpha, beta) either((x) >= 3, 1, either((x) > -3, ((x) + R(1.5)) * (R(1.0) / 3), 0))
#define slope_silu(x, alpha, beta) (logistic(x) + bounded(x) * bell(x))
#define slope_gelu(x, alpha, beta) (normal_below(x) + R(0.39894228040143268) * bounded(x) * exp(-R(0.5) * (x) * (x)))
#define slope_gelu_tanh(x, alpha, beta) gelu_tanh_slope(bounded(x))
#define slope_elu(x, alpha, beta) either((x) > 0, 1, (alpha)*exp(x))
#define slope_softplus(x, alpha, beta) logistic(x)
#define slope_exp(x, alpha, beta) exp(x)
#define slope_log(x, alpha, beta) (R(1.0) / (x))
#define slope_sqrt(x, alpha, beta) (R(0.5) / sqrt(x))
#define slope_floor(x, alpha, beta) (vec)0
#define slope_neg(x, alpha, beta) (vec)(-1)
#define slope_abs(x, alpha, beta) either((x) > 0, 1, either((x) < 0, -1, 0))
#define slope_erf(x, alpha, beta) (R(1.1283791670955126) * exp(-(x) * (x)))

#define output_slope_none slope_none
#define output_slope_relu slope_relu
#define output_slope_clip(y, alpha, beta) between(y, as_stored(alpha), as_stored(beta), 1)
#define output_slope_leaky_relu slope_leaky_relu
#define output_slope_tanh(y, alpha, beta) ((R(1.0) - (y)) * (R(1.0) + (y)))
#define output_slope_sigmoid(y, alpha, beta) ((y) * (R(1.0) - (y)))
#define output_slope_hard_sigmoid(y, alpha, beta) between(y, 0, 1, alpha)
#define output_slope_elu(y, alpha, beta) either((y) > 0, 1, (y) + (alpha))
#define output_slope_softplus(y, alpha, beta) (-expm1(-(y)))
#define output_slope_exp(y, alpha, beta) (y)
#define output_slope_log(y, alpha, beta) exp(-(y))
#define output_slope_sqrt(y, alpha, beta) (R(0.5) / (y))
#define output_slope_floor slope_floor
#define output_slope_neg slope_neg

INLINE vec times_slope(vec gradient, vec x, const blend_shape *blend) {
    const vec slope = SLOPE(x, real_of(blend->activation_alpha), real_of(blend->activation_beta));
    return x != x ? x : either(slope == 0, 0, gradient * slope);
}

#endif
