/* Size arithmetic. */
#ifndef SNN_BASE_ARITH_H
#define SNN_BASE_ARITH_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For a >= 0 and b > 0. */
static inline int64_t ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* Sums and products of sizes, which are not negative. They stick at INT64_MAX, so that one check at the end of a
 * formula finds an overflow anywhere in it. */
static inline int64_t size_add(int64_t a, int64_t b) {
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static inline int64_t size_mul(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline int64_t round_up(int64_t a, int64_t multiple) {
    return size_mul(ceil_div(a, multiple), multiple);
}

#endif
