/* The depthwise algorithm. */
#include "backends/opencl/algorithms.h"
#include "backends/opencl/conv/depthwise_cpu.h"
#include "backends/opencl/conv/pack.h"
#include "backends/opencl/cost.h"

/* A work-item's outputs. A larger block loads each input for more of them, but takes more registers. */
typedef struct block {
    int rows, run;
    double time[2][2]; /* relative, on an H100: for 4 bytes and 2, by stride 1 and 2 */
} block;

static const block blocks[] = {
    {1, 4, {{1.2, 1.07}, {1.33, 1.15}}},  {2, 2, {{1.08, 1}, {1.13, 1.08}}}, {4, 2, {{1, 1.05}, {1.07, 1.07}}},
    {7, 1, {{1.09, 1.02}, {1.11, 1.04}}}, {7, 2, {{1.05, 1.1}, {1, 1.02}}},
};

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

static bool suits(const opencl_device *device, const problem *p, const layer_shape *l, const block *b) {
    const bool strides_suit = b->rows == 1 || l->rows.stride == l->columns.stride;
    return b == blocks || (!device->cpu_style && !snni_sums_in_f64(p) && fixed_taps(l) && strides_suit);
}

static double estimate(const opencl_device *device, const problem *p, const layer_shape *l, const block *b, int width) {
    const double outputs = (double)snni_view_elements(&p->tensors[SLOT_OUTPUT]);
    const double padding = (double)round_up(l->rows.output_size, b->rows) / l->rows.output_size *
                           (double)round_up(l->columns.output_size, b->run) / l->columns.output_size;
    /* With fewer work-items than this, the device waits for each one's whole block. */
    const double slots = fmax(outputs * sqrt(padding), unit_count(device) * 128 * b->rows * b->run * width);
    /* Loads set the pace, and gathers most of all: with a large multiplier the product is faster. */
    const double slowdown = l->features > 1 || width == 1 ? 16 : 4;
    const double relative = b->time[snn_type_size(p->tensors[SLOT_INPUT].type) == 2][l->columns.stride > 1];
    const double terms = (device->cpu_style ? outputs : slots * relative) * l->rows.taps * l->columns.taps;
    return launch_time(device) + slowdown * terms / (unit_rate(device) * unit_count(device));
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
    size_t count = 0;
    for (const block *b = blocks; b < blocks + COUNT_OF(blocks) && weights < INDEX_LIMIT; b++) {
        if (!suits(ours, p, &layer, b))
            continue;
        list[count] = (candidate){.config = {(int)(b - blocks)},
                                  .cost = estimate(ours, p, &layer, b, form.width),
                                  .packed_filter_size = (uint64_t)(weights * real_size(p)),
                                  .packed_layout = snni_packed_layout(p, &layout)};
        snni_name_candidate(&list[count++], "%dx%d pixels x %d channels, %s window", b->rows, b->run, form.width,
                            fixed_taps(&layer) ? "fixed" : "any");
    }
    return count;
}

static snn_status build(table_plan *p) {
    const opencl_device *device = opencl_of(p->device);
    if (snni_depthwise_cpu_takes(device, p->problem))
        return snni_depthwise_cpu_build(p);
    depthwise_shape shape = {.layer = snni_layer_shape(p->problem)};
    const layer_shape *l = &shape.layer;
    const block *b = &blocks[p->choice.config[0]];
    const vector_form form = form_of(device, p->problem, l);
    const packing layout = packing_of(l, form);
    TRY(snni_add_pack_stage(p, &layout));

    stage_spec spec = {.file = "conv/depthwise.cl", .shape = &shape, .shape_size = sizeof shape};
    shape.tap_step = (int)layout.panel_width;
    shape.walk = snni_stage_walk(&spec, device, form, l->batch, ceil_div(l->rows.output_size, b->rows),
                                 ceil_div(l->columns.output_size, b->run), layout.features);
    const int taps = fixed_taps(l);
    spec.iterations = taps ? 1 : (double)layout.depth * (b->run + 2) * (l->features > 1 ? 8 : 2);
    snni_stage_define(&spec, "ROWS", b->rows);
    snni_stage_define(&spec, "RUN", b->run);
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
