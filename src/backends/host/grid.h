/* Cutting the index space of a problem's views into a grid of cells: rectangles that span at most two axes. */
#ifndef SNN_BACKENDS_HOST_GRID_H
#define SNN_BACKENDS_HOST_GRID_H

#include "backends/host/algorithms.h"

enum {
    NO_AXIS = SNN_MAX_RANK, /* stands for an axis of size 1 */
    TENSOR_SLOTS = SLOT_WORKSPACE,
};

typedef struct grid {
    int rank, row_axis, column_axis;
    int64_t sizes[NO_AXIS + 1];
    int64_t rows, columns; /* of a whole cell */
    int64_t count;
} grid;

typedef struct cell {
    int64_t index[NO_AXIS + 1]; /* of its first element */
    int64_t rows, columns;
} cell;

/* Cells of at most `rows` by `columns`. */
grid snni_host_grid(const view *shape, int row_axis, int64_t rows, int column_axis, int64_t columns);

/* Cells of about `elements`, whose columns are at most `columns` of the last axis. */
grid snni_host_row_grid(const view *shape, int64_t elements, int64_t columns);

/* For work element by element: cells that read the input and write the output in whole cache lines. */
grid snni_host_element_grid(const problem *p);

cell snni_host_cell(const grid *g, int64_t number);

static inline int64_t stride_along(const view *v, int axis) {
    return axis < v->rank ? v->strides[axis] : 0;
}

static inline int64_t offset_at(const view *v, const int64_t *index) {
    int64_t offset = 0;
    for (int axis = 0; axis < v->rank; axis++)
        offset += index[axis] * v->strides[axis];
    return offset;
}

/* What the tasks of a problem that is cut up in this way share. */
typedef struct grid_job {
    const problem *p;
    const instruction_set *isa;
    grid grid;
    cursor tensors[TENSOR_SLOTS];
} grid_job;

grid_job snni_host_grid_job(const table_plan *p, const binding args[SLOT_COUNT], grid g);

/* Runs a task for each cell, with a grid_job as its context. */
snn_status snni_host_run_grid(const table_plan *p, const binding args[SLOT_COUNT], grid g, task_function *function);

static inline plane plane_in(const grid_job *j, const cell *c, slot i) {
    const view *v = &j->p->tensors[i];
    return (plane){advance(j->tensors[i], offset_at(v, c->index)), stride_along(v, j->grid.row_axis),
                   stride_along(v, j->grid.column_axis)};
}

#endif
