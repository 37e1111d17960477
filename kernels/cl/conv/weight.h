/* The store that ends a filter's gradient. */
#ifndef WEIGHT_H
#define WEIGHT_H

#include "common/vector.h"
#include "conv/places.h"
#include "conv/shapes.h"

INLINE void store_weights(const gradient_shape *s, elements output, int group, tap t, int f, vec sum) {
    const layer_shape *l = &s->layer;
    const filter_steps steps = s->filter;
    const elements row =
        shifted(output, group * steps.group + t.row * steps.y + t.column * steps.x + t.channel * steps.c);
    sum *= real_of(l->blend.alpha);
    if (l->blend.has_residual)
        sum += real_of(l->blend.beta) * load_channels(row, steps.f, f, l->out_channels);
    store_channels(row, steps.f, f, l->out_channels, sum);
}

#endif
