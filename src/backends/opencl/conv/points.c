#include "backends/opencl/conv/points.h"

#include "backends/opencl/conv/pack.h"
#include "backends/opencl/cost.h"

/* Puts an array after those so far. A transform that writes it stores whole vectors. */
static point_array add_array(winograd *w, const opencl_device *device, const problem *p, unsigned slots,
                             int64_t channels) {
    /* Vectors of so many points would not fit in a GPU's registers. */
    const vector_form form = device->cpu_style ? snni_vector_form(device, p, slots) : (vector_form){1, true};
    const int64_t point_step = round_up(channels, form.width), tile_step = point_step * w->points;
    const int64_t elements = min64(size_mul(w->tiles, tile_step), INDEX_LIMIT);
    const point_array array = {form,
                               channels,
                               point_step,
                               tile_step,
                               channels % snni_vector_width(device, p) == 0,
                               snni_real_place(p, SLOT_WORKSPACE, w->bytes)};
    w->bytes += (uint64_t)round_up(elements * real_size(p), 256);
    w->fits &= elements < INDEX_LIMIT;
    const cost_row *costs = costs_of(device);
    const double slowdown = form.width == 1 ? costs->winograd.scalar_traffic : costs->winograd.vector_traffic;
    const double floats =
        (double)w->tiles * (double)channels * (costs->winograd.passes * w->points + w->tile * w->tile);
    w->time += launch_time(device) + slowdown * traffic_time(device, floats);
    return array;
}

winograd snni_winograd_of(snn_algorithm id, const opencl_device *device, const problem *p) {
    const layer_shape layer = snni_layer_shape(p);
    winograd w = {.tile = id == SNN_ALGORITHM_WINOGRAD_2X2 ? 2 : 4, .fits = true};
    w.points = (w.tile + 2) * (w.tile + 2);
    w.rows = ceil_div(layer.rows.output_size, w.tile);
    w.columns = ceil_div(layer.columns.output_size, w.tile);
    w.tiles = layer.batch * w.rows * w.columns;
    w.in = add_array(&w, device, p, SLOT_BIT(SLOT_INPUT), layer.channels);
    w.out =
        add_array(&w, device, p, p->kind == PROBLEM_CONV ? EPILOGUE_SLOTS : SLOT_BIT(SLOT_OTHER), layer.out_channels);
    return w;
}

static image_steps steps_of(const point_array *side) {
    return (image_steps){.x = (int)side->tile_step, .c = 1, .group = (int)side->point_step};
}

layer_shape snni_points_layer(const winograd *w) {
    layer_shape layer = snni_matrix_layer(w->points, w->tiles, w->in.channels, w->out.channels);
    layer.input = steps_of(&w->in);
    layer.output = steps_of(&w->out);
    return layer;
}

static snn_status add_transform(table_plan *p, stage_spec spec, layer_shape layer, const winograd *w,
                                const point_array *side) {
    planes_shape shape = {
        .layer = layer, .planes = w->points, .plane_step = (int)side->point_step, .row_step = (int)side->tile_step};
    shape.walk =
        snni_stage_walk(&spec, opencl_of(p->device), side->form, layer.batch, w->rows, w->columns, side->channels);
    spec.shape = &shape;
    spec.shape_size = sizeof shape;
    snni_stage_define(&spec, "TILE", w->tile);
    return snni_stage_add(p, &spec);
}

static snn_status add_to_points(table_plan *p, layer_shape layer, const winograd *w, slot from) {
    const point_array *side = from == SLOT_INPUT ? &w->in : &w->out;
    stage_spec spec = {.file = "conv/winograd_input.cl", .iterations = 1};
    snni_stage_define(&spec, "GRADIENT", from == SLOT_OTHER);
    snni_stage_buffer(&spec, "input", snni_place(p->problem, from));
    snni_stage_buffer(&spec, "points", side->place);
    return add_transform(p, spec, layer, w, side);
}

snn_status snni_add_input_transform(table_plan *p, const winograd *w) {
    return add_to_points(p, snni_layer_shape(p->problem), w, SLOT_INPUT);
}

snn_status snni_add_output_transform(table_plan *p, const winograd *w) {
    layer_shape layer = snni_layer_shape(p->problem);
    if (p->problem->kind == PROBLEM_FILTER_GRADIENT) {
        layer.input = layer.output;
        layer.channels = layer.out_channels;
        layer.rows = (window_shape){.input_size = layer.rows.output_size, .stride = 1};
        layer.columns = (window_shape){.input_size = layer.columns.output_size, .stride = 1};
        return add_to_points(p, layer, w, SLOT_OTHER);
    }
    stage_spec spec = {.file = "conv/winograd_output.cl",
                       .iterations = w->tile * w->tile * convolve_iterations(&layer)};
    snni_stage_buffer(&spec, "points", w->out.place);
    const int64_t tap_bytes = plain_taps(layer.channels, layer.out_channels) * real_size(p->problem);
    snni_stage_buffer(&spec, "input", snni_place(p->problem, SLOT_INPUT));
    snni_stage_buffer(&spec, "taps",
                      snni_real_place(p->problem, SLOT_FILTER, p->base.packed_filter_size - (uint64_t)tap_bytes));
    snni_stage_epilogue(&spec, p->problem);
    snni_stage_define_activation(&spec, p->problem->activation.kind);
    return add_transform(p, spec, layer, w, &w->out);
}
