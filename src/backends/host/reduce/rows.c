/* Formulas of whole rows. A task is a few of them. */
#include "backends/host/grid.h"

enum { TASK_ELEMENTS = 8192 };

static void rows_task(const void *context, int64_t task, int thread) {
    (void)thread;
    const grid_job *j = context;
    const cell c = snni_host_cell(&j->grid, task);
    plane planes[TENSOR_SLOTS];
    for (int i = 0; i < TENSOR_SLOTS; i++)
        planes[i] = plane_in(j, &c, (slot)i);
    j->isa->rows(j->p, planes, c.rows, c.columns);
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    return snni_host_run_grid(p, args, snni_host_row_grid(&p->problem->tensors[SLOT_OUTPUT], TASK_ELEMENTS, INT64_MAX),
                              rows_task);
}

static estimate estimate_cost(snn_algorithm id, const snn_device *device, const problem *p,
                              const instruction_set *isa) {
    const double operations_per_element = 16;
    (void)id, (void)device;
    const double elements = (double)snni_view_elements(&p->tensors[SLOT_OUTPUT]);
    return (estimate){.cycles = stream_cost(isa, elements, operations_per_element)};
}

const host_algorithm snni_host_rows = {HOST_ENTRY(PROBLEM_ROWS, SNN_ALGORITHM_DIRECT, NULL, launch), estimate_cost,
                                       NULL};
