/* Padding. Along each axis the output falls into runs that read the input forwards, backwards, at one place or not at
 * all, so a cell is a few strided copies. */
#include <stdlib.h>

#include "backends/host/grid.h"

enum { TASK_ELEMENTS = 16384 };

typedef struct run {
    int64_t source, direction, length;
    bool constant;
} run;

/* The run from an output's `index` on. It may reach past the output's end. */
static run run_at(const problem *p, int axis, int64_t index) {
    if (axis == NO_AXIS)
        return (run){0, 0, 1, false};
    const int64_t size = p->tensors[SLOT_INPUT].sizes[axis], at = index - p->pad.before[axis];
    if (at >= 0 && at < size)
        return (run){at, 1, size - at, false};
    const int64_t length = at < 0 ? -at : INT64_MAX;
    if (p->pad.mode == SNN_PAD_CONSTANT)
        return (run){0, 0, length, true};
    if (p->pad.mode == SNN_PAD_EDGE || size == 1)
        return (run){at < 0 ? 0 : size - 1, 0, length, false};
    if (p->pad.mode == SNN_PAD_WRAP) {
        const int64_t wrapped = (at % size + size) % size;
        return (run){wrapped, 1, size - wrapped, false};
    }
    const int64_t period = 2 * (size - 1), phase = llabs(at) % period;
    const int64_t source = phase < size ? phase : period - phase;
    const bool rising = source == 0 || (source < size - 1 && (phase < size) == (at > 0));
    return rising ? (run){source, 1, size - source, false} : (run){source, -1, source + 1, false};
}

/* The constant as an element of its own size, whatever the order of bytes. */
typedef union constant {
    uint8_t of_1;
    uint16_t of_2;
    uint32_t of_4;
    uint64_t of_8;
} constant;

static constant constant_of(uint64_t bits, int size) {
    return size == 1   ? (constant){.of_1 = (uint8_t)bits}
           : size == 2 ? (constant){.of_2 = (uint16_t)bits}
           : size == 4 ? (constant){.of_4 = (uint32_t)bits}
                       : (constant){.of_8 = bits};
}

static void pad_cell(const void *context, int64_t task, int thread) {
    (void)thread;
    const grid_job *j = context;
    const int row_axis = j->grid.row_axis, column_axis = j->grid.column_axis;
    const cell c = snni_host_cell(&j->grid, task);
    const plane output = plane_in(j, &c, SLOT_OUTPUT);
    const constant value = constant_of(j->p->pad.bits, output.first.size);

    cell source = {0};
    bool outside = false;
    for (int axis = 0; axis < column_axis; axis++) {
        const run r = axis == row_axis ? (run){0} : run_at(j->p, axis, c.index[axis]);
        source.index[axis] = r.source;
        outside |= r.constant;
    }
    const plane input = plane_in(j, &source, SLOT_INPUT);
    for (int64_t row = 0, rows; row < c.rows; row += rows) {
        const run down = run_at(j->p, row_axis, c.index[row_axis] + row);
        rows = min64(down.length, c.rows - row);
        for (int64_t column = 0, columns; column < c.columns; column += columns) {
            const run across = run_at(j->p, column_axis, c.index[column_axis] + column);
            columns = min64(across.length, c.columns - column);
            const plane to = plane_at(output, row, column);
            plane from = {plane_at(input, down.source, across.source).first, input.row_step * down.direction,
                          input.step * across.direction};
            if (outside || down.constant || across.constant)
                from = line_of((cursor){(uintptr_t)&value, to.first.type, to.first.size}, 0);
            snni_host_move(&to, &from, rows, columns);
        }
    }
}

static snn_status launch(table_plan *p, submission *s, const binding args[SLOT_COUNT]) {
    (void)s;
    return snni_host_run_grid(
        p, args, snni_host_row_grid(&p->problem->tensors[SLOT_OUTPUT], TASK_ELEMENTS, TASK_ELEMENTS), pad_cell);
}

const host_algorithm snni_host_pad = {HOST_ENTRY(PROBLEM_PAD, SNN_ALGORITHM_DIRECT, NULL, launch),
                                      snni_host_move_estimate, NULL};
