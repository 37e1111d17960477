/* Tiles for kernels/cl/tensor/gradient_tensor.cl, splits of the pixels, and the choice among them. */
#include "backends/opencl/conv/gradient.h"

#include <string.h>

#include "backends/opencl/algorithms.h"
#include "backends/opencl/cost.h"
#include "backends/opencl/tensor/tile.h"
#include "backends/refusal.h"

// clang-format off
static const rated_tile tiles[] = {
    /* method, warps down and across, row blocks, columns, depth, stages, pending, feeders, shifts, resident */
    {{BY_WARPGROUP,  8, 1, 1, 256, 128, 4, 1, 4, 1, 1}, 1.12, 0.20},
    {{BY_WARPGROUP, 12, 1, 1, 128, 128, 5, 1, 4, 1, 1}, 1.04, 0.19},
    {{BY_WARPGROUP,  8, 1, 1, 128, 128, 6, 1, 4, 1, 1}, 1.11, 0.19},
    {{BY_WARPGROUP, 12, 1, 1,  64, 128, 6, 1, 4, 1, 1}, 1.09, 0.18},
    {{BY_WARPGROUP,  4, 1, 1, 128, 128, 4, 1, 4, 1, 2}, 1.21, 0.13},
    {{BY_WARPGROUP,  8, 1, 1,  64, 128, 4, 0, 4, 1, 2}, 1.12, 0.14},
    {{BY_WARPGROUP,  4, 1, 1,  64, 128, 3, 0, 0, 1, 4}, 0.98, 0.28},
    {{BY_WARP,       2, 4, 4,  64, 128, 3, 0, 0, 1, 1}, 0.63, 0.20},
    {{BY_WARP,       2, 2, 4,  64, 128, 3, 0, 0, 1, 2}, 0.70, 0.20},
    {{BY_WARP,       4, 2, 3,  32, 128, 3, 0, 0, 1, 2}, 0.65, 0.19},
    {{BY_WARP,       2, 2, 4,  64,  64, 3, 0, 0, 1, 2}, 0.60, 0.28},
    {{BY_WARP,       2, 2, 4,  32,  64, 3, 0, 0, 1, 3}, 0.87, 0.33},
    {{BY_WARP,       2, 2, 2,  32, 128, 2, 0, 0, 1, 4}, 0.92, 0.65},
};
// clang-format on

/* Splits aim at so many work-groups for each unit. */
static const int loads[] = {1, 2, 3, 4};

enum { CONFIG_TILE, CONFIG_LOAD };
enum { FEWEST_SPLIT_STEPS = 4 };

static correlation correlation_of(const opencl_device *device, const problem *p) {
    correlation job = snni_direct_correlation(device, p);
    job.pointwise = snni_is_pointwise(p);
    job.whole_gradient = snni_whole_pieces(device, p, SLOT_OTHER, job.layer.features);
    return job;
}

static walked_layer walked_of(const opencl_device *device, const correlation *job) {
    return snni_walked_layer(job->problem, job->layer, snni_reading(device, job->problem, &job->layer));
}

static bool divide(const opencl_device *device, const correlation *job, const int config[], correlation_shape *shape) {
    const tensor_tile *t = &tiles[config[CONFIG_TILE]].tile;
    const walked_layer walked = walked_of(device, job);
    const tiling size = {tile_rows(t), tile_columns(t), tile_depth(t, job->problem), 1, 4, layer_depth(&walked.layer)};
    const int64_t fewest = ceil_div(layer_pixels(&job->layer), snni_longest_tensor_sum(job->problem));
    return snni_spread_correlation(device, job, size, config[CONFIG_LOAD], fewest,
                                   FEWEST_SPLIT_STEPS * size.pixel_multiple, shape);
}

/* As that of product_tiles.c, and fitted likewise. */
static double estimate(const opencl_device *device, const correlation *job, const rated_tile *rated,
                       const correlation_shape *shape) {
    const tensor_tile *t = &rated->tile;
    const layer_shape *l = &job->layer;
    const int gathered = (snni_reading(device, job->problem, l) != READ_WHOLE ? tile_rows(t) : 0) +
                         (job->whole_gradient ? 0 : tile_columns(t));
    const double steps = (double)shape->split_pixels / tile_depth(t, job->problem);
    /* f32 operands reach the registers one at a time. */
    const double step = snni_step_time(rated, gathered, job->problem) * (operand_size(job->problem) == 4 ? 1.73 : 1);
    const double rounds = ceil((double)correlation_items(shape) / unit_count(device));
    const double work = rounds * (steps * step + 1.1e-05 * tile_rows(t) * tile_columns(t));
    const double chain = ceil(rounds / t->resident) * steps * longer(step, rated->latency);
    const double bytes = (double)shape->pixels * l->groups * (l->channels + l->features) * operand_size(job->problem);
    return longer(longer(work, chain), snni_bytes_time(device, bytes));
}

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    (void)self;
    const opencl_device *ours = opencl_of(device);
    const correlation job = correlation_of(ours, p);
    size_t count = 0;
    int earlier[COUNT_OF(tiles)] = {0};
    for (size_t load = 0; load < COUNT_OF(loads); load++) {
        for (size_t i = 0; i < COUNT_OF(tiles); i++) {
            const tensor_tile *t = &tiles[i].tile;
            const int config[] = {[CONFIG_TILE] = (int)i, [CONFIG_LOAD] = loads[load]};
            /* wgmma transposes only 16-bit operands. */
            const bool can_transpose = t->method != BY_WARPGROUP || operand_size(p) == 2;
            correlation_shape shape;
            if (!can_transpose || !snni_tile_fits(ours, t) || !divide(ours, &job, config, &shape) ||
                shape.planes.splits == earlier[i])
                continue;
            earlier[i] = shape.planes.splits;
            candidate *c = &list[count++];
            *c = snni_correlation_candidate(ours, &job, &shape,
                                            snni_tensor_cost(ours, estimate(ours, &job, &tiles[i], &shape)));
            memcpy(c->config, config, sizeof config);
            snni_name_tile(c, t, p, shape.planes.splits, "");
        }
    }
    return count;
}

static snn_status add_stages(table_plan *p) {
    const opencl_device *device = opencl_of(p->device);
    const correlation job = correlation_of(device, p->problem);
    const tensor_tile *t = &tiles[p->choice.config[CONFIG_TILE]].tile;
    correlation_shape c;
    divide(device, &job, p->choice.config, &c);
    const tensor_gradient_shape shape = {walked_of(device, &job), c.planes,    c.pixels,
                                         c.split_pixels,          c.row_tiles, c.column_tiles};
    stage_spec spec = {.file = "tensor/gradient_tensor.cl", .shape = &shape, .shape_size = sizeof shape};
    snni_tile_stage(&spec, device, t, p->problem);
    snni_stage_define(&spec, "DEPTH", tile_depth(t, p->problem));
    snni_stage_define(&spec, "POINTWISE", job.pointwise);
    snni_stage_reading(&spec, p->problem, &job.layer, snni_reading(device, p->problem, &job.layer));
    snni_stage_define(&spec, "WHOLE_GRADIENT", job.whole_gradient);
    return snni_add_correlation(p, &spec, &job, &c);
}

static snn_status build(table_plan *p) {
    return snni_build_tile(p, &tiles[p->choice.config[CONFIG_TILE]].tile, add_stages);
}

const algorithm snni_opencl_tensor_gradient =
    OPENCL_ALGORITHM(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_TENSOR_CORE, candidates, build);
