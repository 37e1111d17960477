/* Rotary position embedding. */
#include "net/nodes/compose.h"

/* Gives the cosines or the sines for `half`, which is one of each pair of every head. */
static snn_status read_angles(const node *n, size_t input, const view *half, int head_axis, view *v) {
    const char *name = input == 1 ? "cos_cache" : "sin_cache";
    const view positions = snni_input(n, 3);
    *v = snni_input(n, input);
    const int rank = is_present(&positions) ? 2 : 3;
    TRY(snni_check_rank(name, v, rank, rank));
    if (v->sizes[rank - 1] < half->sizes[3])
        return INVALID("%s has the sizes %s, but %" PRId64 " pairs are rotated", name, snni_sizes_text(v).text,
                       half->sizes[3]);
    *v = snni_slice(*v, rank - 1, 0, half->sizes[3], 1);
    if (is_present(&positions)) {
        TRY(snni_check_rank("position_ids", &positions, 2, 2));
        if (input == 1 || v->sizes[0] < snni_input(n, 1).sizes[0])
            TRY(snni_require_indices(n->g, positions, 0, v->sizes[0] - 1));
        TRY(snni_take(n->g, *v, 0, positions, v));
    }
    *v = snni_insert_axis(*v, head_axis);
    return snni_within(name, snni_broadcast(v, half));
}

/* a c - b s, or a c + b s. */
static snn_status mix(graph *g, snn_binary_kind kind, view a, view cosines, view b, view sines, view *y) {
    TRY(snni_combine(g, SNN_BINARY_MUL, a, cosines, &a));
    TRY(snni_combine(g, SNN_BINARY_MUL, b, sines, &b));
    return snni_combine(g, kind, a, b, y);
}

snn_status snni_node_rotary(const node *n, view *y) {
    graph *g = n->g;
    view x = n->x;
    TRY(snni_check_rank("the input", &x, 3, 4));
    if (x.rank == 3) {
        const int64_t heads = snni_int(n->source, "num_heads", 0);
        if (heads < 1 || x.sizes[2] % heads)
            return INVALID("num_heads is %" PRId64 ", which does not divide %" PRId64, heads, x.sizes[2]);
        const view shape = {.rank = 4, .sizes = {x.sizes[0], x.sizes[1], heads, x.sizes[2] / heads}};
        TRY(snni_check_shape(&shape));
        TRY(snni_reshape(g, &x, shape));
    }
    const int64_t given = snni_int(n->source, "rotary_embedding_dim", 0), rotated = given ? given : x.sizes[3];
    if (rotated < 0 || rotated > x.sizes[3] || rotated % 2)
        return INVALID("%" PRId64 " of a head's %" PRId64 " elements cannot be rotated in pairs", rotated, x.sizes[3]);
    const int64_t pairs = rotated / 2, stride = snni_int(n->source, "interleaved", 0) ? 2 : 1;
    const int64_t starts[] = {0, stride == 2 ? 1 : pairs};
    const view first = snni_slice(x, 3, 0, pairs, stride), second = snni_slice(x, 3, starts[1], pairs, stride);
    view cosines, sines, halves[2];
    TRY(read_angles(n, 1, &first, n->x.rank == 3 ? 2 : 1, &cosines));
    TRY(read_angles(n, 2, &first, n->x.rank == 3 ? 2 : 1, &sines));
    TRY(mix(g, SNN_BINARY_SUB, first, cosines, second, sines, &halves[0]));
    TRY(mix(g, SNN_BINARY_ADD, second, cosines, first, sines, &halves[1]));

    *y = snni_dense(x, &x);
    TRY(snni_allocate(g, y, is_constant(&x) && is_constant(&halves[0]) && is_constant(&halves[1])));
    for (int i = 0; i < 2; i++)
        TRY(snni_copy(g, halves[i], snni_slice(*y, 3, starts[i], pairs, stride)));
    const int64_t rest = x.sizes[3] - rotated;
    TRY(snni_copy(g, snni_slice(x, 3, rotated, rest, 1), snni_slice(*y, 3, rotated, rest, 1)));
    return snni_reshape(g, y, n->x);
}
