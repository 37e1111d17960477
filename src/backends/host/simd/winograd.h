/* The transforms of Winograd's F(m x m, 3x3), on a vector of channels at a time. F(2) evaluates at 0, 1, -1 and
 * infinity, and F(4) also at 2 and -2. Each transform is one pass down the columns and the same pass along the rows.
 *
 * One call transforms one patch, for all the channels that it is given. A point's channels are contiguous and the
 * points lie far apart, so that each point of many patches is one matrix for the product's microkernel.
 *
 * The filter's gradient runs the filter's and the output's transforms backwards, as their transposes. */
#ifndef SNN_BACKENDS_HOST_SIMD_WINOGRAD_H
#define SNN_BACKENDS_HOST_SIMD_WINOGRAD_H

#include "backends/host/simd/fold.h"

/* 3 taps to m + 2 points. */
INLINE void filter_line(vec *to, const vec *g, int m) {
    const vec ends = g[0] + g[2];
    if (m == 2) {
        to[0] = g[0];
        to[1] = (ends + g[1]) * 0.5F;
        to[2] = (ends - g[1]) * 0.5F;
    } else {
        const vec even = g[0] + 4 * g[2], odd = 2 * g[1];
        to[0] = g[0] * 0.25F;
        to[1] = (ends + g[1]) * R(-1.0 / 6);
        to[2] = (ends - g[1]) * R(-1.0 / 6);
        to[3] = (even + odd) * R(1.0 / 24);
        to[4] = (even - odd) * R(1.0 / 24);
    }
    to[m + 1] = g[2];
}

/* m + 2 pixels to m + 2 points. */
INLINE void input_line(vec *to, const vec *d, int m) {
    if (m == 2) {
        to[0] = d[0] - d[2];
        to[1] = d[1] + d[2];
        to[2] = d[2] - d[1];
        to[3] = d[3] - d[1];
    } else {
        const vec even_1 = d[4] - 4 * d[2], odd_1 = d[3] - 4 * d[1], even_2 = d[4] - d[2], odd_2 = d[3] - d[1];
        to[0] = even_2 + 4 * (d[0] - d[2]);
        to[1] = even_1 + odd_1;
        to[2] = even_1 - odd_1;
        to[3] = even_2 + 2 * odd_2;
        to[4] = even_2 - 2 * odd_2;
        to[5] = d[5] - d[3] - 4 * odd_2;
    }
}

/* m + 2 points to m pixels. */
INLINE void output_line(vec *to, const vec *p, int m) {
    const vec even_1 = p[1] + p[2], odd_1 = p[1] - p[2];
    if (m == 2) {
        to[0] = p[0] + even_1;
        to[1] = odd_1 + p[3];
    } else {
        const vec even_2 = p[3] + p[4], odd_2 = p[3] - p[4];
        to[0] = p[0] + even_1 + even_2;
        to[1] = odd_1 + 2 * odd_2;
        to[2] = even_1 + 4 * even_2;
        to[3] = odd_1 + 8 * odd_2 + p[5];
    }
}

/* m pixels of the output's gradient to m + 2 points. */
INLINE void gradient_line(vec *to, const vec *d, int m) {
    const vec even_1 = m == 2 ? d[0] : d[0] + d[2], odd_1 = m == 2 ? d[1] : d[1] + d[3];
    to[0] = d[0];
    to[1] = even_1 + odd_1;
    to[2] = even_1 - odd_1;
    if (m == 4) {
        const vec even_2 = d[0] + 4 * d[2], odd_2 = 2 * d[1] + 8 * d[3];
        to[3] = even_2 + odd_2;
        to[4] = even_2 - odd_2;
    }
    to[m + 1] = d[m - 1];
}

/* m + 2 points to 3 taps of the filter's gradient. */
INLINE void taps_line(vec *to, const vec *p, int m) {
    const vec even_1 = p[1] + p[2], odd_1 = p[1] - p[2];
    if (m == 2) {
        to[0] = p[0] + even_1 * 0.5F;
        to[1] = odd_1 * 0.5F;
        to[2] = p[3] + even_1 * 0.5F;
    } else {
        const vec even_2 = p[3] + p[4], odd_2 = p[3] - p[4];
        to[0] = p[0] * 0.25F + (even_2 - 4 * even_1) * R(1.0 / 24);
        to[1] = (odd_2 - 2 * odd_1) * R(1.0 / 12);
        to[2] = p[5] + (even_2 - even_1) * R(1.0 / 6);
    }
}

typedef enum transform { OF_FILTER, OF_INPUT, OF_GRADIENT, TO_OUTPUT, TO_TAPS } transform;

/* The side of the square that is not points. */
INLINE int side_of(int m, transform which) {
    return which == OF_INPUT ? m + 2 : which == OF_FILTER || which == TO_TAPS ? 3 : m;
}

INLINE void transform_line(vec *to, const vec *from, int m, transform which) {
    if (which == OF_FILTER)
        filter_line(to, from, m);
    else if (which == OF_INPUT)
        input_line(to, from, m);
    else if (which == OF_GRADIENT)
        gradient_line(to, from, m);
    else if (which == TO_OUTPUT)
        output_line(to, from, m);
    else
        taps_line(to, from, m);
}

/* Transforms one column, into that column of `half`. */
INLINE void transform_column(vec half[][MAX_PATCH], int x, const vec *column, int m, transform which) {
    vec line[MAX_PATCH];
    transform_line(line, column, m, which);
    const int length = which >= TO_OUTPUT ? side_of(m, which) : m + 2;
    UNROLLED (y, length)
        half[y][x] = line[y];
}

INLINE void to_points(real *points, int64_t point_step, const void *const pixels[], int64_t channels, int m,
                      transform which) {
    const int side = side_of(m, which);
    for (int64_t c = 0; c < channels; c += LANES) {
        vec half[MAX_PATCH][MAX_PATCH], line[MAX_PATCH];
        UNROLLED (x, side) {
            UNROLLED (y, side) {
                const real *pixel = pixels[y * side + x];
                line[y] = pixel ? load(pixel + c) : splat(0);
            }
            transform_column(half, x, line, m, which);
        }
        UNROLLED (y, m + 2) {
            transform_line(line, half[y], m, which);
            UNROLLED (x, m + 2)
                store(points + ((y * (m + 2) + x) * point_step + c), line[x]);
        }
    }
}

/* Runs a transform of whole vectors, and then once more on a padded copy of the channels that are left. */
APART void with_tail(to_points_kernel *whole, int count, real *points, int64_t point_step, const void *const pixels[],
                     int64_t channels) {
    const int64_t done = channels / LANES * LANES;
    whole(points, point_step, pixels, done);
    if (done == channels)
        return;
    vec tails[MAX_PATCH * MAX_PATCH];
    const void *copies[MAX_PATCH * MAX_PATCH];
    for (int i = 0; i < count; i++) {
        tails[i] = pixels[i] ? load_first((const real *)pixels[i] + done, (int)(channels - done)) : splat(0);
        copies[i] = &tails[i];
    }
    whole(points + done, point_step, copies, LANES);
}

INLINE bool from_points(real *sums, const real *points, int64_t point_step, int rows, int columns, int channels, int m,
                        transform which) {
    const int side = side_of(m, which);
    vec probes[MAX_PATCH] = {{0}};
    for (int c = 0; c < channels; c += LANES) {
        vec half[MAX_PATCH][MAX_PATCH], line[MAX_PATCH];
        UNROLLED (x, m + 2) {
            UNROLLED (y, m + 2)
                line[y] = load(points + ((y * (m + 2) + x) * point_step + c));
            transform_column(half, x, line, m, which);
        }
        UNROLLED (y, side) {
            transform_line(line, half[y], m, which);
            UNROLLED (x, side) {
                probes[x] += which == TO_OUTPUT ? line[x] * line[x] : line[x];
                if (y < rows && x < columns)
                    store(sums + ((y * columns + x) * PANEL + c), line[x]);
            }
        }
    }
    const real probe = join_lanes(REDUCE_SUM, probes[0] + probes[1] + probes[2] + probes[3]);
    return which == TO_OUTPUT ? probe < 0x1p80F : isfinite(probe);
}

#define DEFINE_TO_POINTS(name, m, which)                                                                             \
    static void whole_##name##_##m(void *points, int64_t point_step, const void *const pixels[], int64_t channels) { \
        to_points(points, point_step, pixels, channels, m, which);                                                   \
    }                                                                                                                \
    static void name##_##m(void *points, int64_t point_step, const void *const pixels[], int64_t channels) {         \
        with_tail(whole_##name##_##m, side_of(m, which) * side_of(m, which), points, point_step, pixels, channels);  \
    }
#define DEFINE_FROM_POINTS(name, m, which)                                                                            \
    static bool name##_##m(void *sums, const void *points, int64_t point_step, int rows, int columns, int channels) { \
        return from_points(sums, points, point_step, rows, columns, channels, m, which);                              \
    }
#define DEFINE_WINOGRAD(m)                     \
    DEFINE_TO_POINTS(filter, m, OF_FILTER)     \
    DEFINE_TO_POINTS(input, m, OF_INPUT)       \
    DEFINE_TO_POINTS(gradient, m, OF_GRADIENT) \
    DEFINE_FROM_POINTS(output, m, TO_OUTPUT)   \
    DEFINE_FROM_POINTS(taps, m, TO_TAPS)
#define WINOGRAD_KERNELS(m) \
    { filter_##m, input_##m, gradient_##m, output_##m, taps_##m }

DEFINE_WINOGRAD(2)
DEFINE_WINOGRAD(4)

#endif
