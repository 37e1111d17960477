/* Places along K and among a layer's pixels, as digits. */
#ifndef PLACES_H
#define PLACES_H

#include "common/base.h"

typedef struct tap {
    int row, column, channel;
} tap;

INLINE tap tap_at(const layer_shape *l, int k) {
    const int index = k / l->channels;
    return (tap){index / l->columns.taps, index % l->columns.taps, k - index * l->channels};
}

/* Adds two taps, digit by digit. A pointwise layer's K has only the one digit. */
INLINE void advance(const layer_shape *l, tap *at, tap by, bool pointwise) {
    at->channel += by.channel;
    if (pointwise)
        return;
    const bool next_column = at->channel >= l->channels;
    at->channel -= next_column ? l->channels : 0;
    at->column += by.column + next_column;
    const bool next_row = at->column >= l->columns.taps;
    at->column -= next_row ? l->columns.taps : 0;
    at->row += by.row + next_row;
}

typedef struct position {
    int n, y, x;
} position;

INLINE position position_of(const layer_shape *l, uint pixel) {
    const uint row = pixel / l->columns.output_size;
    return (position){row / l->rows.output_size, row % l->rows.output_size, pixel % l->columns.output_size};
}

/* Adds two positions, likewise. */
INLINE void move_on(const layer_shape *l, position *at, position by) {
    at->x += by.x;
    const bool next_row = at->x >= l->columns.output_size;
    at->x -= next_row ? l->columns.output_size : 0;
    at->y += by.y + next_row;
    const bool next_image = at->y >= l->rows.output_size;
    at->y -= next_image ? l->rows.output_size : 0;
    at->n += by.n + next_image;
}

#endif
