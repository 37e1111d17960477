/* The gradient of a pooling. The result is made a square of pixels and a panel of channels at a time: every window that
 * reaches the square adds its share to sums on the stack, in order, so no two threads meet on an element. A task is a
 * band of squares. */
#include "backends/host/algorithms.h"
#include "backends/host/geometry.h"

enum { SIDE = 8 };

typedef struct job {
    const problem *p;
    const instruction_set *isa;
    cursor input, gradient;
    epilogue epilogue;
    int64_t panels, bands;
} job;

typedef struct square {
    REAL_BUFFER(sums, SIDE *SIDE *PANEL);
    argmax argmax;
    int64_t searched; /* the window that those are of; one as large as the image is then searched only once */
    int64_t n, channel;
    int channels;
    range rows, columns;
} square;

/* One axis of a window that reaches a square. */
typedef struct reach {
    int64_t output;
    range on_image, on_square; /* taps */
    int64_t first, step;       /* of those on the square, in its pixels */
    double counted;
} reach;

/* The outputs, of `count`, whose windows start before a range's end and end after its start. */
static range windows_over(const window_axis *w, int64_t count, range pixels) {
    const int64_t span = (w->taps - 1) * w->dilation;
    return steps_inside(span - w->pad_begin - pixels.begin, w->stride, count, range_size(pixels) + span);
}

static reach reach_of(const problem *p, int axis, int64_t output, range pixels) {
    const window_axis *w = axis == AXIS_H ? &p->rows : &p->columns;
    const int64_t size = p->tensors[SLOT_INPUT_GRADIENT].sizes[axis], start = tap_position(w, output, 0) - pixels.begin;
    reach r = {output, taps_on_image(w, output, size), steps_inside(start, w->dilation, w->taps, range_size(pixels)),
               0,      min64(w->dilation, SIDE),       1};
    r.first = start + r.on_square.begin * w->dilation;
    r.counted = taps_counted(p, w, output, size, r.on_image);
    return r;
}

static void search_window(const job *j, square *s, const reach *down, const reach *across) {
    const problem *p = j->p;
    const view *image = &p->tensors[SLOT_INPUT];
    const int64_t window = down->output * p->tensors[SLOT_OUTPUT_GRADIENT].sizes[AXIS_W] + across->output;
    if (window == s->searched)
        return;
    s->searched = window;
    const int64_t first = pixel_offset(image, s->n, tap_position(&p->rows, down->output, down->on_image.begin),
                                       tap_position(&p->columns, across->output, across->on_image.begin));
    const strip taps = {.input = advance(j->input, first + s->channel * image->strides[AXIS_C]),
                        .row_step = step_along(image, AXIS_H, p->rows.dilation),
                        .column_step = step_along(image, AXIS_W, p->columns.dilation),
                        .channel_step = last_step(image),
                        .rows = range_size(down->on_image),
                        .columns = range_size(across->on_image)};
    j->isa->find_argmax(&s->argmax, &taps, s->channels);
}

static void add_window(const job *j, square *s, const reach *down, const reach *across) {
    const view *gradient = &j->p->tensors[SLOT_OUTPUT_GRADIENT];
    const int64_t width = range_size(s->columns), window_columns = range_size(across->on_image);
    if (!j->p->pool.average)
        search_window(j, s, down, across);
    j->isa->spread(
        &(spreading){.gradient = advance(j->gradient, pixel_offset(gradient, s->n, down->output, across->output) +
                                                          s->channel * gradient->strides[AXIS_C]),
                     .gradient_step = last_step(gradient),
                     .argmax = j->p->pool.average ? NULL : &s->argmax,
                     .divisor = down->counted * across->counted,
                     .sums = pointer_to(reals_at(j->isa, s->sums), (down->first * width + across->first) * PANEL),
                     .row_step = down->step * width * PANEL,
                     .column_step = across->step * PANEL,
                     .first_tap = (down->on_square.begin - down->on_image.begin) * window_columns +
                                  across->on_square.begin - across->on_image.begin,
                     .window_columns = window_columns,
                     .rows = (int)range_size(down->on_square),
                     .columns = (int)range_size(across->on_square),
                     .channels = s->channels});
}

static void make_square(const job *j, square *s) {
    const problem *p = j->p;
    const int64_t *outputs = p->tensors[SLOT_OUTPUT_GRADIENT].sizes;
    place places[SIDE * SIDE];
    int pixels = 0;
    for (int64_t y = s->rows.begin; y < s->rows.end; y++)
        for (int64_t x = s->columns.begin; x < s->columns.end; x++)
            places[pixels++] = place_at(p, s->n, y, x);
    memset(s->sums, 0, (size_t)pixels * PANEL * (size_t)j->isa->size);

    const range rows = windows_over(&p->rows, outputs[AXIS_H], s->rows);
    const range columns = windows_over(&p->columns, outputs[AXIS_W], s->columns);
    for (int64_t first = columns.begin; first < columns.end; first += SIDE) {
        reach across[SIDE];
        const int64_t count = min64(SIDE, columns.end - first);
        for (int64_t i = 0; i < count; i++)
            across[i] = reach_of(p, AXIS_W, first + i, s->columns);
        for (int64_t y = rows.begin; y < rows.end; y++) {
            const reach down = reach_of(p, AXIS_H, y, s->rows);
            for (int64_t i = 0; i < count; i++)
                if (range_size(down.on_square) && range_size(across[i].on_square))
                    add_window(j, s, &down, &across[i]);
        }
    }
    j->isa->finish(&j->epilogue, s->sums, places, pixels, s->channel, s->channels);
}

static void make_band(const void *context, int64_t task, int thread) {
    (void)thread;
    const job *j = context;
    const int64_t *sizes = j->p->tensors[SLOT_INPUT_GRADIENT].sizes;
    square s;
    s.searched = -1;
    s.channel = take_digit(&task, j->panels) * PANEL;
    s.channels = (int)min64(PANEL, sizes[AXIS_C] - s.channel);
    const int64_t band = take_digit(&task, j->bands), down = ceil_div(sizes[AXIS_H], SIDE);
    s.n = task;
    for (int64_t y = part_start(down, j->bands, band) * SIDE; y < part_start(down, j->bands, band + 1) * SIDE;
         y += SIDE)
        for (int64_t x = 0; x < sizes[AXIS_W]; x += SIDE) {
            s.rows = (range){y, min64(y + SIDE, sizes[AXIS_H])};
            s.columns = (range){x, min64(x + SIDE, sizes[AXIS_W])};
            make_square(j, &s);
        }
}

static snn_status launch(table_plan *chosen, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    const problem *p = chosen->problem;
    const int64_t *sizes = p->tensors[SLOT_INPUT_GRADIENT].sizes;
    const job j = {.p = p,
                   .isa = config_of(chosen).isa,
                   .input = cursor_of(p, args, SLOT_INPUT),
                   .gradient = cursor_of(p, args, SLOT_OUTPUT_GRADIENT),
                   .epilogue = snni_host_epilogue(p, args),
                   .panels = ceil_div(sizes[AXIS_C], PANEL),
                   .bands =
                       min64(ceil_div(sizes[AXIS_H], SIDE), max64(p->tensors[SLOT_OUTPUT_GRADIENT].sizes[AXIS_H], 1))};
    run_tasks(chosen, sizes[AXIS_N] * j.bands * j.panels, make_band, &j);
    return SNN_OK;
}

static double taps_at_most(const problem *p) {
    const int64_t *sizes = p->tensors[SLOT_INPUT_GRADIENT].sizes;
    return (double)min64(p->rows.taps, sizes[AXIS_H]) * (double)min64(p->columns.taps, sizes[AXIS_W]);
}

/* Where a pixel's sum is too long for f32, or a window has more taps than 32 bits can number. */
static bool needs_f64(const problem *p) {
    const int64_t *outputs = p->tensors[SLOT_OUTPUT_GRADIENT].sizes;
    const int64_t terms = size_mul(min64(p->rows.taps, outputs[AXIS_H]), min64(p->columns.taps, outputs[AXIS_W]));
    return terms > SHORT_SUM || taps_at_most(p) > UINT32_MAX;
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    const double operations_per_element = 4;
    (void)id, (void)device;
    const double taps = (double)snni_view_elements(&p->tensors[SLOT_OUTPUT_GRADIENT]) * taps_at_most(p);
    const double elements = (double)snni_view_elements(&p->tensors[SLOT_INPUT_GRADIENT]) + taps;
    return (estimate){.cycles = stream_cost(isa, elements, operations_per_element)};
}

const host_algorithm snni_host_pool_gradient = {HOST_ENTRY(PROBLEM_POOL_GRADIENT, SNN_ALGORITHM_DIRECT, NULL, launch),
                                                estimate_cost, needs_f64};
