/* Normalisations that libsnn has no operator of their own for. */
#include "net/nodes/compose.h"

static snn_status root_mean_square(graph *g, unsigned axes, double epsilon, view *v) {
    TRY(snni_combine(g, SNN_BINARY_MUL, *v, *v, v));
    TRY(snni_reduce(g, SNN_REDUCE_MEAN, axes, v));
    if (epsilon != 0)
        TRY(snni_combine_with(g, SNN_BINARY_ADD, epsilon, v));
    return snni_apply(g, SNN_ACTIVATION_SQRT, v);
}

/* ONNX Runtime's forms that add a skip have the code 1, or 2 for an RMS normalisation. */
static double epsilon_of(const node *n) {
    return snni_float(n->source, "epsilon", n->code ? 1e-12F : 1e-5F);
}

static snn_status divide_by_rms(const node *n, view *y) {
    int axis;
    TRY(snni_axis(snni_int(n->source, "axis", -1), n->x.rank, &axis));
    view rms = n->x, inverse;
    TRY(root_mean_square(n->g, (1U << n->x.rank) - (1U << axis), epsilon_of(n), &rms));
    const size_t output = n->code ? 2 : 1;
    if (snni_is_read(n->g->model, n->source, output)) {
        TRY(snni_scalar(n->g, rms.type, 1, &inverse));
        TRY(snni_combine(n->g, SNN_BINARY_DIV, inverse, rms, &inverse));
        TRY(snni_cast(n->g, &inverse, SNN_F32));
        snni_set_output(n, output, inverse);
    }
    return snni_combine(n->g, SNN_BINARY_DIV, n->x, rms, y);
}

/* The result has the scale's type. */
static snn_status rms_norm(const node *n, view scale, view *y) {
    TRY(snni_within("the scale", snni_broadcast(&scale, &n->x)));
    node wide = *n;
    if (n->x.type != scale.type)
        TRY(snni_cast(n->g, &wide.x, n->x.type == SNN_F64 || scale.type == SNN_F64 ? SNN_F64 : SNN_F32));
    TRY(snni_in_reals(&wide, divide_by_rms, y));
    TRY(snni_cast(n->g, y, scale.type));
    return snni_combine(n->g, SNN_BINARY_MUL, *y, scale, y);
}

snn_status snni_node_rms_norm(const node *n, view *y) {
    return rms_norm(n, snni_input(n, 1), y);
}

snn_status snni_node_skip_norm(const node *n, view *y) {
    const bool is_rms = n->code == 2;
    if (is_rms && snni_is_read(n->g->model, n->source, 1))
        return UNSUPPORTED("the mean is read, but this normalisation has none");
    node sum = *n;
    /* The bias goes first, so that a product before it can take both. */
    view terms[] = {snni_input(n, is_rms ? 3 : 4), snni_input(n, 1)};
    for (size_t i = !is_present(&terms[0]); i < COUNT_OF(terms); i++) {
        TRY(snni_within(i ? "skip" : "bias", snni_broadcast(&terms[i], &n->x)));
        TRY(snni_combine(n->g, SNN_BINARY_ADD, sum.x, terms[i], &sum.x));
    }
    snni_set_output(n, 3, sum.x);
    return is_rms ? rms_norm(&sum, snni_input(n, 2), y) : snni_layer_norm(&sum, 2, epsilon_of(n), y);
}

/* A layer normalisation of [batch, group, channel in the group, pixel]. */
snn_status snni_node_group_norm(const node *n, view *y) {
    TRY(snni_check_rank("the input", &n->x, 2, SNN_MAX_RANK));
    const int64_t groups = snni_int(n->source, "num_groups", 0), channels = n->x.sizes[1];
    if (groups < 1 || channels % groups)
        return INVALID("num_groups is %" PRId64 ", which does not divide %" PRId64 " channels", groups, channels);
    const view shape = {.rank = 4,
                        .sizes = {n->x.sizes[0], groups, channels / groups, snni_product(&n->x, 2, n->x.rank)}};
    TRY(snni_check_shape(&shape));
    step s = snni_new_step(STEP_LAYER_NORM, n->x);
    TRY(snni_reshape(n->g, &s.slots[INPUT], shape));
    s.params.layer_norm.axis = 2;
    s.params.layer_norm.epsilon = epsilon_of(n);
    for (size_t i = 1; i < 3; i++) {
        view *v = &s.slots[i == 1 ? SCALE : BIAS];
        *v = snni_input(n, i);
        /* Before opset 21 each group has one number. */
        const int64_t each = n->opset < 21 && snni_view_elements(v) == groups ? 1 : channels / groups;
        TRY(snni_check_like(i == 1 ? "scale" : "bias", v, (view){n->x.type, 1, .sizes = {groups * each}}));
        TRY(snni_reshape(n->g, v, (view){.rank = 3, .sizes = {groups, each, 1}}));
    }
    TRY(snni_compute(n->g, &s, &s.slots[INPUT], y));
    return snni_reshape(n->g, y, n->x);
}

static snn_status standardise(const node *n, view *y) {
    static const int64_t usual[] = {0, 2, 3};
    integers list;
    axis_list axes;
    TRY(snni_integers(n, "axes", NO_INPUT, &list));
    if (!list.given)
        list = (integers){true, COUNT_OF(usual), usual};
    list.given = list.count > 0;
    TRY(snni_axes(&list, n->x.rank, (size_t)n->x.rank, &axes));
    view mean = n->x;
    TRY(snni_reduce(n->g, SNN_REDUCE_MEAN, axes.mask, &mean));
    TRY(snni_combine(n->g, SNN_BINARY_SUB, n->x, mean, y));
    view deviation = *y;
    TRY(root_mean_square(n->g, axes.mask, 0, &deviation));
    TRY(snni_combine_with(n->g, SNN_BINARY_ADD, snni_float(n->source, "epsilon", 1e-9F), &deviation));
    return snni_combine(n->g, SNN_BINARY_DIV, *y, deviation, y);
}

snn_status snni_node_mean_variance_norm(const node *n, view *y) {
    return snni_in_reals(n, standardise, y);
}

static snn_status divide_by_norm(const node *n, view *y) {
    int axis;
    view scale, norm;
    TRY(snni_axis(snni_int(n->source, "axis", -1), n->x.rank, &axis));
    TRY(snni_scaled_norm(n->g, n->x, snni_int(n->source, "p", 2), 1U << axis, &scale, &norm));
    /* Only zeros have a smaller norm, and they stay zeros. */
    TRY(snni_combine_with(n->g, SNN_BINARY_MAX, 0x1p-100, &norm));
    TRY(snni_combine(n->g, SNN_BINARY_DIV, n->x, scale, y));
    return snni_combine(n->g, SNN_BINARY_DIV, *y, norm, y);
}

snn_status snni_node_lp_norm(const node *n, view *y) {
    return snni_in_reals(n, divide_by_norm, y);
}
