/* Nodes that work element by element. */
#include <float.h>
#include <math.h>

#include "net/nodes/node.h"

static snn_status activate(graph *g, view x, snn_activation function, view *y) {
    step s = snni_new_step(STEP_ACTIVATION, x);
    s.params.activation.activation = function;
    return snni_compute(g, &s, &x, y);
}

/* How well an operand shows the layout that the result should have. A step's own result shows it best. */
static int64_t weight_of(const view *v) {
    view once = *v;
    for (int axis = 0; axis < v->rank; axis++)
        once.sizes[axis] = v->strides[axis] ? v->sizes[axis] : 1;
    return is_constant(v) ? 0 : 2 * snni_view_elements(&once) + (v->block->kind == BLOCK_INNER);
}

snn_status snni_combine(graph *g, snn_binary_kind kind, view a, view b, view *y) {
    if (kind != SNN_BINARY_POW && a.type != b.type)
        return INVALID("the inputs have the types %s and %s, but must have one", snn_type_name(a.type),
                       snn_type_name(b.type));
    view shape = a;
    TRY(snni_join_sizes(&shape, &b));
    TRY(snni_broadcast(&a, &shape));
    TRY(snni_broadcast(&b, &shape));
    step s = snni_new_step(STEP_BINARY, a);
    s.slots[OTHER] = b;
    s.params.binary.kind = kind;
    return snni_compute(g, &s, weight_of(&b) > weight_of(&a) ? &b : &a, y);
}

snn_status snni_combine_with(graph *g, snn_binary_kind kind, double number, view *v) {
    view scalar;
    TRY(snni_scalar(g, v->type, number, &scalar));
    return snni_combine(g, kind, *v, scalar, v);
}

snn_status snni_divide(graph *g, view a, view b, view *quotient, view *remainder) {
    TRY(snni_combine(g, SNN_BINARY_DIV, a, b, quotient));
    TRY(snni_combine(g, SNN_BINARY_MUL, *quotient, b, remainder));
    return snni_combine(g, SNN_BINARY_SUB, a, *remainder, remainder);
}

/* Relu, Neg or Abs. */
static snn_status activate_integers(graph *g, snn_activation_kind kind, view *v) {
    if (kind == SNN_ACTIVATION_RELU)
        return snni_combine_with(g, SNN_BINARY_MAX, 0, v);
    return snni_combine_with(g, kind == SNN_ACTIVATION_NEG ? SNN_BINARY_MUL : SNN_BINARY_PRELU, -1, v);
}

static snn_status clip(graph *g, view x, double low, double high, view *y) {
    if (low == 0 && high == INFINITY)
        return activate(g, x, (snn_activation){.kind = SNN_ACTIVATION_RELU}, y);
    if (low < high)
        return activate(g, x, (snn_activation){.kind = SNN_ACTIVATION_CLIP, .alpha = low, .beta = high}, y);
    *y = x;
    TRY(snni_combine_with(g, SNN_BINARY_MAX, low, y));
    return snni_combine_with(g, SNN_BINARY_MIN, high, y);
}

snn_status snni_node_activation(const node *n, view *y) {
    snn_activation f = {.kind = (snn_activation_kind)n->code, .beta = snni_float(n->source, "beta", 0.5)};
    *y = n->x;
    if (!snni_type_is_float(y->type) &&
        (f.kind == SNN_ACTIVATION_RELU || f.kind == SNN_ACTIVATION_NEG || f.kind == SNN_ACTIVATION_ABS))
        return activate_integers(n->g, f.kind, y);
    const float usual = f.kind == SNN_ACTIVATION_ELU ? 1 : f.kind == SNN_ACTIVATION_LEAKY_RELU ? 0.01F : 0.2F;
    f.alpha = snni_float(n->source, "alpha", usual);
    /* libsnn takes a coefficient of 0 for one that was forgotten. */
    if (f.alpha == 0 && f.kind == SNN_ACTIVATION_ELU)
        f.kind = SNN_ACTIVATION_RELU;
    if (f.alpha != 0 || f.kind != SNN_ACTIVATION_HARD_SIGMOID)
        return activate(n->g, n->x, f, y);
    TRY(snni_combine_with(n->g, SNN_BINARY_MUL, 0, y));
    return snni_combine_with(n->g, SNN_BINARY_ADD, fmin(fmax(f.beta, 0), 1), y);
}

snn_status snni_node_gelu(const node *n, view *y) {
    int approximate;
    TRY(snni_choice(n, "approximate", "none, tanh", &approximate));
    return activate(n->g, n->x, (snn_activation){.kind = approximate ? SNN_ACTIVATION_GELU_TANH : SNN_ACTIVATION_GELU},
                    y);
}

snn_status snni_node_clip(const node *n, view *y) {
    const view bounds[] = {snni_input(n, 1), snni_input(n, 2)};
    const double widest = n->opset < 11 ? FLT_MAX : INFINITY;
    double known[] = {snni_float(n->source, "min", -widest), snni_float(n->source, "max", widest)};
    bool fixed = snni_type_is_float(n->x.type) || n->opset < 11;
    for (int i = 0; i < 2; i++) {
        if (!is_present(&bounds[i]))
            continue;
        TRY(snni_check_count(i ? "max" : "min", (size_t)snni_view_elements(&bounds[i]), 1));
        fixed &= snni_is_scalar(n->g, &bounds[i], &known[i]);
    }
    if (fixed)
        return clip(n->g, n->x, known[0], known[1], y);
    *y = n->x;
    for (int i = 0; i < 2; i++)
        if (is_present(&bounds[i]))
            TRY(snni_combine(n->g, i ? SNN_BINARY_MIN : SNN_BINARY_MAX, *y, snni_drop_axes(bounds[i], ~0U), y));
    return SNN_OK;
}

snn_status snni_node_binary(const node *n, view *y) {
    *y = n->x;
    for (size_t i = 1; i < n->source->input_count; i++) {
        view other = snni_input(n, i);
        /* Exporters write a whole exponent as a real. */
        double exponent;
        if (n->code == SNN_BINARY_POW && !snni_type_is_float(y->type) && snni_is_scalar(n->g, &other, &exponent) &&
            is_whole(exponent))
            TRY(snni_cast(n->g, &other, SNN_I64));
        TRY(snni_combine(n->g, (snn_binary_kind)n->code, *y, other, y));
    }
    return SNN_OK;
}

snn_status snni_node_prelu(const node *n, view *y) {
    view slope = snni_input(n, 1);
    TRY(snni_broadcast(&slope, &n->x));
    snn_activation leaky = {.kind = SNN_ACTIVATION_LEAKY_RELU};
    if (snni_type_is_float(n->x.type) && snni_is_scalar(n->g, &slope, &leaky.alpha) && fabs(leaky.alpha) <= FLT_MAX)
        return activate(n->g, n->x, leaky, y);
    return snni_combine(n->g, SNN_BINARY_PRELU, n->x, slope, y);
}

snn_type snni_cast_target(int64_t to) {
    static const snn_type types[] = {
        [1] = SNN_F32, [2] = SNN_U8, [6] = SNN_I32, [7] = SNN_I64, [10] = SNN_F16, [11] = SNN_F64, [16] = SNN_BF16};
    return to > 0 && to < (int64_t)COUNT_OF(types) ? types[to] : SNN_TYPE_NONE;
}

snn_status snni_node_cast(const node *n, view *y) {
    const int64_t to = snni_int(n->source, "to", 0);
    if (to == CAST_TO_BOOL) {
        node truth = *n;
        truth.code = FORMULA_TRUTH;
        return snni_node_formula(&truth, y);
    }
    *y = n->x;
    return snni_cast(n->g, y, snni_cast_target(to));
}
