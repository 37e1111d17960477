/* The microkernel of the common depthwise convolution. One call computes neighbouring pixels of one output row, for
 * whole vectors of contiguous channels, from weights that are [tap][channel].
 *
 * A vector of channels moves along the row with its nine weights in registers. Each column of input is loaded once,
 * and added to the sums of all the windows that hold it. */
#ifndef SNN_BACKENDS_HOST_SIMD_SCAN_H
#define SNN_BACKENDS_HOST_SIMD_SCAN_H

#include "backends/host/simd/finish.h"

/* A fused epilogue's numbers, as reals. */
typedef struct scan_epilogue {
    vec bias;
    real alpha, beta, low, high;
} scan_epilogue;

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

INLINE void finish_window(const scan *s, const scan_epilogue *e, intptr_t x, intptr_t channel, vec sum) {
    vec value = e->alpha * sum + e->bias;
    if (s->epilogue.residual)
        value += e->beta * load((const real *)s->epilogue.residual + (x * s->residual_step + channel));
    store((real *)s->epilogue.output + (x * s->output_step + channel), clip(value, e->low, e->high));
}

#ifdef __arm__
/* Sixteen registers cannot hold the weights and the epilogue at once, and no operand may come from memory. */
APART void finish_row(const scan *s, const scan_epilogue *shared, intptr_t channel, const vec *sums) {
    const scan_epilogue e = *shared;
    for (intptr_t x = 0; x < s->pixels; x++)
        finish_window(s, &e, x, channel, sums[x]);
}
#endif

INLINE void scan_vector(const scan *s, const scan_epilogue *e, intptr_t channel, int stride) {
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
    assert(shared->pixels <= SCAN_PIXELS);
    const scan s = *shared; /* a copy, which no store can change */
    scan_epilogue e = {.alpha = (real)s.epilogue.alpha,
                       .beta = (real)s.epilogue.beta,
                       .low = (real)s.epilogue.low,
                       .high = (real)s.epilogue.high};
    for (intptr_t channel = 0; channel < s.vectors * LANES; channel += LANES) {
        e.bias = fused_bias(&s.epilogue, channel);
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
