/* Tensors as the compiler sees them: sizes in the model's order, and strides into a block of memory. So a change of
 * layout, a reshape, a transposition and a slice are all just other strides. */
#ifndef SNNI_NET_VIEW_H
#define SNNI_NET_VIEW_H

#include <stdbool.h>

#include <snn/tensor.h>

#define NEW_AXIS (-1)

/* An axis of size 1, and every axis of an empty view, has stride 0. */
typedef struct view {
    snn_type type; /* As the model has it; the block may hold another. SNN_TYPE_NONE if there is no tensor. */
    int rank;
    int64_t sizes[SNN_MAX_RANK], strides[SNN_MAX_RANK], offset; /* In elements. */
    struct block *block;
} view;

static inline bool is_present(const view *v) {
    return v->type != SNN_TYPE_NONE;
}

static inline bool is_float(snn_type type) {
    return type == SNN_F32 || type == SNN_F16 || type == SNN_BF16 || type == SNN_F64;
}

typedef struct sizes_text {
    char text[SNN_MAX_RANK * 22 + 3];
} sizes_text;

/* Such as "[1, 3, 224, 224]". */
sizes_text snni_sizes_text(const view *v);

/* A view with sizes alone. */
view snni_shape_of(const snn_tensor *tensor);

/* Refuses negative sizes, and so many elements that the arithmetic here could overflow. */
snn_status snni_check_shape(const view *shape);

/* The product of the sizes from axis `first` to before `end`. */
int64_t snni_product(const view *v, int first, int end);
int64_t snni_elements(const view *v);

/* The lowest and the highest element that a view reaches. */
void snni_reach(const view *v, int64_t *low, int64_t *high);

/* Gives a shape strides with no gaps. Its axes lie as those of `like` do, and channels last where that has four and
 * does not tell. Without `like`, or with one of another rank, the last axis is the innermost. */
view snni_dense(view shape, const view *like);

/* With no gaps, and in NHWC if it has four axes. */
view snni_channels_last(view shape);

/* Whether it reaches each of the first elements of its block once. */
bool snni_is_dense(const view *v);

bool snni_same_sizes(const view *a, const view *b);
bool snni_same_strides(const view *a, const view *b); /* And sizes. */
bool snni_same_view(const view *a, const view *b);

/* With one step of each axis along which it only repeats. */
view snni_without_repeats(view v);

view snni_slice(view v, int axis, int64_t start, int64_t count, int64_t step);

/* Axis i of the result is axis `order[i]`, or a NEW_AXIS of size 1. An axis that is left out must have size 1. */
view snni_permute(view v, int rank, const int *order);
view snni_insert_axis(view v, int axis);
view snni_drop_axes(view v, unsigned axes);

/* Widens `shape` so that `other` broadcasts to it too. */
snn_status snni_join_sizes(view *shape, const view *other);

/* Repeats a view to the sizes of `shape`, as NumPy does. */
snn_status snni_broadcast(view *v, const view *shape);

/* `from` is dense, and `to` has its sizes. Turns `v`, which lies within `from`, into the view of the matching elements
 * of `to`. False if no strides can express that. */
bool snni_follow(view *v, const view *from, const view *to);

/* Gives a view other sizes, with as many elements. False if that needs a copy. */
bool snni_view_as(view *v, const view *shape);

#endif
