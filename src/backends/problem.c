#include "backends/problem.h"

#include <math.h>

#include "core/arith.h"

resize_tap snni_resize_tap(const problem *p, int axis, int64_t output) {
    const resize_axis *a = &p->resize.axes[axis - AXIS_H];
    const int64_t last = p->tensors[SLOT_INPUT].sizes[axis] - 1;
    double x = fmin(fmax(((double)output + a->shift) * a->inputs / a->outputs - a->origin, 0), (double)last);
    const snn_resize_mode mode = p->resize.mode;
    if (mode == SNN_RESIZE_NEAREST_DOWN || mode == SNN_RESIZE_CEIL)
        x = ceil(mode == SNN_RESIZE_CEIL ? x : x - 0.5);
    else if (mode != SNN_RESIZE_LINEAR)
        x = floor(mode == SNN_RESIZE_FLOOR ? x : x + 0.5);
    const int64_t low = (int64_t)x;
    return (resize_tap){low, min64(low + 1, last), x - (double)low};
}

int64_t snni_view_elements(const view *v) {
    int64_t elements = 1;
    for (int axis = 0; axis < v->rank; axis++)
        elements = size_mul(elements, v->sizes[axis]);
    return elements;
}

void snni_view_reach(const view *v, int64_t *low, int64_t *high) {
    *low = *high = 0;
    for (int axis = 0; axis < v->rank; axis++) {
        const int64_t reach = (v->sizes[axis] - 1) * v->strides[axis];
        *(reach < 0 ? low : high) += reach;
    }
}

bool snni_view_last_contiguous(const view *v) {
    return v->rank == 0 || v->sizes[v->rank - 1] <= 1 || v->strides[v->rank - 1] == 1;
}

int snni_view_vector_width(const view *v, int widest) {
    if (v->type == SNN_TYPE_NONE)
        return widest;
    if (v->rank == 0 || !snni_view_last_contiguous(v))
        return 1;
    /* The lowest set bit among these is the largest power of two that divides them all. */
    uint64_t bits = (uint64_t)widest | v->alignment / snn_type_size(v->type) | (uint64_t)v->sizes[v->rank - 1];
    for (int axis = 0; axis < v->rank - 1; axis++)
        bits |= (uint64_t)v->strides[axis];
    return (int)(bits & -bits);
}
