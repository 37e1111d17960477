/* DIRECT, the convolution that takes everything.
 *
 * Variant 1 is plain loops in double precision, which need no workspace: a task sums a stretch of one output row for
 * one output channel. The others are the implicit product, which gathers channels that are not contiguous. */
#include "backends/host/conv/implicit.h"
#include "backends/host/geometry.h"

enum { STRETCH = 64 };

typedef struct job {
    const problem *p;
    cursor input, filter;
    epilogue epilogue;
} job;

/* Output pixels `x` to `x + count` of one row, in one channel. */
typedef struct stretch {
    int64_t n, y, x, count, group;
    int64_t output_channel; /* in the group */
} stretch;

static void add_tap(const job *j, const stretch *s, int64_t row, int64_t column, double sums[STRETCH]) {
    const problem *p = j->p;
    const view *image = &p->tensors[SLOT_INPUT], *filter = &p->tensors[SLOT_FILTER];
    const range seen =
        steps_inside(tap_position(&p->columns, s->x, column), p->columns.stride, s->count, image->sizes[AXIS_W]);
    const int64_t count = range_size(seen), channels = filter->sizes[FILTER_C];
    if (count == 0)
        return;
    const int64_t pixel = pixel_offset(image, s->n, tap_position(&p->rows, s->y, row),
                                       tap_position(&p->columns, s->x + seen.begin, column));
    const int64_t step = count > 1 ? p->columns.stride * image->strides[AXIS_W] : 0;
    const int64_t tap = tap_offset(filter, s->group, row, column) + s->output_channel * filter->strides[FILTER_F];
    for (int64_t c = 0; c < channels; c++) {
        double weight, values[STRETCH];
        read_doubles(&weight, advance(j->filter, tap + c * filter->strides[FILTER_C]), 1, 1);
        read_doubles(values, advance(j->input, pixel + (s->group * channels + c) * image->strides[AXIS_C]), step,
                     count);
        for (int64_t i = 0; i < count; i++)
            sums[seen.begin + i] += values[i] * weight;
    }
}

static void convolve(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const problem *p = j->p;
    const int64_t *sizes = p->tensors[SLOT_OUTPUT].sizes, *filter = p->tensors[SLOT_FILTER].sizes;
    stretch s;
    s.x = take_digit(&task, ceil_div(sizes[AXIS_W], STRETCH)) * STRETCH;
    s.count = min64(STRETCH, sizes[AXIS_W] - s.x);
    s.y = take_digit(&task, sizes[AXIS_H]);
    s.output_channel = take_digit(&task, filter[FILTER_F]);
    s.group = take_digit(&task, filter[FILTER_G]);
    s.n = task;

    double sums[STRETCH] = {0};
    const range rows = taps_on_image(&p->rows, s.y, p->tensors[SLOT_INPUT].sizes[AXIS_H]);
    for (int64_t row = rows.begin; row < rows.end && filter[FILTER_C] > 0; row++)
        for (int64_t column = 0; column < p->columns.taps; column++)
            add_tap(j, &s, row, column, sums);

    /* The epilogue runs along the row as it would along channels. */
    const int64_t channel = s.group * filter[FILTER_F] + s.output_channel;
    epilogue e = j->epilogue;
    place first = place_at(p, s.n, s.y, s.x);
    first.output += channel * e.output_step;
    first.residual += channel * e.residual_step;
    e.bias = advance(e.bias, channel * e.bias_step);
    e.bias_step = 0;
    e.output_step = p->tensors[SLOT_OUTPUT].strides[AXIS_W];
    e.residual_step = p->tensors[SLOT_RESIDUAL].strides[AXIS_W];
    snni_host_baseline_f64.finish(&e, sums, &first, 1, 0, (int)s.count);
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    if (!config_of(p).plain_loops)
        return snni_host_implicit_launch(p, s, args);
    const job j = {p->problem, cursor_of(p->problem, args, SLOT_INPUT), cursor_of(p->problem, args, SLOT_FILTER),
                   snni_host_epilogue(p->problem, args)};
    const int64_t *sizes = j.p->tensors[SLOT_OUTPUT].sizes;
    run_tasks(p, sizes[AXIS_N] * sizes[AXIS_C] * sizes[AXIS_H] * ceil_div(sizes[AXIS_W], STRETCH), convolve, &j);
    return SNN_OK;
}

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    /* For one task: itself, each tap, each input channel of a tap, and each pixel that is read or written. */
    static const struct {
        double task, tap, channel, pixel;
    } cycles = {.task = 150, .tap = 25, .channel = 40, .pixel = 2};
    const view *output = &p->tensors[SLOT_OUTPUT];
    const int64_t channels = p->tensors[SLOT_FILTER].sizes[FILTER_C];
    const double taps = (double)p->rows.taps * (double)p->columns.taps;
    const double length = (double)min64(output->sizes[AXIS_W], STRETCH);
    const double per_tap = cycles.tap + (double)channels * (cycles.channel + cycles.pixel * length);
    const double per_task = cycles.task + cycles.pixel * length + taps * per_tap;
    const estimate plain = {.cycles = (double)snni_view_elements(output) / length * per_task, .plain_loops = true};
    snni_host_set_candidate(&list[0], device, &snni_host_baseline_f64, plain);
    /* Where TILED applies too it has the same costs, and wins by coming first in the table. */
    return 1 + (channels ? snni_host_candidates(self, device, p, list + 1) : 0);
}

const host_algorithm snni_host_direct = {
    .base = {.kind = PROBLEM_CONV,
             .id = SNN_ALGORITHM_DIRECT,
             .candidates = candidates,
             .build = snni_host_describe_plan,
             .pack = snni_host_implicit_pack,
             .launch = launch},
    .estimate = snni_host_implicit_estimate,
};
