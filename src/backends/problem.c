#include "backends/problem.h"

#include <assert.h>
#include <math.h>

#include "base/arith.h"

resize_tap snni_resize_tap(const problem *p, int axis, int64_t output) {
    assert(p->kind == PROBLEM_RESIZE && (axis == AXIS_H || axis == AXIS_W));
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
