/* Plans kernels/cl/conv/winograd_cpu.cl: the register block, and how tiles and panels are cut into work-items. */
#include "backends/opencl/conv/winograd_cpu.h"

#include "backends/opencl/conv/pack.h"
#include "backends/opencl/conv/registers.h"

enum { CONFIG_BLOCK, CONFIG_BLOCKS, CONFIG_BANDS };
enum { MOST_ROOM = 1 << 20, MOST_TILES = 64 };

static int64_t room_bytes(const opencl_device *device) {
    return min64((int64_t)device->local_memory, MOST_ROOM) / 64 * 64;
}

static packing packing_of(const winograd *w, int width, const register_block *block) {
    return (packing){.groups = w->points,
                     .features = w->out.channels,
                     .depth = w->in.channels,
                     .panel_width = (int64_t)block->vectors * width,
                     .padded_depth = w->in.channels,
                     .zeros = w->in.channels,
                     .winograd_tile = w->tile};
}

/* The steps in local memory for blocks of `tiles`. They are odd, to spread the points over all sets of the cache. */
static fused_shape room_steps(const winograd *w, int width, const register_block *block, int64_t tiles) {
    const int64_t tile_step = ceil_div(w->in.channels, width);
    return (fused_shape){.tile_step = (int)tile_step,
                         .input_step = (int)min64((tiles * tile_step) | 1, MOST_ROOM),
                         .sum_step = (int)(tiles * block->vectors) | 1};
}

static double estimate(const opencl_device *device, const problem *p, const winograd *w, const int config[]) {
    const register_block *block = register_block_at(config[CONFIG_BLOCK]);
    const int width = snni_vector_width(device, p);
    const int64_t tiles = ceil_div(w->tiles, config[CONFIG_BLOCKS]), panel_width = (int64_t)block->vectors * width;
    const fused_shape steps = room_steps(w, width, block, tiles);
    if ((int64_t)(steps.input_step + steps.sum_step) * w->points * width * real_size(p) > room_bytes(device))
        return INFINITY;

    /* For one work-item, in floats. A point's transform costs about as much as 10 multiply-adds, and storing its sum as
     * 4. A vector that is not whole is moved a lane at a time. */
    const int64_t features = ceil_div(ceil_div(w->out.channels, panel_width), config[CONFIG_BANDS]) * panel_width;
    const double points = w->points * (snni_sums_in_f64(p) ? 2 : 1), depth = (double)w->in.channels;
    const double weights = points * depth * (double)features;
    const int64_t transformed = features + (steps.tile_step + 5 * !w->in.whole + 2 * !w->out.whole) * (int64_t)width;
    const double transforms = 10 * points * (double)tiles * (double)transformed;
    const double products = (double)rows_computed(block, tiles) * weights * (1 + 4 / depth) / block->efficiency;
    const double time = transforms / unit_rate(device) +
                        hypot(products / unit_rate(device), traffic_time(device, weights) * unit_count(device));
    return launch_time(device) + time * ceil((double)config[CONFIG_BLOCKS] * config[CONFIG_BANDS] / unit_count(device));
}

/* Tries the ways to cut the work for one register block. Bands repeat the input's transform, so they are only for cores
 * that would be idle. */
static void try_block(const opencl_device *device, const problem *p, const winograd *w, int index, candidate *best) {
    const packing layout = packing_of(w, snni_vector_width(device, p), register_block_at(index));
    const int64_t weights = snni_packed_elements(&layout), panels = ceil_div(layout.features, layout.panel_width);
    if (weights >= INDEX_LIMIT)
        return;
    for (int bands = 1; bands <= panels && bands <= unit_count(device); bands *= 2)
        for (int tiles = 1; tiles <= MOST_TILES; tiles++) {
            candidate c = {
                .config =
                    {[CONFIG_BLOCK] = index, [CONFIG_BLOCKS] = (int)ceil_div(w->tiles, tiles), [CONFIG_BANDS] = bands},
                .packed_filter_size = (uint64_t)(weights * real_size(p)),
                .packed_layout = snni_packed_layout(p, &layout)};
            c.cost = estimate(device, p, w, c.config);
            if (c.cost < best->cost)
                *best = c;
        }
}

size_t snni_fused_winograd_candidate(const opencl_device *device, const problem *p, const winograd *w, candidate *c) {
    candidate best = {.cost = INFINITY};
    for (int i = 0; i < REGISTER_BLOCK_COUNT && device->cpu_style; i++)
        if (block_fits(device, register_block_at(i)))
            try_block(device, p, w, i, &best);
    if (isinf(best.cost))
        return 0;
    const register_block *block = register_block_at(best.config[CONFIG_BLOCK]);
    *c = best;
    snni_name_candidate(c, "fused, %d tiles x %d features", block->rows, block->vectors * snni_vector_width(device, p));
    return 1;
}

snn_status snni_fused_winograd_build(table_plan *p, const winograd *w) {
    const opencl_device *device = opencl_of(p->device);
    const int width = snni_vector_width(device, p->problem), *config = p->choice.config;
    const register_block *block = register_block_at(config[CONFIG_BLOCK]);
    const packing layout = packing_of(w, width, block);
    TRY(snni_add_pack_stage(p, &layout));

    fused_shape shape = room_steps(w, width, block, ceil_div(w->tiles, config[CONFIG_BLOCKS]));
    shape.layer = snni_layer_shape(p->problem);
    shape.tiles = (int)w->tiles;
    shape.down = (int)w->rows;
    shape.across = (int)w->columns;
    shape.panels = (int)ceil_div(layout.features, layout.panel_width);
    shape.blocks = config[CONFIG_BLOCKS];
    shape.bands = config[CONFIG_BANDS];
    stage_spec spec = {.file = "conv/winograd_cpu.cl",
                       .shape = &shape,
                       .shape_size = sizeof shape,
                       .items = IDLE_ITEMS + (int64_t)shape.blocks * shape.bands,
                       .group_size = 1};
    snni_stage_define(&spec, "WIDTH", width);
    snni_stage_define(&spec, "WHOLE", snni_whole_vectors(device, p->problem, SINK_SLOTS | SLOT_BIT(SLOT_INPUT), width));
    snni_stage_define(&spec, "TILE", w->tile);
    snni_stage_define(&spec, "ROWS", block->rows);
    snni_stage_define(&spec, "VECTORS", block->vectors);
    snni_stage_define(&spec, "ROOM", (int)(room_bytes(device) / real_size(p->problem)));
    snni_stage_define_activation(&spec, p->problem->activation.kind);
    snni_stage_buffer(&spec, "input", snni_place(p->problem, SLOT_INPUT));
    snni_stage_buffer(&spec, "filter", snni_real_place(p->problem, SLOT_FILTER, 0));
    snni_stage_sink(&spec, p->problem);
    return snni_stage_add(p, &spec);
}
