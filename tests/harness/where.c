/* The reference of the choice between two tensors, from snn/where.h. */
#include "harness/axes.h"
#include "harness/operators.h"

static snn_tensor dense_output(const test_case *c) {
    const snn_where_params *p = &c->params.where;
    return broadcast_together(broadcast_together(p->a, p->b), p->condition);
}

static void compute(const test_case *c, const case_data *data, reference *results) {
    const snn_where_params *p = &c->params.where;
    const snn_tensor output = dense_output(c);
    double *condition = broadcast(data->values[SNN_ARG_CONDITION], 0, &p->condition, &output);
    double *a = broadcast(data->values[SNN_ARG_A], 0, &p->a, &output);
    double *b = broadcast(data->values[SNN_ARG_B], 0, &p->b, &output);
    for (int64_t i = 0; i < element_count(&output); i++)
        results[SNN_ARG_OUTPUT].values[i] = condition[i] != 0 ? a[i] : b[i];
    free(condition);
    free(a);
    free(b);
}

/* Half of the conditions are false, and the rest are any other byte. */
static void adjust(const test_case *c, snn_arg_role role, double *values, int64_t count, rng *r) {
    (void)c;
    for (int64_t i = 0; role == SNN_ARG_CONDITION && i < count; i++)
        values[i] = one_in(r, 2) ? 0 : (double)between(r, 1, 255);
}

static void describe(const test_case *c, FILE *to) {
    (void)c;
    fputs("no settings", to);
}

DEFINE_CALLS(where)

static const operator_type where_type = {
    CALLS_OF(where),
    .fields = {[SNN_ARG_CONDITION] = FIELD(params.where.condition),
               [SNN_ARG_A] = FIELD(params.where.a),
               [SNN_ARG_B] = FIELD(params.where.b),
               [SNN_ARG_OUTPUT] = FIELD(params.where.output)},
    .compute = compute,
    .describe = describe,
    .output = dense_output,
    .adjust = adjust,
};

test_case where_case(snn_tensor condition, snn_tensor a, snn_tensor b) {
    test_case c = NEW_CASE(where, WHERE);
    c.params.where.condition = condition;
    c.params.where.condition.type = SNN_U8;
    c.params.where.a = a;
    c.params.where.b = b;
    return c;
}
