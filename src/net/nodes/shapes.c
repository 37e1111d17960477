/* Nodes whose results are always known at compile time: constants, sizes, and the logic that exporters do on sizes. */
#include <math.h>
#include <string.h>

#include "net/nodes/node.h"

snn_status snni_node_constant(const node *n, view *y) {
    if (n->source->attribute_count != 1)
        return INVALID("it has %zu values, but must have one", n->source->attribute_count);
    const model_attribute *a = n->source->attributes;
    if (a->kind == ATTRIBUTE_TENSOR)
        return snni_constant(n->g, snni_shape_of(&a->tensor.tensor), a->tensor.data, y);
    const bool whole = a->kind == ATTRIBUTE_INT || a->kind == ATTRIBUTE_INTS;
    const view shape = {whole ? SNN_I64 : SNN_F32, a->kind == ATTRIBUTE_INTS || a->kind == ATTRIBUTE_FLOATS,
                        .sizes = {(int64_t)a->count}};
    return snni_constant(n->g, shape, whole ? (const void *)a->ints : a->floats, y);
}

snn_status snni_node_constant_of_shape(const node *n, view *y) {
    const model_attribute *a = snni_attribute(n->source, "value");
    TRY(a ? snni_constant(n->g, snni_shape_of(&a->tensor.tensor), a->tensor.data, y)
          : snni_scalar(n->g, SNN_F32, 0, y));
    TRY(snni_check_count("value", (size_t)snni_elements(y), 1));
    *y = snni_drop_axes(*y, ~0U);
    integers list;
    view shape;
    TRY(snni_integers(n, "the shape", 0, &list));
    TRY(snni_shape_from(&list, y->type, &shape));
    TRY(snni_check_shape(&shape));
    return snni_broadcast(y, &shape);
}

snn_status snni_node_shape(const node *n, view *y) {
    const int64_t rank = n->x.rank;
    int64_t ends[] = {snni_int(n->source, "start", 0), snni_int(n->source, "end", rank)};
    for (int i = 0; i < 2; i++)
        ends[i] = min64(max64(ends[i] < 0 ? ends[i] + rank : ends[i], 0), rank);
    int64_t *sizes = snni_scrap(n->g, 1, sizeof n->x.sizes);
    if (!sizes)
        return NO_HOST_MEMORY();
    memcpy(sizes, n->x.sizes, sizeof n->x.sizes);
    return snni_constant(n->g, (view){SNN_I64, 1, .sizes = {max64(ends[1] - ends[0], 0)}}, sizes + ends[0], y);
}

snn_status snni_node_size(const node *n, view *y) {
    return snni_scalar(n->g, SNN_I64, (double)snni_elements(&n->x), y);
}

/* The values pass through f64, which holds every size exactly. */
static snn_status constant_from(graph *g, view shape, const double *values, view *y) {
    const snn_type type = shape.type;
    shape.type = SNN_F64;
    TRY(snni_constant(g, shape, values, y));
    return snni_cast(g, y, type);
}

snn_status snni_node_range(const node *n, view *y) {
    double given[3];
    for (size_t i = 0; i < 3; i++) {
        const view v = snni_input(n, i);
        if (!snni_is_scalar(n->g, &v, &given[i]))
            return INVALID("input %zu must be one number that is known at compile time", i);
    }
    const double count = ceil((given[1] - given[0]) / given[2]);
    if (isnan(count) || given[2] == 0)
        return INVALID("there is no range from %g to %g by %g", given[0], given[1], given[2]);
    if (count > LONGEST_LIST)
        return UNSUPPORTED("from %g to %g by %g passes the limit of %d numbers", given[0], given[1], given[2],
                           LONGEST_LIST);
    const view shape = {n->x.type, 1, .sizes = {(int64_t)fmax(count, 0)}};
    double *values = snni_scrap(n->g, (size_t)shape.sizes[0], sizeof *values);
    if (!values)
        return NO_HOST_MEMORY();
    for (int64_t i = 0; i < shape.sizes[0]; i++)
        values[i] = given[0] + (double)i * given[2];
    return constant_from(n->g, shape, values, y);
}

static double evaluate(const node *n, const double x[3]) {
    switch (n->code) {
    case FORMULA_EQUAL:
        return x[0] == x[1];
    case FORMULA_LESS:
        return x[0] < x[1];
    case FORMULA_GREATER:
        return x[0] > x[1];
    case FORMULA_TRUTH:
        return x[0] != 0;
    case FORMULA_NOT:
        return x[0] == 0;
    case FORMULA_WHERE:
        return x[0] != 0 ? x[1] : x[2];
    case FORMULA_CEIL:
        return ceil(x[0]);
    default: {
        const double rest = fmod(x[0], x[1]);
        return rest * x[1] < 0 && !snni_int(n->source, "fmod", 0) ? rest + x[1] : rest;
    }
    }
}

snn_status snni_node_formula(const node *n, view *y) {
    const size_t count = n->source->input_count;
    view shape = n->x;
    for (size_t i = 1; i < count; i++) {
        const view v = snni_input(n, i);
        TRY(snni_join_sizes(&shape, &v));
    }
    double *results, *others[2];
    for (size_t i = 0; i == 0 || i < count; i++) {
        view v = snni_input(n, i);
        TRY(snni_broadcast(&v, &shape));
        TRY(snni_read_reals(n->g, &v, i ? &others[i - 1] : &results));
    }
    for (int64_t at = 0; at < snni_elements(&shape); at++)
        results[at] =
            evaluate(n, (double[]){results[at], count > 1 ? others[0][at] : 0, count > 2 ? others[1][at] : 0});
    shape.type = n->code <= FORMULA_NOT ? SNN_U8 : snni_input(n, count - 1).type;
    return constant_from(n->g, shape, results, y);
}

snn_status snni_node_reduce_prod(const node *n, view *y) {
    unsigned axes;
    TRY(snni_reduced_axes(n, &axes));
    view shape = n->x;
    int order[SNN_MAX_RANK], rank = 0;
    for (unsigned reduced = 0; reduced < 2; reduced++)
        for (int axis = 0; axis < n->x.rank; axis++)
            if ((axes >> axis & 1) == reduced) {
                order[rank++] = axis;
                shape.sizes[axis] = reduced ? 1 : shape.sizes[axis];
            }
    const view rows = snni_permute(n->x, rank, order);
    const int64_t count = snni_elements(&shape), each = snni_elements(&rows) / max64(count, 1);
    if (count > LONGEST_LIST)
        return UNSUPPORTED("the result passes the limit of %d numbers", LONGEST_LIST);
    double *factors, *products = snni_scrap(n->g, (size_t)count, sizeof *products);
    if (!products)
        return NO_HOST_MEMORY();
    TRY(snni_read_reals(n->g, &rows, &factors));
    for (int64_t i = 0; i < count; i++) {
        products[i] = 1;
        for (int64_t j = 0; j < each; j++)
            products[i] *= factors[i * each + j];
    }
    return constant_from(n->g, snni_drop_axes(shape, snni_int(n->source, "keepdims", 1) ? 0 : axes), products, y);
}
