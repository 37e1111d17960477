/* TILED and MATMUL for a filter's gradient: a matrix product whose M is the taps and their input channels, whose K is
 * the pixels, and whose N is the output channels.
 *
 * A task takes a block of rows and a band of panels through one part of the pixels, a slice at a time, which it first
 * copies to its thread's scratch memory. The parts are then added in order. The workspace holds
 *
 *   sums             [part][group][panel][row][PANEL]
 *   for each thread  the input's slice [pixel][row of the block], and the gradient's [pixel][the panel's width]
 */
#include "backends/host/conv/gradient.h"
#include "backends/host/conv/product.h"

enum { MOST_ROWS = 2 * BLOCK_ROWS, BAND_BYTES = 1024, TASKS_PER_THREAD = 4, FINISH_ROWS = 32 };

typedef struct job {
    const problem *p;
    const instruction_set *isa;
    panel_set panels;
    int64_t groups, channels, rows, pixels;
    int64_t block_rows, blocks, band_panels, bands, parts;
    int64_t left_step, part_reals, thread_reals;
    cursor input, gradient, workspace;
    epilogue epilogue;
} job;

/* What the output's pixels see of an image through one tap. */
typedef struct tap_view {
    const view *image;
    cursor first; /* a channel of pixel 0 */
    const window_axis *rows, *columns;
    int64_t row, column, channels;
} tap_view;

static job job_of(const problem *p, const instruction_set *isa, int threads) {
    const int64_t *filter = p->tensors[SLOT_FILTER_GRADIENT].sizes;
    job j = {.p = p,
             .isa = isa,
             .panels = panels_of(filter[FILTER_F], isa),
             .groups = filter[FILTER_G],
             .channels = filter[FILTER_C],
             .rows = filter[FILTER_H] * filter[FILTER_W] * filter[FILTER_C],
             .pixels = pixel_count(&p->tensors[SLOT_OUTPUT_GRADIENT]),
             .band_panels = BAND_BYTES / PANEL / isa->size};
    j.block_rows = min64(round_up(ceil_div(j.rows, ceil_div(j.rows, MOST_ROWS)), MAX_LANES), j.rows);
    j.blocks = ceil_div(j.rows, j.block_rows);
    j.bands = ceil_div(j.panels.count, j.band_panels);
    const int64_t to_share = threads > 1 ? ceil_div(threads * TASKS_PER_THREAD, j.groups * j.blocks * j.bands) : 1;
    j.parts = max64(ceil_div(j.pixels, K_SLICE * MOST_SLICES), min64(to_share, ceil_div(j.pixels, K_SLICE)));
    j.left_step = skewed(j.block_rows);
    j.part_reals = size_mul(j.groups * j.panels.count * j.rows, PANEL);
    j.thread_reals = K_SLICE * (j.left_step + PANEL);
    return j;
}

static cursor sums_at(const job *j, int64_t part, int64_t group, int64_t panel, int64_t row) {
    return advance(j->workspace, part * j->part_reals + ((group * j->panels.count + panel) * j->rows + row) * PANEL);
}

static void clear_rows(cursor to, int64_t step, int64_t begin, int64_t end, int64_t columns) {
    for (int64_t row = begin; row < end; row++)
        memset(pointer_to(to, row * step), 0, (size_t)(columns * to.size));
}

/* Fills a row of `to` for each of a range of the output's pixels. */
static void copy_pixels(const job *j, const tap_view *t, range pixels, cursor to, int64_t step) {
    const int64_t *sizes = j->p->tensors[SLOT_OUTPUT_GRADIENT].sizes;
    const range seen = outputs_seeing(t->columns, t->column, sizes[AXIS_W], t->image->sizes[AXIS_W]);
    int64_t n = pixels.begin, x = take_digit(&n, sizes[AXIS_W]), y = take_digit(&n, sizes[AXIS_H]);
    for (int64_t left = range_size(pixels), count; left > 0; left -= count, x = 0) {
        count = min64(left, sizes[AXIS_W] - x);
        const int64_t top = tap_position(t->rows, y, t->row);
        range on = {max64(seen.begin - x, 0), min64(seen.end - x, count)};
        if (range_size(on) && is_inside(top, t->image->sizes[AXIS_H])) {
            const int64_t first = pixel_offset(t->image, n, top, tap_position(t->columns, x + on.begin, t->column));
            const plane from = {advance(t->first, first), step_along(t->image, AXIS_W, t->columns->stride), 1};
            j->isa->widen(pointer_to(to, on.begin * step), step, &from, range_size(on), t->channels);
        } else {
            on = (range){0, 0};
        }
        clear_rows(to, step, 0, on.begin, t->channels);
        clear_rows(to, step, on.end, count, t->channels);
        to = advance(to, count * step);
        if (++y == sizes[AXIS_H])
            y = 0, n++;
    }
}

static void copy_input(const job *j, int64_t group, range rows, range pixels, cursor to) {
    tap_view t = {.image = &j->p->tensors[SLOT_INPUT], .rows = &j->p->rows, .columns = &j->p->columns};
    for (int64_t row = rows.begin; row < rows.end; row += t.channels) {
        t.row = row;
        const int64_t channel = take_digit(&t.row, j->channels);
        t.column = take_digit(&t.row, j->p->columns.taps);
        t.first = advance(j->input, group * j->channels + channel);
        t.channels = min64(j->channels - channel, rows.end - row);
        copy_pixels(j, &t, pixels, advance(to, row - rows.begin), j->left_step);
    }
}

static void copy_gradient(const job *j, int64_t group, int64_t panel, range pixels, cursor to) {
    static const window_axis same = {.taps = 1, .stride = 1, .dilation = 1};
    const int width = panel_width(j->panels, panel), channels = panel_channels(j->panels, panel);
    const cursor first = advance(j->gradient, group * j->panels.n + panel * PANEL);
    if (channels < width)
        clear_rows(to, 0, 0, 1, range_size(pixels) * width);
    copy_pixels(j, &(tap_view){&j->p->tensors[SLOT_OUTPUT_GRADIENT], first, &same, &same, 0, 0, channels}, pixels, to,
                width);
}

static void sum_part(const void *context, int64_t task, int thread) {
    const job *j = context;
    const int64_t first_panel = take_digit(&task, j->bands) * j->band_panels;
    const int64_t first_row = take_digit(&task, j->blocks) * j->block_rows;
    const int64_t group = take_digit(&task, j->groups), part = task;
    const range rows = {first_row, min64(first_row + j->block_rows, j->rows)};
    const int64_t first = part_start(j->pixels, j->parts, part),
                  count = part_start(j->pixels, j->parts, part + 1) - first;
    const cursor left = advance(j->workspace, j->parts * j->part_reals + thread * j->thread_reals);
    const cursor right = advance(left, K_SLICE * j->left_step);

    transposed_product product = {.isa = j->isa,
                                  .left = left,
                                  .left_row_step = j->left_step,
                                  .weights = pointer_to(right, 0),
                                  .rows = (int)range_size(rows)};
    for (int64_t n = 0, slices = ceil_div(count, K_SLICE); n < slices; n++) {
        const range pixels = {first + part_start(count, slices, n), first + part_start(count, slices, n + 1)};
        copy_input(j, group, rows, pixels, left);
        product.k = (int)range_size(pixels);
        product.add = n > 0;
        for (int64_t panel = first_panel; panel < min64(first_panel + j->band_panels, j->panels.count); panel++) {
            copy_gradient(j, group, panel, pixels, right);
            product.sums = sums_at(j, part, group, panel, first_row);
            product.width = panel_width(j->panels, panel);
            snni_host_multiply_transposed(&product);
        }
    }
}

static void finish_rows(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const int64_t panel = take_digit(&task, j->panels.count);
    const int64_t first = take_digit(&task, ceil_div(j->rows, FINISH_ROWS)) * FINISH_ROWS, group = task;
    const int rows = (int)min64(FINISH_ROWS, j->rows - first), width = panel_width(j->panels, panel);
    const cursor sums = sums_at(j, 0, group, panel, first);
    /* Pairwise, so that many parts lose no precision. */
    for (int64_t gap = 1; gap < j->parts; gap *= 2)
        for (int64_t part = 0; part + gap < j->parts; part += 2 * gap)
            for (int r = 0; r < rows; r++)
                j->isa->accumulate(pointer_to(sums, part * j->part_reals + r * PANEL),
                                   pointer_to(sums, (part + gap) * j->part_reals + r * PANEL), width);
    place places[FINISH_ROWS];
    for (int r = 0; r < rows; r++) {
        int64_t row = first + r;
        const int64_t channel = take_digit(&row, j->channels), column = take_digit(&row, j->p->columns.taps);
        places[r] = filter_place(j->p, group, row, column, channel);
    }
    j->isa->finish(&j->epilogue, pointer_to(sums, 0), places, rows, panel * PANEL, panel_channels(j->panels, panel));
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    job j = job_of(p->problem, config_of(p).isa, config_of(p).threads);
    j.input = cursor_of(j.p, args, SLOT_INPUT);
    j.gradient = cursor_of(j.p, args, SLOT_OUTPUT_GRADIENT);
    j.workspace = reals_at(j.isa, address_of(args[SLOT_WORKSPACE]));
    j.epilogue = snni_host_epilogue(j.p, args);
    run_tasks(p, j.parts * j.groups * j.blocks * j.bands, sum_part, &j);
    run_tasks(p, j.groups * ceil_div(j.rows, FINISH_ROWS) * j.panels.count, finish_rows, &j);
    return SNN_OK;
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    const double cycles_to_copy_an_element = 0.3, cycles_to_find_a_tap = 4;
    (void)id;
    job j = job_of(p, isa, 1);
    const double rows = (double)j.rows, n = (double)j.panels.padded_n;
    const double copying = cycles_to_copy_an_element * rows * (double)j.bands +
                           cycles_to_copy_an_element * n * (double)j.blocks +
                           cycles_to_find_a_tap * rows / (double)j.channels;
    estimate e = {.cycles = (double)j.groups * ((double)j.pixels * (rows * n / isa->rate + copying) + rows * n)};
    e.threads = snni_host_threads_for(device, e.cycles);
    j = job_of(p, isa, e.threads);
    e.scratch_size = real_bytes(isa, size_add(size_mul(j.parts, j.part_reals), e.threads * j.thread_reals));
    return e;
}

const host_algorithm snni_host_gradient_tiled = {HOST_ENTRY(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_TILED, NULL, launch),
                                                 estimate_cost, NULL};
const host_algorithm snni_host_gradient_matmul = {
    HOST_ENTRY(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_MATMUL, NULL, launch), estimate_cost, NULL};
