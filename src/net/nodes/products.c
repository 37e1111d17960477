/* Matrix products. */
#include "net/nodes/node.h"

static view transposed_if(view matrix, const node *n, const char *attribute) {
    return snni_int(n->source, attribute, 0) ? snni_permute(matrix, 2, (const int[]){1, 0}) : matrix;
}

snn_status snni_node_gemm(const node *n, view *y) {
    view a, b, c = snni_input(n, 2);
    TRY(snni_arranged_input(n, 0, NEW_AXIS, &a));
    TRY(snni_arranged_input(n, 1, NEW_AXIS, &b));
    TRY(snni_check_rank("A", &a, 2, 2));
    TRY(snni_check_rank("B", &b, 2, 2));
    step s = snni_new_step(STEP_MATMUL, transposed_if(a, n, "transA"));
    s.slots[OTHER] = transposed_if(b, n, "transB");
    s.params.matmul.alpha = snni_float(n->source, "alpha", 1);
    const double beta = snni_float(n->source, "beta", 1);
    if (is_present(&c) && beta != 0) {
        const view shape = {.rank = 2, .sizes = {s.slots[INPUT].sizes[0], s.slots[OTHER].sizes[1]}};
        TRY(snni_within("C", snni_broadcast(&c, &shape)));
        if (beta == 1 && c.strides[0] == 0 && snni_elements(&c) > 0) {
            s.slots[BIAS] = snni_drop_axes(snni_slice(c, 0, 0, 1, 1), 1);
        } else {
            s.slots[RESIDUAL] = c;
            s.params.matmul.beta = beta;
        }
    }
    return snni_compute(n->g, &s, NULL, y);
}

snn_status snni_node_matmul(const node *n, view *y) {
    view a, b;
    TRY(snni_arranged_input(n, 0, NEW_AXIS, &a));
    TRY(snni_arranged_input(n, 1, NEW_AXIS, &b));
    TRY(snni_check_rank("A", &a, 1, SNN_MAX_RANK));
    TRY(snni_check_rank("B", &b, 1, SNN_MAX_RANK));
    /* A vector is a row on the left and a column on the right, and the result lacks that axis. */
    step s = snni_new_step(STEP_MATMUL, a.rank == 1 ? snni_insert_axis(a, 0) : a);
    s.slots[OTHER] = b.rank == 1 ? snni_insert_axis(b, 1) : b;
    TRY(snni_compute(n->g, &s, NULL, y));
    *y = snni_drop_axes(*y, (a.rank == 1 ? 1U << (y->rank - 2) : 0) | (b.rank == 1 ? 1U << (y->rank - 1) : 0));
    return SNN_OK;
}
