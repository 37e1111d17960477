/* What the algorithms of a filter's gradient share. */
#ifndef SNN_BACKENDS_HOST_CONV_GRADIENT_H
#define SNN_BACKENDS_HOST_CONV_GRADIENT_H

#include "backends/host/algorithms.h"
#include "backends/host/geometry.h"

enum {
    K_SLICE = 128,     /* pixels or patches that are summed in registers */
    MOST_SLICES = 256, /* that are added one after another */
};

/* Where an input channel's weights of one tap begin. */
static inline place filter_place(const problem *p, int64_t group, int64_t row, int64_t column, int64_t channel) {
    const view *output = &p->tensors[SLOT_FILTER_GRADIENT], *residual = &p->tensors[SLOT_RESIDUAL];
    return (place){tap_offset(output, group, row, column) + channel * output->strides[FILTER_C],
                   tap_offset(residual, group, row, column) + channel * residual->strides[FILTER_C]};
}

#endif
