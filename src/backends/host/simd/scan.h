/* The common depthwise convolution. A vector of channels moves along a row with its nine weights in registers. Each
 * column of input is loaded once, and added to the sums of all the windows that hold it. */
#ifndef SNN_BACKENDS_HOST_SIMD_SCAN_H
#define SNN_BACKENDS_HOST_SIMD_SCAN_H

#include "backends/host/simd/finish.h"

/* An outlet's numbers, as reals. */
typedef struct scan_ending {
    vec bias;
    real alpha, beta, low, high;
} scan_ending;

/* Adds a column that is tap `tap` of the first open window. */
INLINE void add_column(const scan *s, const real *const rows[3], intptr_t column, vec weights[3][3], int tap,
                       int stride, vec sums[3]) {
    if ((uintptr_t)column >= (uintptr_t)s->columns)
        return;
    UNROLLED (row, 3) {
        const vec value = load(rows[row] + column * s->row_steps[row]);
        UNROLLED (window, tap / stride + 1)
            sums[window] += value * weights[row][tap - window * stride];
    }
}

/* Reads the last columns of the window at `left`, and gives its sum. */
INLINE vec close_window(const scan *s, const real *const rows[3], intptr_t left, vec weights[3][3], int stride,
                        vec sums[3]) {
    UNROLLED (i, stride)
        add_column(s, rows, left + 3 - stride + i, weights, 3 - stride + i, stride, sums);
    const vec sum = sums[0];
    sums[0] = sums[1];
    sums[1] = sums[2];
    sums[2] = splat(0);
    return sum;
}

INLINE void finish_window(const scan *s, const scan_ending *e, intptr_t x, intptr_t channel, vec sum) {
    vec value = e->alpha * sum + e->bias;
    if (s->outlet.residual)
        value += e->beta * load((const real *)s->outlet.residual + (x * s->residual_step + channel));
    store((real *)s->outlet.output + (x * s->output_step + channel), clip(value, e->low, e->high));
}

#ifdef __arm__
/* Sixteen registers cannot hold the weights and the ending at once, and no operand may come from memory. */
APART void finish_row(const scan *s, const scan_ending *shared, intptr_t channel, const vec *sums) {
    const scan_ending e = *shared;
    for (intptr_t x = 0; x < s->pixels; x++)
        finish_window(s, &e, x, channel, sums[x]);
}
#endif

INLINE void scan_vector(const scan *s, const scan_ending *e, intptr_t channel, int stride) {
    const real *rows[3];
    vec weights[3][3], sums[3] = {0};
    UNROLLED (row, 3) {
        rows[row] = (const real *)s->rows[row] + (s->row_steps[row] ? channel : 0);
        UNROLLED (tap, 3)
            weights[row][tap] = load((const real *)s->weights + ((row * 3 + tap) * s->tap_step + channel));
    }
    UNROLLED (tap, 3 - stride)
        add_column(s, rows, s->left + tap, weights, tap, stride, sums);
#ifdef __arm__
    vec closed[SCAN_PIXELS];
    for (intptr_t x = 0; x < s->pixels; x++)
        closed[x] = close_window(s, rows, s->left + x * stride, weights, stride, sums);
    finish_row(s, e, channel, closed);
#else
    for (intptr_t x = 0; x < s->pixels; x++)
        finish_window(s, e, x, channel, close_window(s, rows, s->left + x * stride, weights, stride, sums));
#endif
}

INLINE void scan_row(const scan *shared, int stride) {
    const scan s = *shared; /* a copy, which no store can change */
    scan_ending e = {.alpha = (real)s.outlet.alpha,
                     .beta = (real)s.outlet.beta,
                     .low = (real)s.outlet.low,
                     .high = (real)s.outlet.high};
    for (intptr_t channel = 0; channel < s.vectors * LANES; channel += LANES) {
        e.bias = outlet_bias(&s.outlet, channel);
        scan_vector(&s, &e, channel, stride);
    }
}

static void scan_stride_1(const scan *s) {
    scan_row(s, 1);
}

static void scan_stride_2(const scan *s) {
    scan_row(s, 2);
}

#endif
