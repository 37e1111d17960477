/* Local response normalisation, in plain loops. Each window is summed on its own: a running sum would keep the rounding
 * error, or the NaN, of a channel that has left it. */
#include <math.h>

#include "backends/host/grid.h"

enum { STRETCH = 256, TASK_ELEMENTS = 2048 };

/* Adds the squares of channels `first` to `end` to the sums of those from `column` on whose windows hold them. */
static void add_squares(const problem *p, plane row, int64_t first, int64_t end, int64_t column, int64_t count,
                        double *sums) {
    assert(end - first <= 2 * STRETCH && count <= STRETCH);
    double squares[2 * STRETCH];
    read_doubles(squares, plane_at(row, 0, first).first, row.step, end - first);
    for (int64_t i = 0; i < end - first; i++)
        squares[i] *= squares[i];
    for (int64_t i = 0; i < count; i++) {
        const int64_t stop = min64(column + i + p->lrn.after + 1, end);
        for (int64_t c = max64(column + i - p->lrn.before, first); c < stop; c++)
            sums[i] += squares[c - first];
    }
}

/* The usual power takes two roots, which are much cheaper. */
static double raised(double base, double power) {
    return power == 0.75 && base > 0 ? sqrt(base) * sqrt(sqrt(base)) : pow(base, power);
}

static void normalise(const void *context, int64_t task, int thread) {
    (void)thread;
    const grid_job *j = context;
    const problem *p = j->p;
    const cell c = snni_host_cell(&j->grid, task);
    const plane input = plane_in(j, &c, SLOT_INPUT), output = plane_in(j, &c, SLOT_OUTPUT);
    const int64_t column = c.index[j->grid.column_axis];
    const int64_t end = min64(column + c.columns + p->lrn.after, j->grid.sizes[j->grid.column_axis]);
    for (int64_t row = 0; row < c.rows; row++) {
        double sums[STRETCH] = {0}, values[STRETCH];
        for (int64_t first = max64(column - p->lrn.before, 0); first < end; first += 2 * STRETCH)
            add_squares(p, plane_at(input, row, -column), first, min64(first + 2 * STRETCH, end), column, c.columns,
                        sums);
        read_doubles(values, plane_at(input, row, 0).first, input.step, c.columns);
        for (int64_t i = 0; i < c.columns; i++)
            values[i] /= raised(p->lrn.k + p->lrn.factor * sums[i], p->lrn.power);
        write_doubles(plane_at(output, row, 0).first, output.step, values, c.columns);
    }
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    return snni_host_run_grid(p, args, snni_host_row_grid(&p->problem->tensors[SLOT_OUTPUT], TASK_ELEMENTS, STRETCH),
                              normalise);
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    const double cycles_per_power = 30;
    (void)id, (void)device, (void)isa;
    const double per_element = cycles_per_power + (double)(p->lrn.before + p->lrn.after);
    return (estimate){.cycles = (double)snni_view_elements(&p->tensors[SLOT_OUTPUT]) * per_element,
                      .plain_loops = true};
}

const host_algorithm snni_host_lrn = {HOST_ENTRY(PROBLEM_LRN, SNN_ALGORITHM_DIRECT, NULL, launch), estimate_cost, NULL};
