#include "base/overlap.h"

#include <stdlib.h>
#include <string.h>

bool snni_view_may_repeat(const view *v) {
    if (snni_view_elements(v) == 0)
        return false;
    /* Each axis must step over all that the finer axes reach. */
    for (int axis = 0; axis < v->rank; axis++) {
        const int64_t stride = llabs(v->strides[axis]);
        int64_t finer = 0;
        for (int other = 0; other < v->rank; other++)
            if (other != axis && llabs(v->strides[other]) <= stride)
                finer += (v->sizes[other] - 1) * llabs(v->strides[other]);
        if (v->sizes[axis] > 1 && stride <= finer)
            return true;
    }
    return false;
}

bool snni_views_equal(const view *a, const view *b) {
    const size_t bytes = (size_t)a->rank * sizeof(int64_t);
    return a->type == b->type && a->rank == b->rank && memcmp(a->sizes, b->sizes, bytes) == 0 &&
           memcmp(a->strides, b->strides, bytes) == 0;
}

typedef struct interval {
    int64_t start, length;
} interval;

/* Bytes that hold every element of a view, modulo `period`: axes that step by whole periods drop out. A period of 0
 * drops none. */
static interval footprint(const view *v, int64_t period) {
    const int64_t element = (int64_t)snn_type_size(v->type);
    interval bytes = {0, element};
    for (int axis = 0; axis < v->rank; axis++) {
        const int64_t step = v->strides[axis] * element;
        if (period && step % period == 0)
            continue;
        const int64_t reach = (v->sizes[axis] - 1) * step;
        bytes.start += reach < 0 ? reach : 0;
        bytes.length += llabs(reach);
    }
    return bytes;
}

static bool apart_modulo(const view *a, const view *b, int64_t distance, int64_t period) {
    const interval first = footprint(a, period), second = footprint(b, period);
    const int64_t gap = ((distance + second.start - first.start) % period + period) % period;
    return gap >= first.length && gap + second.length <= period;
}

/* Tries each stride of `steps` as the period. */
static bool interleaved(const view *a, const view *b, int64_t distance, const view *steps) {
    for (int axis = 0; axis < steps->rank; axis++) {
        const int64_t period = llabs(steps->strides[axis]) * (int64_t)snn_type_size(steps->type);
        if (period && apart_modulo(a, b, distance, period))
            return true;
    }
    return false;
}

bool snni_views_may_overlap(const view *a, const view *b, int64_t distance) {
    const interval first = footprint(a, 0), second = footprint(b, 0);
    const int64_t gap = distance + second.start - first.start;
    if (gap >= first.length || -gap >= second.length)
        return false;
    return !interleaved(a, b, distance, a) && !interleaved(a, b, distance, b);
}
