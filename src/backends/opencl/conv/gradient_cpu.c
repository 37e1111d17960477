/* The choice among microkernels for kernels/cl/conv/gradient_cpu.cl. */
#include "backends/opencl/conv/gradient.h"
#include "backends/opencl/conv/microkernels.h"

typedef struct gradient_config {
    int microkernel;
} gradient_config;

enum { ITEMS_PER_UNIT = 8, FEWEST_SPLIT_PIXELS = 4 * GRADIENT_PIXELS };

static bool divide(const opencl_device *device, const correlation *job, const microkernel *micro,
                   correlation_shape *shape) {
    const int panel = micro->vectors * snni_vector_width(device, job->problem);
    const tiling tile = {GRADIENT_ROWS, GRADIENT_COLUMNS / panel * panel, 1, micro->rows, panel, 0};
    if (!snni_divide_correlation(job, tile, 1, shape))
        return false;
    /* The same number of items for each unit, or so many that it does not matter. */
    const int64_t units = device->runtime.base.info.compute_units,
                  tiles = correlation_items(shape) / shape->planes.splits;
    const int64_t wanted =
        tiles >= units * ITEMS_PER_UNIT ? 1 : round_up(ceil_div(units * ITEMS_PER_UNIT, tiles), units);
    return snni_divide_correlation(job, tile, min64(wanted, ceil_div(shape->pixels, FEWEST_SPLIT_PIXELS)), shape);
}

static size_t candidates(const opencl_device *device, const correlation *job, candidate list[MAX_CANDIDATES]) {
    size_t count = 0;
    for (int i = 0; i < MICROKERNEL_COUNT; i++) {
        const microkernel *micro = microkernel_at(i);
        correlation_shape shape;
        if (!microkernel_fits(device, micro) || !divide(device, job, micro, &shape))
            continue;
        const double terms = ((double)shape.pixels + costs_of(device)->microkernel.gradient_store) *
                             shape.planes.split_step * (snni_sums_in_f64(job->problem) ? 2 : 1);
        list[count] = snni_correlation_candidate(
            device, job, &shape,
            terms / (microkernel_efficiency(device, micro) * unit_rate(device) * unit_count(device)));
        snni_name_candidate(&list[count], "%d weights x %d vectors, splits %d", micro->rows, micro->vectors,
                            shape.planes.splits);
        const gradient_config config = {.microkernel = i};
        SET_CONFIG(&list[count], config);
        count++;
    }
    return count;
}

static snn_status build(table_plan *p, const correlation *job) {
    const microkernel *micro = microkernel_at(CONFIG_OF(gradient_config, &p->choice).microkernel);
    correlation_shape shape;
    divide(opencl_of(p->device), job, micro, &shape);
    stage_spec spec = {.file = "conv/gradient_cpu.cl", .shape = &shape, .shape_size = sizeof shape, .group_size = 1};
    snni_stage_define(&spec, "ROWS", micro->rows);
    snni_stage_define(&spec, "VECTORS", micro->vectors);
    return snni_add_correlation(p, &spec, job, &shape);
}

const correlation_family snni_cpu_correlation = {candidates, build};
