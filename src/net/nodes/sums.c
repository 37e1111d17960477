/* Sums of functions of a tensor, means of several, and running sums. */
#include <float.h>

#include "net/nodes/compose.h"

snn_status snni_raise(graph *g, int64_t p, view *v) {
    if (p < 1)
        return INVALID("p is %" PRId64 ", but must be at least 1", p);
    if (p == 2)
        return snni_combine(g, SNN_BINARY_MUL, *v, *v, v);
    return p == 1 ? SNN_OK : snni_combine_with(g, SNN_BINARY_POW, (double)p, v);
}

snn_status snni_root(graph *g, int64_t p, view *v) {
    if (p == 2)
        return snni_apply(g, SNN_ACTIVATION_SQRT, v);
    return p == 1 ? SNN_OK : snni_combine_with(g, SNN_BINARY_POW, 1 / (double)p, v);
}

snn_status snni_scaled_norm(graph *g, view x, int64_t p, unsigned axes, view *scale, view *norm) {
    const double least = x.type == SNN_F64 ? DBL_MIN : FLT_MIN;
    TRY(snni_apply(g, SNN_ACTIVATION_ABS, &x));
    *scale = x;
    TRY(snni_reduce(g, SNN_REDUCE_MAX, axes, scale));
    TRY(snni_clamp(g, least, 1 / least, scale));
    TRY(snni_combine(g, SNN_BINARY_DIV, x, *scale, norm));
    TRY(snni_raise(g, p, norm));
    TRY(snni_reduce(g, SNN_REDUCE_SUM, axes, norm));
    return snni_root(g, p, norm);
}

static snn_status p_norm(graph *g, int64_t p, unsigned axes, view *v) {
    view scale;
    TRY(snni_scaled_norm(g, *v, p, axes, &scale, v));
    return snni_combine(g, SNN_BINARY_MUL, *v, scale, v);
}

/* The largest term is taken out. It is made finite, so that an infinity is not subtracted from itself. */
static snn_status log_sum_exp(graph *g, unsigned axes, view *v) {
    const double largest = v->type == SNN_F64 ? DBL_MAX : FLT_MAX;
    view shift = *v;
    TRY(snni_reduce(g, SNN_REDUCE_MAX, axes, &shift));
    TRY(snni_clamp(g, -largest, largest, &shift));
    TRY(snni_combine(g, SNN_BINARY_SUB, *v, shift, v));
    TRY(snni_apply(g, SNN_ACTIVATION_EXP, v));
    TRY(snni_reduce(g, SNN_REDUCE_SUM, axes, v));
    TRY(snni_apply(g, SNN_ACTIVATION_LOG, v));
    return snni_combine(g, SNN_BINARY_ADD, *v, shift, v);
}

static snn_status compound_reduce(const node *n, view *y) {
    graph *g = n->g;
    unsigned axes;
    TRY(snni_reduced_axes(n, &axes));
    *y = n->x;
    if (n->code == REDUCE_LOG_SUM_EXP)
        return log_sum_exp(g, axes, y);
    /* Squares of integers cannot overflow f64, and a scale could bring a whole root below its value. */
    if (n->code == REDUCE_L2 && snni_type_is_float(snni_input(n, 0).type))
        return p_norm(g, 2, axes, y);
    if (n->code == REDUCE_L1)
        TRY(snni_combine_with(g, SNN_BINARY_PRELU, -1, y));
    else if (n->code != REDUCE_LOG_SUM)
        TRY(snni_raise(g, 2, y));
    TRY(snni_reduce(g, SNN_REDUCE_SUM, axes, y));
    if (n->code == REDUCE_L2)
        return snni_root(g, 2, y);
    return n->code == REDUCE_LOG_SUM ? snni_apply(g, SNN_ACTIVATION_LOG, y) : SNN_OK;
}

snn_status snni_node_compound_reduce(const node *n, view *y) {
    const bool exact = !snni_type_is_float(n->x.type) && (n->code == REDUCE_L1 || n->code == REDUCE_SUM_SQUARE);
    unsigned axes;
    TRY(snni_reduced_axes(n, &axes));
    TRY(exact ? compound_reduce(n, y) : snni_in_reals(n, compound_reduce, y));
    *y = snni_drop_axes(*y, snni_int(n->source, "keepdims", 1) ? 0 : axes);
    return SNN_OK;
}

static snn_status norm_of_each_channel(const node *n, view *y) {
    *y = n->x;
    return p_norm(n->g, snni_int(n->source, "p", 2), (1U << n->x.rank) - 4, y);
}

snn_status snni_node_global_lp_pool(const node *n, view *y) {
    TRY(snni_check_rank("the input", &n->x, 2, SNN_MAX_RANK));
    return snni_in_reals(n, norm_of_each_channel, y);
}

static snn_status mean(const node *n, view *y) {
    const snn_type type = snni_input(n, 0).type;
    *y = n->x;
    for (size_t i = 1; i < n->source->input_count; i++) {
        view term = snni_input(n, i);
        if (term.type != type || !snni_type_is_float(type))
            return INVALID("the inputs have the types %s and %s, but must have one floating-point type",
                           snn_type_name(type), snn_type_name(term.type));
        term.type = y->type;
        TRY(snni_combine(n->g, SNN_BINARY_ADD, *y, term, y));
    }
    return snni_combine_with(n->g, SNN_BINARY_DIV, (double)n->source->input_count, y);
}

snn_status snni_node_mean(const node *n, view *y) {
    return snni_in_reals(n, mean, y);
}

/* Hillis and Steele's scan: each round doubles the number of terms in a sum. */
static snn_status running_sum(const node *n, view *y) {
    integers given;
    int axis;
    TRY(snni_integers(n, "axis", 1, &given));
    TRY(snni_check_count("axis", given.count, 1));
    TRY(snni_axis(given.at[0], n->x.rank, &axis));
    const int64_t size = n->x.sizes[axis];
    const bool reverse = snni_int(n->source, "reverse", 0);
    *y = reverse ? reversed(n->x, axis) : n->x;
    if (size > 0 && snni_int(n->source, "exclusive", 0)) {
        view parts[2] = {[1] = snni_slice(*y, axis, 0, size - 1, 1)};
        TRY(snni_zeros(n->g, snni_slice(*y, axis, 0, 1, 1), &parts[0]));
        TRY(snni_concatenate(n->g, parts, 2, axis, y));
    }
    for (int64_t done = 1; done < size; done *= 2) {
        view parts[2] = {snni_slice(*y, axis, 0, done, 1)};
        TRY(snni_combine(n->g, SNN_BINARY_ADD, snni_slice(*y, axis, 0, size - done, 1),
                         snni_slice(*y, axis, done, size - done, 1), &parts[1]));
        TRY(snni_concatenate(n->g, parts, 2, axis, y));
    }
    *y = reverse ? reversed(*y, axis) : *y;
    return SNN_OK;
}

snn_status snni_node_cum_sum(const node *n, view *y) {
    return snni_type_is_float(n->x.type) ? snni_in_reals(n, running_sum, y) : running_sum(n, y);
}
