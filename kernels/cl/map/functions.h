/* The functions of snn/activation.h that are never fused, so that no other kernel has to parse them. */
#ifndef MAP_FUNCTIONS_H
#define MAP_FUNCTIONS_H

#include "common/vector.h"

/* PoCL 3.1's functions of a vector of angles are wrong for a small one that lies beside a large one. */
#define DEFINE_BY_LANES(name, function)            \
    INLINE vec name(vec x) {                       \
        lanes each = {x};                          \
        EACH_LANE (i, WIDTH) {                     \
            each.lane[i] = function(each.lane[i]); \
        }                                          \
        return each.all;                           \
    }

DEFINE_BY_LANES(sines, sin)
DEFINE_BY_LANES(cosines, cos)
DEFINE_BY_LANES(tangents, tan)

#define apply_sin(x, alpha, beta) sines(x)
#define apply_cos(x, alpha, beta) cosines(x)
#define apply_tan(x, alpha, beta) tangents(x)
#define apply_asin(x, alpha, beta) asin(x)
#define apply_acos(x, alpha, beta) acos(x)
#define apply_atan(x, alpha, beta) atan(x)
#define apply_sinh(x, alpha, beta) sinh(x)
#define apply_cosh(x, alpha, beta) cosh(x)
#define apply_asinh(x, alpha, beta) asinh(x)
#define apply_acosh(x, alpha, beta) acosh(x)
#define apply_atanh(x, alpha, beta) atanh(x)
#define apply_ceil(x, alpha, beta) ceil(x)
#define apply_round(x, alpha, beta) rint(x)
#define apply_sign(x, alpha, beta) ((x) > 0 ? (vec)1 : (x) < 0 ? (vec)-1 : (x))

#endif
