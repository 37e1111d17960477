#include "backends/opencl/map/sweep.h"

#include <stdio.h>

_Static_assert(SWEEP_RANK == SNN_MAX_RANK, "the kernels take every rank");

enum { GPU_VECTOR_BYTES = 16, WIDEST = 16, FIXED_FROM = 1 << 16 };

/* In vectors. A span stays in the cache while the runs of a flat sweep take turns over it. */
enum { LEAST_SPAN = 32, MOST_SPAN = 1024, SPANS_PER_UNIT = 4, LONGEST_PERIOD = 31 };

int snni_sweep_width(const opencl_device *device, snn_type type) {
    const int bytes = device->cpu_style ? device->profile.vector_width * (int)sizeof(float) : GPU_VECTOR_BYTES;
    return (int)min64(bytes / (int)snn_type_size(type), WIDEST);
}

/* A processor predicts the branches. A GPU would have to index the shape, which moves it to slow memory. */
bool snni_fixes_access(const opencl_device *device, int64_t elements) {
    return device->runtime.base.info.kind != SNN_DEVICE_CPU || elements >= FIXED_FROM;
}

static bool starts_aligned(const opencl_device *device, const view *v, int width) {
    return device->cpu_style || v->alignment >= (size_t)width * snn_type_size(v->type);
}

bool snni_lines_are_whole(const opencl_device *device, const view *v, int width) {
    for (int axis = 0; axis < v->rank - 1; axis++)
        if (!device->cpu_style && v->strides[axis] % width)
            return false;
    return snni_view_last_contiguous(v) && starts_aligned(device, v, width);
}

void snni_align_to_step(view *v, int64_t step) {
    while (step * (int64_t)snn_type_size(v->type) % v->alignment)
        v->alignment /= 2;
}

void snni_stage_exact_division(stage_spec *spec, const opencl_device *device) {
    if (device->profile.exact_division)
        snni_stage_option(spec, "-cl-fp32-correctly-rounded-divide-sqrt");
}

static int64_t line_length(const sweep *s) {
    const view *output = &s->views[SLOT_OUTPUT];
    return output->sizes[output->rank - 1];
}

static int access_of(const sweep *s, slot i, int form) {
    const view *v = &s->views[i];
    if (v->type == SNN_TYPE_NONE)
        return ACCESS_ABSENT;
    int axes = 0;
    int64_t inner = 1;
    bool dense = true;
    for (int axis = v->rank - 1; axis >= 0; axis--) {
        axes |= (v->strides[axis] != 0) << (v->rank - 1 - axis);
        dense &= v->sizes[axis] == 1 || v->strides[axis] == inner;
        inner *= v->sizes[axis];
    }
    const bool flat = form & FORM_FLAT;
    const bool whole =
        !(form & FORM_SPREAD) && !(s->apart & SLOT_BIT(i)) &&
        (flat ? dense && starts_aligned(s->device, v, s->width) : snni_lines_are_whole(s->device, v, s->width));
    const bool single = flat ? axes == 0 : !(axes & 1);
    return (dense ? ACCESS_DENSE | (axes & 1) : axes) | (whole ? ACCESS_WHOLE : single ? ACCESS_SINGLE : 0);
}

/* Whether every tensor streams or stays the same along a run. */
static bool has_runs(const sweep *s, int form) {
    for (slot i = 0; i < SLOT_COUNT; i++) {
        const int access = access_of(s, i, form);
        const bool periodic = form & FORM_FLAT && access == 1 && i != SLOT_OUTPUT;
        if (!(access & (ACCESS_WHOLE | ACCESS_SINGLE | ACCESS_ABSENT)) && !periodic)
            return false;
    }
    return true;
}

static int64_t period_of(const sweep *s) {
    const int64_t length = line_length(s);
    return length / min64(length & -length, s->width);
}

static int choose_layout(const sweep *s) {
    const bool even = line_length(s) % s->width == 0 || s->views[SLOT_OUTPUT].rank == 1;
    if (s->device->cpu_style)
        return !even && !s->by_lines && period_of(s) <= LONGEST_PERIOD && has_runs(s, FORM_FLAT) ? FORM_FLAT : 0;
    const bool whole_lines = access_of(s, SLOT_OUTPUT, 0) & ACCESS_WHOLE;
    if (s->width == 1 || (even && whole_lines))
        return 0;
    if (access_of(s, SLOT_OUTPUT, FORM_FLAT) & ACCESS_WHOLE)
        return FORM_FLAT;
    /* Single elements coalesce only if neighbouring work-items take neighbours. */
    return whole_lines && line_length(s) > SWEEP_GAP ? 0 : FORM_FLAT | FORM_SPREAD;
}

static void share_out_spans(const sweep *s, int64_t vectors, sweep_shape *shape) {
    const bool flat_tail = s->form & FORM_FLAT && s->form & FORM_TAILS;
    const int64_t spans = (int64_t)s->device->runtime.base.info.compute_units * SPANS_PER_UNIT;
    shape->vectors = (int)vectors - flat_tail;
    shape->span = (int)max64(min64(ceil_div(vectors, spans), MOST_SPAN), LEAST_SPAN);
    shape->items = (int)ceil_div(shape->vectors, shape->span) + flat_tail;
    shape->longest = has_runs(s, s->form) ? shape->span : 1;
    shape->period = (int)period_of(s);
}

sweep_shape snni_stage_sweep(table_plan *p, stage_spec *spec, sweep *s) {
    const view *output = &s->views[SLOT_OUTPUT];
    const int64_t elements = snni_view_elements(output);
    s->form = choose_layout(s);
    const int64_t length = s->form & FORM_FLAT ? elements : line_length(s);
    const int64_t gap = s->form & FORM_SPREAD ? SWEEP_GAP : 1, block = gap * s->width;
    const int64_t line_vectors = length / block * gap + min64(length % block, gap);
    const int64_t vectors = elements / length * line_vectors;
    s->form |= length % block ? FORM_TAILS : 0;
    s->fixed = snni_fixes_access(s->device, elements * max64(s->repeats, 1));

    sweep_shape shape = {
        .form = s->form, .items = (int)vectors, .length = (int)length, .line_vectors = snni_divisor(line_vectors)};
    for (int i = 0; i < output->rank; i++)
        shape.sizes[i] = snni_divisor(output->sizes[output->rank - 1 - i]);
    if (s->device->cpu_style)
        share_out_spans(s, vectors, &shape);

    spec->items = shape.items;
    spec->iterations = (double)max64(s->repeats, 1) * (16 + 3 * (s->width + 1) * (output->rank + 2));
    snni_stage_define(spec, "WIDTH", s->width);
    snni_stage_define(spec, "WHOLE", 1);
    snni_stage_define(spec, "FIXED", s->fixed);
    if (s->fixed)
        snni_stage_define(spec, "FORM", s->form);
    const char *layout = s->form & FORM_FLAT ? "across" : "along";
    snprintf(p->base.description, sizeof p->base.description, "%svectors of %d %s lines",
             s->form & FORM_SPREAD ? "spread " : "", s->width, layout);
    return shape;
}

track snni_stage_track(stage_spec *spec, const sweep *s, const char *name, place at) {
    const view *v = &s->views[at.slot];
    track made = {.access = access_of(s, at.slot, s->form)};
    for (int i = 0; i < v->rank; i++)
        made.steps[i] = (int)v->strides[v->rank - 1 - i];
    snni_stage_buffer(spec, name, at);
    if (s->fixed)
        snni_stage_option(spec, "-D%s_ACCESS=%d", name, made.access);
    return made;
}
