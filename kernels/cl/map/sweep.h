/* Divides the elements of tensors that have the same sizes among work-items, in vectors along the innermost axis.
 *
 * In the GPU style a work-item takes one vector. In the CPU style it takes a span of them, in runs. Along a run each
 * tensor either streams whole vectors or stays the same, so the inner loop has no index arithmetic.
 *
 * FIXED        1 if the form and the accesses are compiled in, and not read from the shape.
 * FORM         If so, the sweep's form.
 * NAME_ACCESS  If so, for each buffer, its access. */
#ifndef MAP_SWEEP_H
#define MAP_SWEEP_H

#include "common/vector.h"
#include "map/shapes.h"

#if FIXED
#define has_form(s, bits) ((FORM & (bits)) != 0)
#define ACCESS(s, name) name##_ACCESS
#define EACH_OUTER_AXIS(axis, axes) _Pragma("unroll") for (int axis = 1; axis < SWEEP_RANK; axis++) if ((axes) >> axis)
#else
#define has_form(s, bits) (((s)->form & (bits)) != 0)
#define ACCESS(s, name) (s).name.access
#define EACH_OUTER_AXIS(axis, axes) _Pragma("unroll 1") for (int axis = 1; (axes) >> axis; axis++)
#endif

/* Takes the coordinate on the next axis out of `rest`. */
INLINE int split_off(int *rest, divisor by) {
    const int whole = *rest;
    *rest = quotient(whole, by);
    return whole - *rest * (int)by.size;
}

/* An element: its place in the whole sweep, on the innermost axis, and among the lines along that axis. */
typedef struct spot {
    int flat, x, line;
} spot;

INLINE spot spot_at(const sweep_shape *s, int flat) {
    int line = flat;
    const int x = split_off(&line, s->sizes[0]);
    return (spot){flat, x, line};
}

typedef struct run {
    spot first;
    int lanes;           /* in each vector; a run with fewer than WIDTH has one vector */
    int vectors, stride; /* how many it has, and the elements from each to the next */
} run;

/* The run that starts with a vector, and stops before the vector `end`. */
INLINE run run_at(const sweep_shape *s, int vector, int end) {
    run r = {.vectors = 1, .stride = WIDTH};
    int left;
    if (has_form(s, FORM_FLAT)) {
        const bool spread = has_form(s, FORM_SPREAD);
        const int skipped = spread ? vector & (SWEEP_GAP - 1) : 0;
        r.first = spot_at(s, (vector - skipped) * WIDTH + skipped);
        left = s->length - r.first.flat;
        left = spread ? CEIL_DIV(left, SWEEP_GAP) : left;
        if (CPU_STYLE) {
            r.vectors = CEIL_DIV(end - vector, s->period);
            r.stride = s->period * WIDTH;
        }
    } else {
        int line = vector;
        const int x = split_off(&line, s->line_vectors) * WIDTH;
        r.first = (spot){has_form(s, FORM_TAILS) ? line * s->length + x : vector * WIDTH, x, line};
        left = s->length - x;
        if (CPU_STYLE)
            r.vectors = max(min(min(left / WIDTH, end - vector), s->longest), 1);
    }
    r.lanes = has_form(s, FORM_TAILS) ? min(left, WIDTH) : WIDTH;
    return r;
}

INLINE spot spot_of_lane(const sweep_shape *s, run r, int lane) {
    if (has_form(s, FORM_FLAT))
        return spot_at(s, r.first.flat + lane * (has_form(s, FORM_SPREAD) ? SWEEP_GAP : 1));
    return (spot){r.first.flat + lane, r.first.x + lane, r.first.line};
}

/* A work-item's way through its span. */
typedef struct progress {
    int next, last_start, end;
} progress;

INLINE progress span_of(const sweep_shape *s, int item) {
    if (!CPU_STYLE)
        return (progress){item, item, item + 1};
    /* The tail of a flat sweep has a work-item to itself. */
    const int begin = min(item * s->span, s->vectors), end = max(min(begin + s->span, s->vectors), begin + 1);
    return (progress){begin, (has_form(s, FORM_FLAT) ? min(begin + s->period, end) : end) - 1, end};
}

INLINE bool next_run(const sweep_shape *s, progress *p, run *r) {
    if (p->next > p->last_start)
        return false;
    *r = run_at(s, p->next, p->end);
    p->next += has_form(s, FORM_FLAT) ? 1 : r->vectors;
    return true;
}

/* `item` is less than the sweep's number of them. */
#define EACH_RUN(r, s, item) for (progress r##_progress = span_of(s, item); next_run(s, &r##_progress, &r);)

/* Runs over the distance of each vector from the run's first. */
#define EACH_STEP(along, r) \
    _Pragma("unroll 1") for (int along = 0, left = (r).vectors; left > 0; left--, along += (r).stride)

/* A tensor in a sweep. */
typedef struct operand {
    elements data;
    const sweep_shape *sweep;
    const track *track;
    int access;
    int shift; /* added to every offset */
} operand;

#define OPERAND(s, name) ((operand){ELEMENTS(name), &(s).sweep, &(s).name, ACCESS(s, name), 0})

INLINE int offset_at(operand o, spot at) {
    if (o.access & ACCESS_DENSE)
        return o.shift + at.flat;
    int offset = o.shift + (o.access & 1 ? at.x * o.track->steps[0] : 0);
    EACH_OUTER_AXIS (axis, o.access & ACCESS_AXES) {
        const int coordinate = split_off(&at.line, o.sweep->sizes[axis]);
        offset += o.access >> axis & 1 ? coordinate * o.track->steps[axis] : 0;
    }
    return offset;
}

/* `first` is the offset of lane 0. */
INLINE int offset_of_lane(operand o, run r, int first, int lane) {
    if (has_form(o.sweep, FORM_FLAT))
        return offset_at(o, spot_of_lane(o.sweep, r, lane));
    return first + lane * o.track->steps[0];
}

INLINE bool streams(operand o, run r) {
    return o.access & ACCESS_WHOLE && r.lanes == WIDTH;
}

#endif
