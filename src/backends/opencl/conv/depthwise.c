/* The depthwise algorithm. */
#include "backends/opencl/algorithms.h"
#include "backends/opencl/conv/depthwise_cpu.h"
#include "backends/opencl/conv/pack.h"
#include "backends/opencl/cost.h"

static vector_form form_of(const opencl_device *device, const problem *p, const layer_shape *l) {
    /* With a multiplier, inputs are gathered one by one. */
    return snni_vector_form(device, p, SINK_SLOTS | (l->features > 1 ? 0 : SLOT_BIT(SLOT_INPUT)));
}

static packing packing_of(const layer_shape *l, vector_form form) {
    const int64_t features = (int64_t)l->groups * l->features, taps = (int64_t)l->rows.taps * l->columns.taps;
    return (packing){.groups = 1,
                     .features = features,
                     .depth = taps,
                     .panel_width = round_up(features, form.width),
                     .padded_depth = taps};
}

/* The side of a window that the kernel can have compiled in, or 0. */
static int fixed_taps(const layer_shape *l) {
    const int taps = l->rows.taps;
    const bool plain = l->rows.dilation == 1 && l->columns.dilation == 1 && l->columns.stride <= 2 && l->features == 1;
    return plain && taps == l->columns.taps && (taps == 3 || taps == 5) ? taps : 0;
}

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    (void)self;
    const opencl_device *ours = opencl_of(device);
    if (snni_depthwise_cpu_takes(ours, p))
        return snni_depthwise_cpu_candidates(ours, p, list);
    const layer_shape layer = snni_layer_shape(p);
    const vector_form form = form_of(ours, p, &layer);
    const packing layout = packing_of(&layer, form);
    const int64_t weights = snni_packed_elements(&layout);
    /* Loads set the pace, and gathers most of all: with a large multiplier the product is faster. */
    const double terms = (double)snni_view_elements(&p->tensors[SLOT_OUTPUT]) * (double)layout.depth;
    const double slowdown = layer.features > 1 || form.width == 1 ? 16 : 4;
    list[0].cost = launch_time(ours) + slowdown * terms / (unit_rate(ours) * unit_count(ours));
    list[0].packed_filter_size = (uint64_t)(weights * real_size(p));
    snni_name_candidate(&list[0], "%d pixels x %d channels, %s window", DEPTHWISE_RUN, form.width,
                        fixed_taps(&layer) ? "fixed" : "any");
    return weights < INDEX_LIMIT;
}

static snn_status build(table_plan *p) {
    const opencl_device *device = opencl_of(p->device);
    if (snni_depthwise_cpu_takes(device, p->problem))
        return snni_depthwise_cpu_build(p);
    depthwise_shape shape = {.layer = snni_layer_shape(p->problem)};
    const layer_shape *l = &shape.layer;
    const vector_form form = form_of(device, p->problem, l);
    const packing layout = packing_of(l, form);
    TRY(snni_add_pack_stage(p, &layout));

    stage_spec spec = {.file = "conv/depthwise.cl", .shape = &shape, .shape_size = sizeof shape};
    shape.tap_step = (int)layout.panel_width;
    shape.walk = snni_stage_walk(&spec, device, form, l->batch, l->rows.output_size,
                                 ceil_div(l->columns.output_size, DEPTHWISE_RUN), layout.features);
    const int taps = fixed_taps(l);
    snni_stage_define(&spec, "TAPS", taps);
    snni_stage_define(&spec, "STRIDE", taps ? l->columns.stride : 0);
    snni_stage_define(&spec, "MULTIPLIED", l->features > 1);
    snni_stage_define_activation(&spec, p->problem->activation.kind);
    snni_stage_buffer(&spec, "input", snni_place(p->problem, SLOT_INPUT));
    snni_stage_buffer(&spec, "filter", snni_real_place(p->problem, SLOT_FILTER, 0));
    snni_stage_sink(&spec, p->problem);
    return snni_stage_add(p, &spec);
}

const algorithm snni_opencl_depthwise = OPENCL_ALGORITHM(PROBLEM_CONV, SNN_ALGORITHM_DEPTHWISE, candidates, build);
