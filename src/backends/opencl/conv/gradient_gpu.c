/* Tiles for kernels/cl/conv/gradient_gpu.cl, splits of the pixels, and the choice among them. */
#include "backends/opencl/conv/gradient.h"
#include "backends/opencl/cost.h"

/* The kernel's header explains the first four. */
typedef struct tile {
    int row_vectors, vectors, warps_down, warps_across;
    double efficiency; /* its share of the peak rate, if endless warps hid every wait */
} tile;

static const tile tiles[] = {
    {2, 2, 4, 1, 0.91}, {2, 2, 2, 2, 0.92}, {1, 2, 4, 1, 0.88}, {1, 2, 2, 1, 0.7}, {1, 1, 2, 1, 0.585},
};

/* Splits aim at so many work-groups for each unit. */
static const int loads[] = {1, 2, 3, 4, 8};

enum { CONFIG_TILE, CONFIG_LOAD };
enum { WARP = 32, FEWEST_SPLIT_PIXELS = 4 * GRADIENT_STAGE };

static tiling tiling_of(const tile *t) {
    return (tiling){t->warps_down * 16 * t->row_vectors, t->warps_across * 32 * t->vectors, GRADIENT_STAGE, 1, 4, 0};
}

/* As in product_gpu.c. */
static bool fits(const opencl_device *device, const correlation *job, const tile *t) {
    const tiling size = tiling_of(t);
    const int stages = 2 * GRADIENT_STAGE * (size.rows + size.columns + 16);
    return !snni_sums_in_f64(job->problem) ||
           sizeof(double) * (size_t)stages + 16 * (size_t)size.rows <= device->local_memory;
}

static bool divide(const opencl_device *device, const correlation *job, const tile *t, int load,
                   correlation_shape *shape) {
    return snni_spread_correlation(device, job, tiling_of(t), load, 1, FEWEST_SPLIT_PIXELS, shape);
}

/* The constants are fitted as those of product_gpu.c are. */
static double estimate(const opencl_device *device, const correlation *job, const tile *t,
                       const correlation_shape *shape) {
    const tiling size = tiling_of(t);
    const double rounds = ceil((double)correlation_items(shape) / unit_count(device));
    const double warps = fmin(rounds * t->warps_down * t->warps_across, 16);
    const double copying = ((job->whole_input ? 0 : 16.0) + (job->pointwise ? 0 : 6)) / size.columns +
                           (job->whole_gradient ? 0 : 16.0 / size.rows);
    const double rate = unit_rate(device) * t->efficiency * warps / (warps + 2.8) / (1 + copying);
    const double floats = (double)shape->pixels * job->layer.groups * (job->layer.channels + job->layer.features);
    return overlapped(rounds * size.rows * size.columns * (shape->split_pixels + 3.4) / rate,
                      traffic_time(device, floats));
}

static size_t candidates(const opencl_device *device, const correlation *job, candidate list[MAX_CANDIDATES]) {
    size_t count = 0;
    int earlier[COUNT_OF(tiles)] = {0};
    for (size_t load = 0; load < COUNT_OF(loads); load++) {
        for (size_t i = 0; i < COUNT_OF(tiles); i++) {
            correlation_shape shape;
            if (!fits(device, job, &tiles[i]) || !divide(device, job, &tiles[i], loads[load], &shape) ||
                shape.planes.splits == earlier[i])
                continue;
            earlier[i] = shape.planes.splits;
            list[count] = snni_correlation_candidate(device, job, &shape, estimate(device, job, &tiles[i], &shape));
            snni_name_candidate(&list[count], "tile %dx%d, item %dx%d, splits %d", tiling_of(&tiles[i]).rows,
                                tiling_of(&tiles[i]).columns, 4 * tiles[i].row_vectors, 4 * tiles[i].vectors,
                                shape.planes.splits);
            list[count].config[CONFIG_TILE] = (int)i;
            list[count++].config[CONFIG_LOAD] = loads[load];
        }
    }
    return count;
}

static snn_status build(table_plan *p, const correlation *job) {
    const tile *t = &tiles[p->choice.config[CONFIG_TILE]];
    correlation_shape shape;
    divide(opencl_of(p->device), job, t, p->choice.config[CONFIG_LOAD], &shape);
    stage_spec spec = {.file = "conv/gradient_gpu.cl",
                       .shape = &shape,
                       .shape_size = sizeof shape,
                       .group_size = (size_t)(t->warps_down * t->warps_across) * WARP};
    spec.iterations = shape.split_pixels * (4.0 * (t->row_vectors + 1) * (t->vectors + 1) + 4);
    snni_stage_define(&spec, "ROW_VECTORS", t->row_vectors);
    snni_stage_define(&spec, "VECTORS", t->vectors);
    snni_stage_define(&spec, "WARPS_DOWN", t->warps_down);
    snni_stage_define(&spec, "WARPS_ACROSS", t->warps_across);
    snni_stage_define(&spec, "INPUT_WIDTH", job->whole_input ? 4 : 1);
    snni_stage_define(&spec, "GRADIENT_WIDTH", job->whole_gradient ? 4 : 1);
    snni_stage_define(&spec, "POINTWISE", job->pointwise);
    return snni_add_correlation(p, &spec, job, &shape);
}

const correlation_family snni_gpu_correlation = {candidates, build};
