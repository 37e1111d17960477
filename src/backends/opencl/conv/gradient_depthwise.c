/* The depthwise algorithm of a filter's gradient. */
#include "backends/opencl/algorithms.h"
#include "backends/opencl/conv/gradient.h"
#include "backends/opencl/cost.h"

enum { CPU_ITEMS_PER_UNIT = 64, GPU_ITEMS_PER_UNIT = 1024, MOST_SPLITS = 1024, CACHED_ELEMENTS = 32768 };

static vector_form form_of(const opencl_device *device, const problem *p, const layer_shape *l) {
    return snni_vector_form(device, p, SLOT_BIT(SLOT_OTHER) | (l->out_channels > 1 ? 0 : SLOT_BIT(SLOT_INPUT)));
}

/* A split is a range of the rows of all images, and its plane is [tap][output channel]. */
static bool divide(const opencl_device *device, const problem *p, gradient_shape *shape) {
    *shape = snni_gradient_shape(p);
    const layer_shape *l = &shape->layer;
    const int width = form_of(device, p, l).width;
    const int64_t row_step = round_up((int64_t)l->groups * l->out_channels, width), plane = row_step * layer_k(l);
    const int64_t items = (int64_t)device->runtime.base.info.compute_units *
                          (device->cpu_style ? CPU_ITEMS_PER_UNIT : GPU_ITEMS_PER_UNIT);
    const int64_t rows = (int64_t)l->batch * l->rows.output_size;
    /* On a processor, a split's few rows stay in the cache from one tap to the next. */
    const int64_t wanted =
        max64(ceil_div(items * width, plane), device->cpu_style ? layer_pixels(l) * row_step / CACHED_ELEMENTS : 1);
    shape->split_rows = (int)ceil_div(rows, min64(wanted, MOST_SPLITS));
    shape->planes =
        (partial_planes){(int)ceil_div(rows, shape->split_rows), (int)plane, l->out_channels, (int)row_step};
    return size_mul(plane, shape->planes.splits) < INDEX_LIMIT;
}

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    (void)self;
    const opencl_device *ours = opencl_of(device);
    gradient_shape shape;
    if (!divide(ours, p, &shape))
        return 0;
    const double terms = (double)layer_pixels(&shape.layer) * shape.planes.split_step;
    const bool gathers = shape.layer.out_channels > 1 || form_of(ours, p, &shape.layer).width == 1;
    const cost_row *costs = costs_of(ours);
    const double slowdown = gathers ? costs->depthwise.gathered_gradient_term : costs->depthwise.gradient_term;
    list[0].cost = 2 * launch_time(ours) + slowdown * terms / (unit_rate(ours) * unit_count(ours));
    list[0].scratch_size = (uint64_t)(real_size(p) * shape.planes.splits * shape.planes.split_step);
    snni_name_candidate(&list[0], "%d channels, splits %d", form_of(ours, p, &shape.layer).width, shape.planes.splits);
    return 1;
}

static snn_status build(table_plan *p) {
    const opencl_device *device = opencl_of(p->device);
    gradient_shape shape;
    divide(device, p->problem, &shape);
    const layer_shape *l = &shape.layer;
    const vector_form form = form_of(device, p->problem, l);
    stage_spec spec = {.file = "conv/gradient_depthwise.cl", .shape = &shape, .shape_size = sizeof shape};
    shape.walk = snni_stage_walk(&spec, device, form, shape.planes.splits, 1, layer_k(l), shape.planes.row_step);
    spec.iterations = shape.split_rows * (l->columns.output_size + 4.0) * (l->out_channels > 1 ? 8 : 2);
    snni_stage_define(&spec, "MULTIPLIED", l->out_channels > 1);
    snni_stage_buffer(&spec, "input", snni_place(p->problem, SLOT_INPUT));
    snni_stage_buffer(&spec, "gradient", snni_place(p->problem, SLOT_OTHER));
    snni_stage_buffer(&spec, "partial", snni_real_place(p->problem, SLOT_WORKSPACE, 0));
    TRY(snni_stage_add(p, &spec));
    return snni_add_gradient_finish(p, shape.planes, 0, 0);
}

const algorithm snni_opencl_gradient_depthwise =
    OPENCL_ALGORITHM(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_DEPTHWISE, candidates, build);
