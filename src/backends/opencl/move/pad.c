/* Padding. */
#include <stdlib.h>

#include "backends/opencl/algorithms.h"
#include "backends/opencl/move/bits.h"

typedef struct pad_axis {
    int64_t inputs, outputs, before;
    int64_t input_step, output_step;
} pad_axis;

/* Joins an axis to the one inside it, if that has no padding and the two still pad as one. */
static bool join(pad_axis *inner, pad_axis outer, snn_pad_mode mode) {
    if (inner->inputs != inner->outputs || (outer.inputs != outer.outputs && mode != SNN_PAD_CONSTANT) ||
        outer.output_step != inner->output_step * inner->outputs ||
        (outer.inputs > 1 && outer.input_step != inner->input_step * inner->inputs))
        return false;
    inner->before = outer.before * inner->outputs;
    inner->inputs *= outer.inputs;
    inner->outputs *= outer.outputs;
    return true;
}

/* Lists as few axes as will do, by rising stride of the output, and gives how many. */
static int list_axes(const problem *p, pad_axis axes[SNN_MAX_RANK]) {
    const view *input = &p->tensors[SLOT_INPUT], *output = &p->tensors[SLOT_OUTPUT];
    int count = 0, joined = 1;
    axes[0] = (pad_axis){.inputs = 1, .outputs = 1};
    for (int i = 0; i < output->rank; i++) {
        if (output->sizes[i] == 1)
            continue;
        int at = count++;
        for (; at > 0 && llabs(axes[at - 1].output_step) > llabs(output->strides[i]); at--)
            axes[at] = axes[at - 1];
        axes[at] =
            (pad_axis){input->sizes[i], output->sizes[i], p->pad.before[i], input->strides[i], output->strides[i]};
    }
    for (int i = 1; i < count; i++)
        if (!join(&axes[joined - 1], axes[i], p->pad.mode))
            axes[joined++] = axes[i];
    if (snni_view_elements(input) == 0)
        axes[0].inputs = 0;
    return joined;
}

static snn_status build(table_plan *p) {
    const problem *given = p->problem;
    pad_axis axes[SNN_MAX_RANK];
    view views[SLOT_COUNT] = {[SLOT_OUTPUT] = given->tensors[SLOT_OUTPUT]}, input = given->tensors[SLOT_INPUT];
    const int rank = input.rank = views[SLOT_OUTPUT].rank = list_axes(given, axes);
    pad_shape shape = {.low = (unsigned)given->pad.bits, .high = (unsigned)(given->pad.bits >> 32)};
    for (int i = 0; i < rank; i++) {
        const int axis = rank - 1 - i;
        views[SLOT_OUTPUT].sizes[axis] = axes[i].outputs;
        views[SLOT_OUTPUT].strides[axis] = axes[i].output_step;
        input.sizes[axis] = shape.sizes[i] = (int)axes[i].inputs;
        input.strides[axis] = shape.steps[i] = (int)axes[i].input_step;
        shape.before[i] = (int)axes[i].before;
    }
    snni_align_to_step(&input, axes[0].before);

    sweep s = raw_sweep(p, views);
    s.by_lines = true;
    stage_spec spec = {.file = "move/pad.cl", .shape = &shape, .shape_size = sizeof shape};
    shape.sweep = snni_stage_sweep(p, &spec, &s);
    const snn_pad_mode mode = given->pad.mode;
    const bool whole = !(s.form & FORM_FLAT) && snni_lines_are_whole(s.device, &input, s.width);
    shape.rule = ((1 << rank) - 1) | (mode == SNN_PAD_EDGE ? PAD_EDGE : 0) |
                 (mode == SNN_PAD_REFLECT ? PAD_REFLECT : 0) | (mode == SNN_PAD_WRAP ? PAD_WRAP : 0) |
                 (whole ? PAD_WHOLE : 0);
    if (s.fixed)
        snni_stage_define(&spec, "RULE", shape.rule);
    define_bytes(&spec, given);
    snni_stage_buffer(&spec, "input", raw_place(SLOT_INPUT));
    shape.output = snni_stage_track(&spec, &s, "output", raw_place(SLOT_OUTPUT));
    return snni_stage_add(p, &spec);
}

const algorithm snni_opencl_pad = OPENCL_ALGORITHM(PROBLEM_PAD, SNN_ALGORITHM_DIRECT, snni_single_candidate, build);
