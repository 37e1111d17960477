/* Plans kernels/cl/conv/winograd_cpu.cl: the microkernel, and how tiles and panels are cut into work-items. */
#include "backends/opencl/conv/winograd_cpu.h"

#include "backends/opencl/conv/microkernels.h"
#include "backends/opencl/conv/pack.h"

typedef struct fused_config {
    conv_kernel kernel;
    int microkernel;
    int blocks, bands; /* as in fused_shape */
} fused_config;

enum { MOST_ROOM = 1 << 20, MOST_TILES = 64 };

static int64_t room_bytes(const opencl_device *device) {
    return min64((int64_t)device->profile.local_memory, MOST_ROOM) / 64 * 64;
}

static packing packing_of(const winograd *w, int width, const microkernel *micro) {
    return (packing){.groups = w->points,
                     .out_channels = w->out.channels,
                     .k_size = w->in.channels,
                     .panel_width = (int64_t)micro->vectors * width,
                     .padded_k = w->in.channels,
                     .zeros = w->in.channels,
                     .winograd_tile = w->tile};
}

/* The steps in local memory for blocks of `tiles`. They are odd, to spread the points over all sets of the cache. */
static fused_shape room_steps(const winograd *w, int width, const microkernel *micro, int64_t tiles) {
    const int64_t tile_step = ceil_div(w->in.channels, width);
    return (fused_shape){.tile_step = (int)tile_step,
                         .input_step = (int)min64((tiles * tile_step) | 1, MOST_ROOM),
                         .sum_step = (int)(tiles * micro->vectors) | 1};
}

static double estimate(const opencl_device *device, const problem *p, const winograd *w, fused_config config) {
    const microkernel *micro = microkernel_at(config.microkernel);
    const int width = snni_vector_width(device, p);
    const int64_t tiles = ceil_div(w->tiles, config.blocks), panel_width = (int64_t)micro->vectors * width;
    const fused_shape steps = room_steps(w, width, micro, tiles);
    if ((int64_t)(steps.input_step + steps.sum_step) * w->points * width * real_size(p) > room_bytes(device))
        return INFINITY;

    /* For one work-item, in floats. */
    const cost_row *costs = costs_of(device);
    const int64_t out_channels = ceil_div(ceil_div(w->out.channels, panel_width), config.bands) * panel_width;
    const double points = w->points * (snni_sums_in_f64(p) ? 2 : 1), k_size = (double)w->in.channels;
    const double weights = points * k_size * (double)out_channels;
    const double partial =
        costs->winograd.partial_input * !w->in.whole + costs->winograd.partial_output * !w->out.whole;
    const double transformed = (double)out_channels + (steps.tile_step + partial) * width;
    const double transforms = costs->winograd.fused_transform * points * (double)tiles * transformed;
    const double products = (double)rows_computed(micro, tiles) * weights * (1 + costs->winograd.fused_store / k_size) /
                            microkernel_efficiency(device, micro);
    const double time = transforms / unit_rate(device) +
                        hypot(products / unit_rate(device), traffic_time(device, weights) * unit_count(device));
    return launch_time(device) + time * ceil((double)config.blocks * config.bands / unit_count(device));
}

/* Tries the ways to cut the work for one microkernel. Bands repeat the input's transform, so they are only for cores
 * that would be idle. */
static void try_microkernel(const opencl_device *device, const problem *p, const winograd *w, int index,
                            candidate *best) {
    const packing layout = packing_of(w, snni_vector_width(device, p), microkernel_at(index));
    const int64_t weights = snni_packed_elements(&layout), panels = ceil_div(layout.out_channels, layout.panel_width);
    if (weights >= INDEX_LIMIT)
        return;
    for (int bands = 1; bands <= panels && bands <= unit_count(device); bands *= 2)
        for (int tiles = 1; tiles <= MOST_TILES; tiles++) {
            const fused_config config = {KERNEL_FUSED_WINOGRAD, index, (int)ceil_div(w->tiles, tiles), bands};
            const double cost = estimate(device, p, w, config);
            if (cost >= best->cost)
                continue;
            *best = (candidate){.cost = cost,
                                .packed_filter_size = (uint64_t)(weights * real_size(p)),
                                .packed_layout = snni_packed_layout(p, &layout)};
            SET_CONFIG(best, config);
        }
}

size_t snni_fused_winograd_candidate(const opencl_device *device, const problem *p, const winograd *w, candidate *c) {
    candidate best = {.cost = INFINITY};
    for (int i = 0; i < MICROKERNEL_COUNT && device->cpu_style; i++)
        if (microkernel_fits(device, microkernel_at(i)))
            try_microkernel(device, p, w, i, &best);
    if (isinf(best.cost))
        return 0;
    const microkernel *micro = microkernel_at(CONFIG_OF(fused_config, &best).microkernel);
    *c = best;
    snni_name_candidate(c, "fused, %d tiles x %d features", micro->rows, micro->vectors * snni_vector_width(device, p));
    return 1;
}

snn_status snni_fused_winograd_build(table_plan *p, const winograd *w) {
    const opencl_device *device = opencl_of(p->device);
    const int width = snni_vector_width(device, p->problem);
    const fused_config config = CONFIG_OF(fused_config, &p->choice);
    const microkernel *micro = microkernel_at(config.microkernel);
    const packing layout = packing_of(w, width, micro);
    TRY(snni_add_pack_stage(p, &layout));

    fused_shape shape = room_steps(w, width, micro, ceil_div(w->tiles, config.blocks));
    shape.layer = snni_layer_shape(p->problem);
    shape.tiles = (int)w->tiles;
    shape.down = (int)w->rows;
    shape.across = (int)w->columns;
    shape.panels = (int)ceil_div(layout.out_channels, layout.panel_width);
    shape.blocks = config.blocks;
    shape.bands = config.bands;
    stage_spec spec = {.file = "conv/winograd_cpu.cl",
                       .shape = &shape,
                       .shape_size = sizeof shape,
                       .items = IDLE_ITEMS + (int64_t)shape.blocks * shape.bands,
                       .group_size = 1};
    snni_stage_define(&spec, "WIDTH", width);
    snni_stage_define(&spec, "WHOLE",
                      snni_whole_vectors(device, p->problem, EPILOGUE_SLOTS | SLOT_BIT(SLOT_INPUT), width));
    snni_stage_define(&spec, "TILE", w->tile);
    snni_stage_define(&spec, "ROWS", micro->rows);
    snni_stage_define(&spec, "VECTORS", micro->vectors);
    snni_stage_define(&spec, "ROOM", (int)(room_bytes(device) / real_size(p->problem)));
    snni_stage_define_activation(&spec, p->problem->activation.kind);
    snni_stage_buffer(&spec, "input", snni_place(p->problem, SLOT_INPUT));
    snni_stage_buffer(&spec, "filter", snni_real_place(p->problem, SLOT_FILTER, 0));
    snni_stage_epilogue(&spec, p->problem);
    return snni_stage_add(p, &spec);
}
