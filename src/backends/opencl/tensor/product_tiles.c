#include "backends/opencl/tensor/product_tiles.h"

#include "backends/opencl/conv/splits.h"
#include "backends/opencl/cost.h"

/* Those by warp need no more than the 48 KiB that every device reports. */
// clang-format off
const rated_tile snni_product_tiles[] = {
    /* method, warps down and across, row blocks, columns, depth, stages, pending, feeders, shifts, resident */
    {{BY_WARPGROUP,  8, 1, 1, 256, 128, 4, 1, 4, 1, 1}, 1.27, 0.20},
    {{BY_WARPGROUP, 12, 1, 1, 128, 128, 5, 1, 4, 1, 1}, 1.16, 0.20},
    {{BY_WARPGROUP,  8, 1, 1, 128, 128, 6, 1, 4, 1, 1}, 1.29, 0.19},
    {{BY_WARPGROUP,  4, 1, 1, 128, 128, 4, 1, 4, 1, 2}, 1.31, 0.09},
    {{BY_WARPGROUP,  4, 1, 1, 128, 128, 8, 1, 4, 1, 1}, 1.46, 0.14},
    {{BY_WARPGROUP,  8, 1, 1,  64, 128, 4, 0, 4, 1, 2}, 1.00, 0.12},
    {{BY_WARPGROUP,  4, 1, 1,  64, 128, 6, 1, 4, 1, 2}, 1.09, 0.10},
    {{BY_WARPGROUP,  4, 1, 1,  32, 128, 8, 1, 4, 1, 2}, 1.06, 0.16},
    {{BY_WARPGROUP,  4, 1, 1, 128, 128, 3, 0, 0, 1, 3}, 1.25, 0.10},
    {{BY_WARPGROUP,  4, 1, 1,  64, 128, 3, 0, 0, 1, 4}, 1.09, 0.10},
    {{BY_WARPGROUP,  4, 1, 1, 160,  64, 3, 0, 0, 1, 3}, 1.07, 0.08},
    {{BY_WARPGROUP,  4, 1, 1,  96,  64, 3, 0, 0, 1, 4}, 0.89, 0.09},
    {{BY_WARPGROUP,  4, 1, 2,  64,  64, 2, 0, 0, 1, 4}, 0.74, 0.34},
    {{BY_WARPGROUP,  4, 1, 2,  32,  64, 3, 0, 0, 1, 5}, 0.82, 0.19},
    {{BY_WARPGROUP,  4, 1, 2,  16,  64, 3, 0, 0, 1, 6}, 0.78, 0.24},
    {{BY_WARPGROUP, 12, 1, 1, 128, 128, 3, 0, 4, 3, 1}, 1.14, 0.20},
    {{BY_WARPGROUP,  8, 1, 1, 128, 128, 3, 0, 4, 3, 1}, 1.20, 0.20},
    {{BY_WARPGROUP,  8, 1, 2,  64, 128, 4, 0, 4, 3, 1}, 1.08, 0.20},
    {{BY_WARPGROUP,  8, 1, 1,  64, 128, 2, 0, 4, 3, 2}, 0.99, 0.19},
    {{BY_WARPGROUP,  4, 1, 1, 128, 128, 4, 1, 4, 3, 1}, 1.60, 0.21},
    {{BY_WARPGROUP,  4, 1, 1,  64, 128, 3, 0, 4, 3, 2}, 1.20, 0.18},
    {{BY_WARPGROUP,  4, 1, 1,  32, 128, 5, 1, 4, 3, 2}, 1.03, 0.15},
    {{BY_WARP,       2, 2, 4,  64,  64, 3, 0, 0, 1, 2}, 0.59, 0.22},
    {{BY_WARP,       2, 2, 2,  32, 128, 2, 0, 0, 1, 4}, 0.79, 0.21},
    {{BY_WARP,       4, 1, 2,  32,  64, 3, 0, 0, 1, 4}, 0.77, 0.19},
    {{BY_WARP,       4, 1, 2,  64,  64, 2, 0, 0, 3, 3}, 0.51, 0.21},
    {{BY_WARP,       2, 1, 1,  32,  64, 2, 0, 0, 3, 8}, 0.85, 0.22},
};
// clang-format on

const int snni_product_tile_count = COUNT_OF(snni_product_tiles);

/* The longest of three times sets the pace: that of a unit's steps and stores, that of one work-group's chain of them,
 * and that of the memory traffic. The constants are fitted to an H100's times for every variant. */
double snni_product_time(const opencl_device *device, const product *job, const rated_tile *rated,
                         const tensor_division *d) {
    const tensor_tile *t = &rated->tile;
    const layer_shape *l = &job->layer;
    const bool gathers = d->reading != READ_WHOLE;
    const double size = operand_size(job->problem), steps = (double)d->split_steps;
    /* A group's few channels are a request of their own, far from the next pixel's. */
    const bool scattered = job->problem->kind == PROBLEM_CONV && l->groups > 1 && l->channels * size < t->depth_bytes;
    const double requests = scattered ? tile_rows(t) * t->depth_bytes / fmax(l->channels * size, PIECE_BYTES) : 0;
    const double step = snni_step_time(rated, gathers ? tile_rows(t) : 0, job->problem) + 4.5e-4 * requests;
    const double final_size = (double)snn_type_size(job->output.type), output_size = d->splits > 1 ? 4 : final_size;
    const double storing = 1.49e-5 * tile_rows(t) * fmin(tile_columns(t), l->features) * output_size;
    const double rounds = ceil((double)d->tiles / unit_count(device));
    const double opening = d->work_groups < d->tiles ? 0.51 : 1.68;
    const double work = rounds * (steps * step + 1.84 * storing);
    const double chain =
        ceil(rounds / t->resident) * (steps * (longer(step, rated->latency) + 0.15 * gathers) + storing + opening);

    const double taps = (double)l->rows.taps * l->columns.taps, outputs = (double)partial_size(job);
    const double pixels =
        fmin((double)l->batch * l->rows.input_size * l->columns.input_size, (double)layer_pixels(l) * taps);
    const double bytes =
        (pixels + taps * l->features) * l->channels * l->groups * size + outputs * output_size * (double)d->splits;
    /* The rival for a single row reads the right matrix where it lies, so here packing it counts. */
    const bool packs =
        job->problem->kind == PROBLEM_MATMUL && layer_pixels(l) == 1 && !job->problem->request.constant_filter;
    const double preparing = packs ? launch_time(device) + snni_bytes_time(device, 2 * (double)d->packed_bytes) : 0;
    const double time = 2.13 + preparing + longer(longer(work, chain), snni_bytes_time(device, bytes));
    if (d->splits == 1)
        return time;
    /* The host takes longer over two launches than the device does over a small product. */
    return longer(time + 3.33 + snni_bytes_time(device, outputs * (4 * (double)d->splits + final_size)), 11);
}
