/* The gradient of a pooling. A maximum has a second variant, which first keeps each window's winner in the workspace;
 * without that, a window is read again for each pixel or cell that it holds. */
#include <math.h>
#include <stdio.h>

#include "backends/opencl/algorithms.h"
#include "backends/opencl/pool/window.h"

typedef struct gradient_config {
    int winner_bytes; /* 0 if the winners are not kept */
} gradient_config;

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    (void)self;
    const pooling pool = snni_pooling(opencl_of(device), p);
    const layer_shape *l = &pool.shape.layer;
    const int64_t winners =
        snni_view_elements(&p->tensors[SLOT_OTHER]) / l->channels * round_up(l->channels, pool.form.width);
    const int64_t taps = p->rows.taps * p->columns.taps;
    if (p->pool.average || winners == 0 || taps > INT32_MAX)
        return 1;
    const int bytes = taps <= 256 ? 1 : 4;
    /* A 2x2 window is one cell, and so is read only once anyway. */
    list[1] = (candidate){.cost = pool.halving == 2 ? 1 : -1, .scratch_size = (uint64_t)(winners * bytes)};
    SET_CONFIG(&list[1], (gradient_config){.winner_bytes = bytes});
    snni_name_candidate(&list[0], "winners found again");
    snni_name_candidate(&list[1], "winners kept");
    return 2;
}

static int cells_of(window_shape w) {
    return (w.before % 2 + w.input_size + 1) / 2;
}

/* The windows whose span holds one position. */
static double holders_of(window_shape w) {
    return fmin(ceil(((w.taps - 1.0) * w.dilation + 1) / w.stride), w.output_size);
}

static snn_status build(table_plan *made) {
    const problem *p = made->problem;
    const int bytes = CONFIG_OF(gradient_config, &made->choice).winner_bytes;
    /* The kernels reach the winners as integers; this type only keeps them from knowing one more. */
    const place winners = {SLOT_WORKSPACE, 0, p->tensors[SLOT_OUTPUT].type};
    pooling pool = snni_pooling(opencl_of(made->device), p);
    const window_shape rows = pool.shape.layer.rows, columns = pool.shape.layer.columns;
    if (snni_view_elements(&p->tensors[SLOT_OTHER]) == 0)
        pool.halving = 0;
    snprintf(made->base.description, sizeof made->base.description, "vectors of %d, by %s%s", pool.form.width,
             pool.halving ? "cells" : "pixels", bytes ? ", winners kept" : "");

    const double search = 1 + fmin(rows.taps, rows.input_size) * (fmin(columns.taps, columns.input_size) + 2);
    if (bytes) {
        stage_spec spec = snni_pool_stage(made, &pool, "pool/winners.cl", rows.output_size, columns.output_size);
        spec.iterations = search;
        snni_stage_define(&spec, "WINNER_BYTES", bytes);
        snni_stage_buffer(&spec, "input", snni_place(p, SLOT_INPUT));
        snni_stage_buffer(&spec, "winners", winners);
        TRY(snni_stage_add(made, &spec));
    }
    stage_spec spec =
        pool.halving ? snni_pool_stage(made, &pool, "pool/gradient_cells.cl", cells_of(rows), cells_of(columns))
                     : snni_pool_stage(made, &pool, "pool/gradient_pixels.cl", rows.input_size, columns.input_size);
    spec.iterations = 1 + holders_of(rows) * (holders_of(columns) + 2) * (bytes || p->pool.average ? 1 : 3 + search);
    snni_stage_define(&spec, "WINNER_BYTES", bytes);
    snni_stage_buffer(&spec, "input", snni_place(p, SLOT_INPUT));
    snni_stage_buffer(&spec, "gradient", snni_place(p, SLOT_OTHER));
    snni_stage_buffer(&spec, "winners", winners);
    snni_stage_buffer(&spec, "residual", snni_place(p, SLOT_RESIDUAL));
    snni_stage_buffer(&spec, "result", snni_place(p, SLOT_OUTPUT));
    return snni_stage_add(made, &spec);
}

const algorithm snni_opencl_pool_gradient =
    OPENCL_ALGORITHM(PROBLEM_POOL_GRADIENT, SNN_ALGORITHM_DIRECT, candidates, build);
