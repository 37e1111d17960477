/* Strided copies. Where the input and the output are contiguous along different axes, a cell spans both. */
#include "backends/host/grid.h"

static void copy_cell(const void *context, int64_t task, int thread) {
    (void)thread;
    const grid_job *j = context;
    const cell c = snni_host_cell(&j->grid, task);
    const plane to = plane_in(j, &c, SLOT_OUTPUT), from = plane_in(j, &c, SLOT_INPUT);
    snni_host_move(&to, &from, c.rows, c.columns);
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    return snni_host_run_grid(p, args, snni_host_element_grid(p->problem), copy_cell);
}

const host_algorithm snni_host_copy = {HOST_ENTRY(PROBLEM_COPY, SNN_ALGORITHM_DIRECT, NULL, launch),
                                       snni_host_move_estimate, NULL};
