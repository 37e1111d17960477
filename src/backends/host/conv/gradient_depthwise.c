/* DEPTHWISE for a filter's gradient. A task takes a part of the output's rows for a band of groups, and visits all the
 * taps of one row while it is in the cache. The parts are then added in order.
 *
 * The workspace holds sums in f64, as [part][tap][output channel in the group][group]. */
#include "backends/host/conv/gradient.h"
#include "backends/host/reduce/reduce.h"

enum { BAND_GROUPS = 256, TASKS_PER_THREAD = 4 };

typedef struct job {
    const problem *p;
    const instruction_set *isa;
    int64_t lines, parts, bands;    /* rows of all images; parts of those; bands of groups */
    int64_t padded_groups, vectors; /* a vector is the groups' weights for one tap and output channel */
    cursor input, gradient;
    double *sums;
    epilogue epilogue;
} job;

static job job_of(const problem *p, const instruction_set *isa, int threads) {
    const int64_t *filter = p->tensors[SLOT_FILTER_GRADIENT].sizes, *pixels = p->tensors[SLOT_OUTPUT_GRADIENT].sizes;
    job j = {.p = p,
             .isa = isa,
             .lines = pixels[AXIS_N] * pixels[AXIS_H],
             .bands = ceil_div(filter[FILTER_G], BAND_GROUPS),
             .padded_groups = round_up(filter[FILTER_G], MAX_LANES),
             .vectors = filter[FILTER_H] * filter[FILTER_W] * filter[FILTER_F]};
    j.parts = threads > 1 ? min64(j.lines, ceil_div(threads * TASKS_PER_THREAD, j.bands)) : 1;
    return j;
}

/* Adds the products of two planes of pixels by groups to `totals`. */
static void add_products(const job *j, plane x, plane y, int64_t pixels, int64_t groups, double *totals) {
    static const double zeros[BAND_GROUPS];
    _Alignas(CACHE_LINE) char buffers[2][FOLD_BYTES];
    const int64_t most = min64(FOLD_BYTES / j->isa->size / groups, SHORT_SUM);
    for (int64_t first = 0; first < pixels; first += most) {
        const int64_t count = min64(most, pixels - first);
        j->isa->fold_columns(&(folding){REDUCE_PRODUCTS,
                                        as_reals(j->isa, plane_at(x, first, 0), count, groups, buffers[0]),
                                        as_reals(j->isa, plane_at(y, first, 0), count, groups, buffers[1]), zeros,
                                        zeros, totals, (int)count, (int)groups, false});
    }
}

static void add_line(const job *j, int64_t line, int64_t group, int64_t groups, double *sums) {
    const problem *p = j->p;
    const view *image = &p->tensors[SLOT_INPUT], *gradient = &p->tensors[SLOT_OUTPUT_GRADIENT];
    const int64_t multiplier = p->tensors[SLOT_FILTER_GRADIENT].sizes[FILTER_F];
    const int64_t y = take_digit(&line, gradient->sizes[AXIS_H]), n = line;
    const range rows = taps_on_image(&p->rows, y, image->sizes[AXIS_H]);
    for (int64_t column = 0; column < p->columns.taps; column++) {
        const range seen = outputs_seeing(&p->columns, column, gradient->sizes[AXIS_W], image->sizes[AXIS_W]);
        for (int64_t row = rows.begin; row < rows.end && range_size(seen); row++) {
            const int64_t first =
                pixel_offset(image, n, tap_position(&p->rows, y, row), tap_position(&p->columns, seen.begin, column));
            const plane x = {advance(j->input, first + group), step_along(image, AXIS_W, p->columns.stride), 1};
            for (int64_t f = 0; f < multiplier; f++) {
                const plane dy = {
                    advance(j->gradient, pixel_offset(gradient, n, y, seen.begin) + group * multiplier + f),
                    gradient->strides[AXIS_W], multiplier};
                add_products(j, x, dy, range_size(seen), groups,
                             sums + ((row * p->columns.taps + column) * multiplier + f) * j->padded_groups);
            }
        }
    }
}

static void sum_part(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const int64_t group = take_digit(&task, j->bands) * BAND_GROUPS, part = task;
    const int64_t groups = min64(BAND_GROUPS, j->p->tensors[SLOT_FILTER_GRADIENT].sizes[FILTER_G] - group);
    double *sums = j->sums + (part * j->vectors * j->padded_groups + group);
    for (int64_t v = 0; v < j->vectors; v++)
        memset(sums + v * j->padded_groups, 0, (size_t)round_up(groups, MAX_LANES) * sizeof *sums);
    const int64_t end = part_start(j->lines, j->parts, part + 1);
    for (int64_t line = part_start(j->lines, j->parts, part); line < end; line++)
        add_line(j, line, group, groups, sums);
}

static void finish_vector(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const view *output = &j->p->tensors[SLOT_FILTER_GRADIENT], *residual = &j->p->tensors[SLOT_RESIDUAL];
    const int64_t group = take_digit(&task, j->bands) * BAND_GROUPS,
                  groups = min64(BAND_GROUPS, output->sizes[FILTER_G] - group);
    double *sums = j->sums + (task * j->padded_groups + group);
    for (int64_t part = 1; part < j->parts; part++)
        for (int64_t g = 0; g < groups; g++)
            sums[g] += sums[part * j->vectors * j->padded_groups + g];
    const int64_t f = take_digit(&task, output->sizes[FILTER_F]), column = take_digit(&task, output->sizes[FILTER_W]);
    place at = filter_place(j->p, 0, task, column, 0);
    at.output += f * output->strides[FILTER_F];
    at.residual += f * residual->strides[FILTER_F];
    snni_host_baseline_f64.finish(&j->epilogue, sums, &at, 1, group, (int)groups);
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    job j = job_of(p->problem, config_of(p).isa, config_of(p).threads);
    j.input = cursor_of(j.p, args, SLOT_INPUT);
    j.gradient = cursor_of(j.p, args, SLOT_OUTPUT_GRADIENT);
    j.sums = address_of(args[SLOT_WORKSPACE]);
    j.epilogue = snni_host_epilogue(j.p, args);
    j.epilogue.output_step = j.p->tensors[SLOT_FILTER_GRADIENT].strides[FILTER_G];
    j.epilogue.residual_step = j.p->tensors[SLOT_RESIDUAL].strides[FILTER_G];
    run_tasks(p, j.parts * j.bands, sum_part, &j);
    run_tasks(p, j.vectors * j.bands, finish_vector, &j);
    return SNN_OK;
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    const double cycles_per_pixel = 3, operations_per_term = 2, cycles_per_strided_term = 1;
    (void)id;
    const int64_t *filter = p->tensors[SLOT_FILTER_GRADIENT].sizes;
    const double per_term = operations_per_term / isa->rate + (filter[FILTER_F] > 1 ? cycles_per_strided_term : 0);
    const double per_pixel = cycles_per_pixel + (double)filter[FILTER_G] * per_term;
    job j = job_of(p, isa, 1);
    estimate e = {.cycles = (double)j.vectors * (double)pixel_count(&p->tensors[SLOT_OUTPUT_GRADIENT]) * per_pixel};
    e.threads = snni_host_threads_for(device, e.cycles);
    j = job_of(p, isa, e.threads);
    e.scratch_size = real_bytes(&snni_host_baseline_f64, size_mul(size_mul(j.parts, j.vectors), j.padded_groups));
    return e;
}

const host_algorithm snni_host_gradient_depthwise = {
    HOST_ENTRY(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_DEPTHWISE, NULL, launch), estimate_cost, NULL};
