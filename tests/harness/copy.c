/* The references of copying, transposition and padding, from snn/copy.h. */
#include "harness/axes.h"
#include "harness/operators.h"

/* Fills the output with the input's elements of these numbers, and frees them. */
static void take(const test_case *c, const case_data *data, int64_t *sources, reference *results) {
    const snn_tensor output = tensor_of(c, SNN_ARG_OUTPUT);
    for (int64_t i = 0, count = element_count(&output); i < count; i++)
        results[SNN_ARG_OUTPUT].values[i] = data->values[SNN_ARG_INPUT][sources[i]];
    free(sources);
}

static void compute_copy(const test_case *c, const case_data *data, reference *results) {
    const snn_tensor output = tensor_of(c, SNN_ARG_OUTPUT);
    take(c, data, sources_in(&c->params.copy.input, &output), results);
}

static void describe_copy(const test_case *c, FILE *to) {
    fprintf(to, "of %s", snn_type_name(c->params.copy.input.type));
}

static snn_tensor transposed(const test_case *c) {
    const snn_transpose_params *p = &c->params.transpose;
    snn_tensor output = like_input(c);
    for (uint32_t axis = 0; axis < output.rank; axis++)
        output.sizes[axis] = p->input.sizes[p->permutation[axis]];
    return output;
}

static void compute_transpose(const test_case *c, const case_data *data, reference *results) {
    const snn_tensor input = like_input(c), output = transposed(c);
    int64_t steps[SNN_MAX_RANK] = {0};
    for (uint32_t axis = 0; axis < output.rank; axis++)
        steps[axis] = stride_of(&input, c->params.transpose.permutation[axis]);
    take(c, data, walk(&output, steps), results);
}

static void describe_transpose(const test_case *c, FILE *to) {
    fputs("permutation", to);
    for (uint32_t axis = 0; axis < c->params.transpose.input.rank; axis++)
        fprintf(to, " %" PRIu32, c->params.transpose.permutation[axis]);
}

static snn_tensor padded(const test_case *c) {
    snn_tensor output = like_input(c);
    for (uint32_t axis = 0; axis < output.rank; axis++)
        output.sizes[axis] += c->params.pad.pad_begin[axis] + c->params.pad.pad_end[axis];
    return output;
}

/* The input's index for an index of the output, or -1 for the constant. */
static int64_t unpadded(const snn_pad_params *p, uint32_t axis, int64_t index) {
    const int64_t first = p->pad_begin[axis] < 0 ? -p->pad_begin[axis] : 0;
    const int64_t last = p->input.sizes[axis] - 1 + (p->pad_end[axis] < 0 ? p->pad_end[axis] : 0);
    int64_t at = index - p->pad_begin[axis];
    if (at >= first && at <= last)
        return at;
    if (p->mode == SNN_PAD_CONSTANT)
        return -1;
    if (p->mode == SNN_PAD_EDGE || first == last)
        return at < first ? first : last;
    const int64_t size = last - first + 1;
    while (at < first || at > last)
        at = p->mode == SNN_PAD_WRAP ? at + (at < first ? size : -size) : 2 * (at < first ? first : last) - at;
    return at;
}

static void compute_pad(const test_case *c, const case_data *data, reference *results) {
    const snn_pad_params *p = &c->params.pad;
    const snn_tensor output = padded(c);
    for (int64_t i = 0, count = element_count(&output); i < count; i++) {
        int64_t rest = i, source = 0, step = 1;
        bool constant = false;
        for (uint32_t axis = output.rank; axis-- > 0; rest /= output.sizes[axis], step *= p->input.sizes[axis]) {
            const int64_t index = unpadded(p, axis, rest % output.sizes[axis]);
            constant |= index < 0;
            source += index * step;
        }
        results[SNN_ARG_OUTPUT].values[i] = constant ? p->value : data->values[SNN_ARG_INPUT][source];
    }
}

static void describe_pad(const test_case *c, FILE *to) {
    const snn_pad_params *p = &c->params.pad;
    fprintf(to, "mode %d, value %g, pads", (int)p->mode, p->value);
    for (uint32_t axis = 0; axis < p->input.rank; axis++)
        fprintf(to, " (%" PRId64 ", %" PRId64 ")", p->pad_begin[axis], p->pad_end[axis]);
}

DEFINE_CALLS(copy)
DEFINE_CALLS(transpose)
DEFINE_CALLS(pad)

static const operator_type copy_type = {
    CALLS_OF(copy),       .fields = {INPUT_AND_OUTPUT(copy)}, .compute = compute_copy, .describe = describe_copy,
    .output = like_input,
};

static const operator_type transpose_type = {
    CALLS_OF(transpose),          .fields = {INPUT_AND_OUTPUT(transpose)},
    .compute = compute_transpose, .describe = describe_transpose,
    .output = transposed,
};

static const operator_type pad_type = {
    CALLS_OF(pad),    .fields = {INPUT_AND_OUTPUT(pad)}, .compute = compute_pad, .describe = describe_pad,
    .output = padded,
};

test_case copy_case(snn_tensor input) {
    test_case c = NEW_CASE(copy, COPY);
    c.params.copy.input = input;
    return c;
}

test_case transpose_case(snn_tensor input, const uint32_t *permutation) {
    test_case c = NEW_CASE(transpose, TRANSPOSE);
    c.params.transpose.input = input;
    memcpy(c.params.transpose.permutation, permutation, input.rank * sizeof *permutation);
    return c;
}

test_case pad_case(snn_pad_mode mode, snn_tensor input) {
    test_case c = NEW_CASE(pad, PAD);
    c.params.pad.mode = mode;
    c.params.pad.input = input;
    return c;
}
