/* Cursors over tensors of reals, and the functions of snn/binary.h.
 *
 * FORMULA  A map_formula. */
#ifndef MAP_REALS_H
#define MAP_REALS_H

#include "map/halves.h"

typedef real item;
typedef vec pack;
#define pack_of(value) (pack)(value)
#define load_item load_real
#define store_item store_real
#define load_pack load_vector
#define store_pack store_vector

#include "map/cursor.h"

#define MAP_ADD 0
#define MAP_SUB 1
#define MAP_MUL 2
#define MAP_DIV 3
#define MAP_POW 4
#define MAP_MIN 5
#define MAP_MAX 6
#define MAP_PRELU 7
#define MAP_ZERO 8
#define MAP_IDENTITY 9
#define MAP_SLOPE 10
#define MAP_SLOPE_AT_OUTPUT 11
#define MAP_NORMALISE 12
#define MAP_NORM_GRADIENT 13
#define MAP_PIVOT 14

#if INTEGER
#define as_signed JOIN(as_, VECTOR_OF(WIDEST))

/* A processor traps on a divisor of 0, and may on -1. A product gives the answer to both. */
INLINE vec whole_quotient(vec x, vec y) {
    const vec safe = y + 1 <= 1 ? (vec)1 : y;
    return y + 1 <= 1 ? x * y : JOIN(as_, VECTOR_OF(REAL))(as_signed(x) / as_signed(safe));
}

/* A negative power is 0 but for 1 and -1, whose powers are those of the unsigned exponent. */
INLINE vec whole_power(vec x, vec y) {
    vec result = 1;
    x = (is_below(y, 0) & (x + 1 > 2)) ? (vec)0 : x;
    for (; any_lane(y != 0); y >>= 1, x *= x)
        result = (y & 1) != 0 ? result * x : result;
    return result;
}
#endif

INLINE vec combine(vec x, vec y) {
#if FORMULA == MAP_ADD
    return x + y;
#elif FORMULA == MAP_SUB
    return x - y;
#elif FORMULA == MAP_MUL
    return x * y;
#elif INTEGER
    if (FORMULA == MAP_DIV)
        return whole_quotient(x, y);
    if (FORMULA == MAP_POW)
        return whole_power(x, y);
    if (FORMULA == MAP_PRELU)
        return is_below(x, 0) ? x * y : x;
    return (FORMULA == MAP_MIN ? is_below(y, x) : is_below(x, y)) ? y : x;
#elif FORMULA == MAP_DIV
    return x / y;
#elif FORMULA == MAP_POW
    return power_of(x, y);
#elif FORMULA == MAP_MIN
    return ((y < x) | (y != y)) ? y : x;
#elif FORMULA == MAP_MAX
    return ((y > x) | (y != y)) ? y : x;
#else
    return x < 0 ? x * y : x;
#endif
}

#endif
