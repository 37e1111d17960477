/* Local response normalisation. */
#include <stdio.h>

#include "backends/opencl/algorithms.h"
#include "backends/opencl/reduce/lines.h"

static snn_status build(table_plan *made) {
    const opencl_device *device = opencl_of(made->device);
    const problem *p = made->problem;
    line_layout layout = snni_line_layout(p, 1U << (p->tensors[SLOT_INPUT].rank - 1));
    const int width = snni_vector_width(device, p);
    /* Along the channels a window's vectors are not aligned, which only a processor takes. */
    if (device->cpu_style ||
        (!layout.along &&
         snni_layout_takes_vectors(device, p, &layout, SLOT_BIT(SLOT_INPUT) | SLOT_BIT(SLOT_OUTPUT), width)))
        snni_layout_set_form(&layout, (vector_form){width, !device->cpu_style});

    const lines_shape *lines = &layout.lines;
    lrn_shape shape = {.lines = *lines,
                       .before = (int)p->lrn.before,
                       .after = (int)p->lrn.after,
                       .k = snni_coefficient(p->lrn.k),
                       .factor = snni_coefficient(p->lrn.factor),
                       .power = snni_coefficient(p->lrn.power)};
    stage_spec spec = {.file = "reduce/lrn.cl", .shape = &shape, .shape_size = sizeof shape};
    shape.walk = snni_stage_walk(&spec, device, layout.form, lines->outer.count,
                                 layout.along ? lines->inner.size : lines->terms.size, 1, vector_axis_size(&layout));
    spec.iterations = 2 * (1.0 + shape.before + shape.after);
    snni_stage_define(&spec, "ALONG", layout.along);
    snni_stage_buffer(&spec, "input", snni_place(p, SLOT_INPUT));
    snni_stage_buffer(&spec, "output", snni_place(p, SLOT_OUTPUT));
    snprintf(made->base.description, sizeof made->base.description, "vectors of %d %s", layout.form.width,
             layout.along ? "channels" : "pixels");
    return snni_stage_add(made, &spec);
}

const algorithm snni_opencl_lrn = OPENCL_ALGORITHM(PROBLEM_LRN, SNN_ALGORITHM_DIRECT, snni_single_candidate, build);
