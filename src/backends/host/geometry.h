/* Where pixels and taps lie. An offset is formed only for a position on the image: one in the padding could overflow.
 */
#ifndef SNN_BACKENDS_HOST_GEOMETRY_H
#define SNN_BACKENDS_HOST_GEOMETRY_H

#include "backends/host/kernels.h"
#include "base/arith.h"

/* Empty unless begin < end. */
typedef struct range {
    int64_t begin, end;
} range;

static inline int64_t range_size(range r) {
    return max64(r.end - r.begin, 0);
}

static inline bool range_has(range r, int64_t i) {
    return i >= r.begin && i < r.end;
}

/* The stride of the last axis, or 1 if it makes no difference. */
static inline int64_t last_step(const view *v) {
    return snni_view_last_contiguous(v) ? 1 : v->strides[v->rank - 1];
}

static inline int64_t pixel_offset(const view *image, int64_t n, int64_t y, int64_t x) {
    return n * image->strides[AXIS_N] + y * image->strides[AXIS_H] + x * image->strides[AXIS_W];
}

/* A distance that the image cannot hold is never stepped. */
static inline int64_t step_along(const view *image, int axis, int64_t pixels) {
    return pixels < image->sizes[axis] ? pixels * image->strides[axis] : 0;
}

static inline int64_t pixel_count(const view *image) {
    return image->sizes[AXIS_N] * image->sizes[AXIS_H] * image->sizes[AXIS_W];
}

static inline int64_t tap_offset(const view *filter, int64_t group, int64_t row, int64_t column) {
    return group * filter->strides[FILTER_G] + row * filter->strides[FILTER_H] + column * filter->strides[FILTER_W];
}

static inline place place_at(const problem *p, int64_t n, int64_t y, int64_t x) {
    return (place){pixel_offset(&p->tensors[SLOT_OUTPUT], n, y, x), pixel_offset(&p->tensors[SLOT_RESIDUAL], n, y, x)};
}

/* The input position that a tap of an output reads. */
static inline int64_t tap_position(const window_axis *w, int64_t output, int64_t tap) {
    return output * w->stride + tap * w->dilation - w->pad_begin;
}

static inline bool is_inside(int64_t position, int64_t size) {
    return (uint64_t)position < (uint64_t)size;
}

/* The i below `count` for which 0 <= start + i * step < size. */
static inline range steps_inside(int64_t start, int64_t step, int64_t count, int64_t size) {
    return (range){start < 0 ? ceil_div(-start, step) : 0,
                   start < size ? min64(count, ceil_div(size - start, step)) : 0};
}

/* The taps of an output that are on an image of `size`. */
static inline range taps_on_image(const window_axis *w, int64_t output, int64_t size) {
    return steps_inside(tap_position(w, output, 0), w->dilation, w->taps, size);
}

/* The outputs, of `count`, for which a tap is on an image of `size`. */
static inline range outputs_seeing(const window_axis *w, int64_t tap, int64_t count, int64_t size) {
    return steps_inside(tap_position(w, 0, tap), w->stride, count, size);
}

/* One axis's factor of what an average pooling divides by. */
static inline double taps_counted(const problem *p, const window_axis *w, int64_t output, int64_t size, range seen) {
    if (p->pool.count_padding)
        seen = steps_inside(output * w->stride, w->dilation, w->taps, w->pad_begin + size + w->pad_end);
    return (double)max64(range_size(seen), 1);
}

/* The outputs, of `count`, whose taps are all on an image of `size`. */
static inline range interior_of(const window_axis *w, int64_t count, int64_t size) {
    return steps_inside(-w->pad_begin, w->stride, count, size - (w->taps - 1) * w->dilation);
}

#endif
