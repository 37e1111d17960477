/* DIRECT for a filter's gradient: for each tap, a reduction of products over the pixels where that tap is on the image.
 */
#include <stdlib.h>

#include "backends/host/conv/gradient.h"
#include "backends/host/reduce/reduce.h"

enum { IMAGES, ROWS, COLUMNS, GROUPS, INPUT_CHANNELS, OUTPUT_CHANNELS, AXES };

/* `shift` rotates the axes, so that either the pixels or the weights come last. */
static view rotated(const int64_t sizes[AXES], const int64_t strides[AXES], int shift) {
    view v = {.rank = AXES};
    for (int axis = 0; axis < AXES; axis++) {
        v.sizes[(axis + shift) % AXES] = sizes[axis];
        v.strides[(axis + shift) % AXES] = strides[axis];
    }
    return v;
}

static void reduce_tap(const table_plan *chosen, const binding args[SLOT_COUNT], int64_t row, int64_t column) {
    const problem *p = chosen->problem;
    const view *input = &p->tensors[SLOT_INPUT], *gradient = &p->tensors[SLOT_OUTPUT_GRADIENT];
    const int64_t *filter = p->tensors[SLOT_FILTER_GRADIENT].sizes;
    const range rows = outputs_seeing(&p->rows, row, gradient->sizes[AXIS_H], input->sizes[AXIS_H]);
    const range columns = outputs_seeing(&p->columns, column, gradient->sizes[AXIS_W], input->sizes[AXIS_W]);
    const int64_t terms[AXES] = {gradient->sizes[AXIS_N], range_size(rows), range_size(columns),
                                 filter[FILTER_G],        filter[FILTER_C], filter[FILTER_F]};
    const int64_t weights[AXES] = {1, 1, 1, filter[FILTER_G], filter[FILTER_C], filter[FILTER_F]};
    const int64_t of_input[AXES] = {input->strides[AXIS_N],
                                    step_along(input, AXIS_H, p->rows.stride),
                                    step_along(input, AXIS_W, p->columns.stride),
                                    filter[FILTER_C] * input->strides[AXIS_C],
                                    input->strides[AXIS_C],
                                    0};
    const int64_t of_gradient[AXES] = {gradient->strides[AXIS_N],
                                       gradient->strides[AXIS_H],
                                       gradient->strides[AXIS_W],
                                       filter[FILTER_F] * gradient->strides[AXIS_C],
                                       0,
                                       gradient->strides[AXIS_C]};
    const int shift =
        gradient->sizes[AXIS_W] > 1 && llabs(gradient->strides[AXIS_W]) < llabs(gradient->strides[AXIS_C]) ? GROUPS : 0;

    problem sum = *p;
    sum.reduce = REDUCE_PRODUCTS;
    sum.tensors[SLOT_Y] = rotated(terms, of_input, shift);
    sum.tensors[SLOT_X] = rotated(terms, of_gradient, shift);
    cursor tensors[TENSOR_SLOTS] = {{0}};
    if (terms[ROWS] && terms[COLUMNS]) {
        const int64_t first = pixel_offset(input, 0, tap_position(&p->rows, rows.begin, row),
                                           tap_position(&p->columns, columns.begin, column));
        tensors[SLOT_Y] = advance(cursor_of(p, args, SLOT_INPUT), first);
        tensors[SLOT_X] =
            advance(cursor_of(p, args, SLOT_OUTPUT_GRADIENT), pixel_offset(gradient, 0, rows.begin, columns.begin));
    }
    static const slot written[] = {SLOT_FILTER_GRADIENT, SLOT_RESIDUAL};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        const view *v = &p->tensors[written[i]];
        const int64_t strides[AXES] = {0, 0, 0, v->strides[FILTER_G], v->strides[FILTER_C], v->strides[FILTER_F]};
        sum.tensors[written[i]] = rotated(weights, strides, shift);
        tensors[written[i]] = advance(cursor_of(p, args, written[i]), tap_offset(v, 0, row, column));
    }
    snni_host_reduce_with(chosen, &sum, tensors);
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    for (int64_t row = 0; row < p->problem->rows.taps; row++)
        for (int64_t column = 0; column < p->problem->columns.taps; column++)
            reduce_tap(p, args, row, column);
    return SNN_OK;
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    const double operations_per_term = 8, cycles_per_weight = 20;
    (void)id;
    const double weights = (double)snni_view_elements(&p->tensors[SLOT_FILTER_GRADIENT]);
    const double terms = weights * (double)pixel_count(&p->tensors[SLOT_OUTPUT_GRADIENT]);
    const double cycles = stream_cost(isa, terms, operations_per_term) + cycles_per_weight * weights;
    /* The threads are woken for each tap. */
    return (estimate){.cycles = cycles,
                      .threads = snni_host_threads_for(device, cycles / (double)(p->rows.taps * p->columns.taps))};
}

const host_algorithm snni_host_gradient_direct = {
    HOST_ENTRY(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_DIRECT, NULL, launch), estimate_cost, NULL};
