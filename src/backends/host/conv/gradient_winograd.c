/* Winograd's algorithms for a filter's gradient. For each point there is one matrix product, of input channels by
 * patches by output channels, and the nine taps come from the points' sums.
 *
 * The patches go in rounds: the threads transform one slice of them together, and then share out its products. The
 * workspace holds
 *
 *   transformed input      [point][patch][input channel]
 *   transformed gradient   [point][panel][patch][the panel's width]
 *   sums                   [point][panel][input channel][PANEL], and with very many rounds a second such array
 */
#include "backends/host/conv/gradient.h"
#include "backends/host/conv/patches.h"
#include "backends/host/conv/product.h"

enum { TASK_PATCHES = 4, TASK_ROWS = 2 * BLOCK_ROWS, FINISH_CHANNELS = 16, DIRECT_PIXELS = 32 };

typedef struct job {
    const problem *p;
    patch_grid grid;
    panel_set panels;
    int64_t channels, blocks, rounds;
    int64_t k;                                              /* the most patches in a round */
    int64_t left_row_step, left_step, right_step, sum_step; /* the last three are from one point to the next */
    cursor input, gradient, left, right, sums;
    epilogue epilogue;
    int64_t round;
    range patches; /* of this round */
} job;

static job job_of(snn_algorithm id, const problem *p, const instruction_set *isa) {
    const int64_t *filter = p->tensors[SLOT_FILTER_GRADIENT].sizes;
    job j = {.p = p,
             .grid = snni_host_patch_grid(id, isa, &p->tensors[SLOT_OUTPUT_GRADIENT]),
             .panels = panels_of(filter[FILTER_F], isa),
             .channels = filter[FILTER_C],
             .blocks = ceil_div(filter[FILTER_C], TASK_ROWS),
             .left_row_step = skewed(filter[FILTER_C])};
    j.rounds = ceil_div(j.grid.patches, K_SLICE);
    j.k = ceil_div(j.grid.patches, j.rounds);
    j.left_step = skewed(size_mul(j.k, j.left_row_step));
    j.right_step = skewed(size_mul(j.k, j.panels.padded_n));
    j.sum_step = skewed(size_mul(j.panels.count * j.channels, PANEL));
    return j;
}

static void transform_patches(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    for (int64_t i = task * TASK_PATCHES; i < min64((task + 1) * TASK_PATCHES, range_size(j->patches)); i++) {
        const corner at = corner_of(&j->grid, j->patches.begin + i);
        snni_host_transform_input(&j->grid, j->p, j->input, at, advance(j->left, i * j->left_row_step), j->left_step);
        for (int64_t panel = 0; panel < j->panels.count; panel++)
            snni_host_transform_gradient(
                &j->grid, j->p, advance(j->gradient, panel * PANEL), panel_channels(j->panels, panel), at,
                advance(j->right, panel * PANEL * j->k + i * panel_width(j->panels, panel)), j->right_step);
    }
}

/* After the first MOST_SLICES rounds, each such stretch is summed in the second array, and then added to the first. */
static void multiply_point(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const int64_t panel = take_digit(&task, j->panels.count), block = take_digit(&task, j->blocks), point = task;
    const int64_t first = part_start(j->channels, j->blocks, block);
    const cursor total = advance(j->sums, point * j->sum_step + (panel * j->channels + first) * PANEL);
    const bool apart = j->round >= MOST_SLICES;
    const transposed_product product = {.isa = j->grid.isa,
                                        .left = advance(j->left, point * j->left_step + first),
                                        .left_row_step = j->left_row_step,
                                        .weights = pointer_to(j->right, point * j->right_step + panel * PANEL * j->k),
                                        .sums = advance(total, apart ? j->grid.points * j->sum_step : 0),
                                        .rows = (int)(part_start(j->channels, j->blocks, block + 1) - first),
                                        .k = (int)range_size(j->patches),
                                        .width = panel_width(j->panels, panel),
                                        .add = j->round % MOST_SLICES != 0};
    snni_host_multiply_transposed(&product);
    if (apart && ((j->round + 1) % MOST_SLICES == 0 || j->round + 1 == j->rounds))
        for (int r = 0; r < product.rows; r++)
            product.isa->accumulate(pointer_to(total, r * PANEL), pointer_to(product.sums, r * PANEL), product.width);
}

/* The transforms spread an infinity or a NaN over the taps, and make NaN of the first. These sums are the definition's.
 */
static void correlate_directly(const job *j, int64_t channel, int64_t panel, int tap, double totals[PANEL]) {
    static const double zeros[PANEL];
    const problem *p = j->p;
    const instruction_set *isa = j->grid.isa;
    const view *x = &p->tensors[SLOT_INPUT], *y = &p->tensors[SLOT_OUTPUT_GRADIENT];
    const range rows = outputs_seeing(&p->rows, tap / 3, y->sizes[AXIS_H], x->sizes[AXIS_H]);
    const range columns = outputs_seeing(&p->columns, tap % 3, y->sizes[AXIS_W], x->sizes[AXIS_W]);
    REAL_BUFFER(gradient_buffer, DIRECT_PIXELS * PANEL);
    REAL_BUFFER(input_buffer, DIRECT_PIXELS);
    folding f = {.formula = REDUCE_PRODUCTS,
                 .pivots = zeros,
                 .means = zeros,
                 .totals = totals,
                 .columns = panel_channels(j->panels, panel),
                 .one_y = true};
    for (int64_t n = 0; n < y->sizes[AXIS_N]; n++)
        for (int64_t row = rows.begin; row < rows.end; row++)
            for (int64_t column = columns.begin; column < columns.end; column += DIRECT_PIXELS) {
                const cursor gradient = advance(j->gradient, pixel_offset(y, n, row, column) + panel * PANEL);
                const cursor input = advance(j->input, pixel_offset(x, n, tap_position(&p->rows, row, tap / 3),
                                                                    tap_position(&p->columns, column, tap % 3)) +
                                                           channel);
                f.rows = (int)min64(DIRECT_PIXELS, columns.end - column);
                f.x = as_reals(isa, (plane){gradient, y->strides[AXIS_W], 1}, f.rows, f.columns, gradient_buffer);
                f.y = as_reals(isa, (plane){input, x->strides[AXIS_W], 1}, f.rows, 1, input_buffer);
                isa->fold_columns(&f);
            }
}

static void finish_channels(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const int64_t first = take_digit(&task, ceil_div(j->channels, FINISH_CHANNELS)) * FINISH_CHANNELS, panel = task;
    const int outputs = panel_channels(j->panels, panel);
    REAL_BUFFER(taps, 3 * 3 * PANEL);
    place places[3 * 3];
    for (int64_t c = first; c < min64(first + FINISH_CHANNELS, j->channels); c++) {
        for (int tap = 0; tap < 3 * 3; tap++)
            places[tap] = filter_place(j->p, 0, tap / 3, tap % 3, c);
        if (j->grid.kernels->taps(taps, pointer_to(j->sums, (panel * j->channels + c) * PANEL), j->sum_step, 3, 3,
                                  outputs)) {
            j->grid.isa->finish(&j->epilogue, taps, places, 3 * 3, panel * PANEL, outputs);
            continue;
        }
        for (int tap = 0; tap < 3 * 3; tap++) {
            double totals[PANEL] = {0};
            correlate_directly(j, c, panel, tap, totals);
            snni_host_baseline_f64.finish(&j->epilogue, totals, &places[tap], 1, panel * PANEL, outputs);
        }
    }
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    job j = job_of(p->base.algorithm, p->problem, config_of(p).isa);
    j.input = cursor_of(j.p, args, SLOT_INPUT);
    j.gradient = cursor_of(j.p, args, SLOT_OUTPUT_GRADIENT);
    j.left = reals_at(j.grid.isa, address_of(args[SLOT_WORKSPACE]));
    j.right = advance(j.left, j.grid.points * j.left_step);
    j.sums = advance(j.right, j.grid.points * j.right_step);
    j.epilogue = snni_host_epilogue(j.p, args);
    for (; j.round < j.rounds; j.round++) {
        j.patches = (range){j.patches.end, part_start(j.grid.patches, j.rounds, j.round + 1)};
        run_tasks(p, ceil_div(range_size(j.patches), TASK_PATCHES), transform_patches, &j);
        run_tasks(p, j.grid.points * j.blocks * j.panels.count, multiply_point, &j);
    }
    run_tasks(p, j.panels.count * ceil_div(j.channels, FINISH_CHANNELS), finish_channels, &j);
    return SNN_OK;
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    /* For each point of a patch: the transforms, whose results pass through memory, and the pointers around them. */
    static const struct { double element, vector, point; } cycles = {.element = 0.5, .vector = 8, .point = 12};
    const job j = job_of(id, p, isa);
    const double channels = (double)j.channels, n = (double)j.panels.padded_n;
    const double overhead = (cycles.element + cycles.vector / isa->lanes) * (channels + n) + cycles.point;
    const double per_point = (double)j.grid.patches * (channels * n / isa->rate + overhead) + channels * n;
    estimate e = {.cycles = j.grid.points * per_point};
    e.threads = snni_host_threads_for(device, e.cycles / (double)j.rounds);
    const int64_t sums = size_mul(j.sum_step, j.rounds > MOST_SLICES ? 2 : 1);
    e.scratch_size = real_bytes(isa, size_mul(j.grid.points, size_add(size_add(j.left_step, j.right_step), sums)));
    return e;
}

const host_algorithm snni_host_gradient_winograd_2x2 = {
    HOST_ENTRY(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_WINOGRAD_2X2, NULL, launch), estimate_cost, NULL};
const host_algorithm snni_host_gradient_winograd_4x4 = {
    HOST_ENTRY(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_WINOGRAD_4X4, NULL, launch), estimate_cost, NULL};
