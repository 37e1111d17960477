/* Copying, transposition and padding. */
#include <math.h>

#include "harness/traits.h"
#include "harness/trial.h"
#include "harness/types.h"

/* Integers use all their bytes. */
static test_case end_move(const dealer *d, test_case *c) {
    const snn_type type = tensor_of(c, SNN_ARG_INPUT).type;
    if (!is_float(type)) {
        c->operands[SNN_ARG_INPUT].center = type == SNN_U8 ? 128 : 0;
        c->operands[SNN_ARG_INPUT].spread = find_type(type)->largest / 2;
    }
    draw_non_finite(d, c, SNN_ARG_INPUT, true);
    return end_draw(d, c);
}

static test_case draw_copy(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    const snn_tensor whole = draw_tensor(&d, 0, SNN_MAX_RANK);
    test_case c = copy_case(whole);
    if (one_in(r, 3)) {
        c.params.copy.input = draw_part(&d, &whole);
        c.params.copy.output = whole;
    }
    return end_move(&d, &c);
}

static test_case draw_transpose(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    snn_tensor input = draw_tensor(&d, d.free && one_in(r, 4) ? 0 : 2, SNN_MAX_RANK);
    /* Two wide axes make whole tiles, and parts of them. */
    if (input.rank >= 2 && one_in(r, 2)) {
        const uint32_t rank = (uint32_t)between(r, 2, 3);
        do {
            input = draw_shape(r, input.type, rank, rank - 1, d.access, d.most);
            input.sizes[rank - 2] = draw_channels(r, d.access);
        } while (element_count(&input) > d.most);
    }
    uint32_t permutation[SNN_MAX_RANK] = {0};
    for (uint32_t i = 0; i < input.rank; i++) {
        const int64_t other = between(r, 0, i && i == input.rank - 1 && one_in(r, 2) ? i - 1 : i);
        permutation[i] = permutation[other];
        permutation[other] = i;
    }
    test_case c = transpose_case(input, permutation);
    return end_move(&d, &c);
}

/* Some counts remove elements, and some are many times the axis. */
static void draw_pads(rng *r, snn_pad_params *p, uint32_t axis) {
    int64_t *const ends[] = {&p->pad_begin[axis], &p->pad_end[axis]};
    int64_t spare = p->input.sizes[axis] - (p->mode != SNN_PAD_CONSTANT);
    for (int i = 0; i < 2 && spare >= 0; i++) {
        *ends[i] = one_in(r, 5) ? -between(r, 0, spare) : random_size(r, one_in(r, 4) ? 40 : 4) - one_in(r, 2);
        spare += *ends[i] < 0 ? *ends[i] : 0;
    }
}

static test_case draw_pad(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    for (;;) {
        test_case c = pad_case((snn_pad_mode)wanted->kind, draw_tensor(&d, 0, SNN_MAX_RANK));
        snn_pad_params *p = &c.params.pad;
        for (uint32_t axis = 0; axis < p->input.rank; axis++) {
            const bool whole_vectors = d.access == ACCESS_VECTOR && axis == p->input.rank - 1 && !d.free;
            if (!whole_vectors && between(r, 1, p->input.rank) <= 3)
                draw_pads(r, p, axis);
        }
        const double floats[] = {0, 0.1, -7, -INFINITY, NAN}, integers[] = {0, 1, 200, 255, 77};
        p->value = (is_float(p->input.type) ? floats : integers)[between(r, 0, 4)];
        p->value *= p->input.type >= SNN_I32 ? -1000003 : 1;
        const snn_tensor output = tensor_of(&c, SNN_ARG_OUTPUT);
        if (element_count(&output) <= 2 * d.most)
            return end_move(&d, &c);
    }
}

BEFORE_MAIN add_move_sweeps(void) {
    static const sweep_set copy = {"copy", draw_copy, {"copy"}, true};
    ADD_SWEEPS(&copy, {0, SNN_F32, ACCESS_ANY, LARGE | SIMULATED, 0}, {0, SNN_U8, ACCESS_SCALAR, 0, 0},
               {0, SNN_BF16, ACCESS_VECTOR, SIMULATED, 0}, {0, SNN_I64, ACCESS_VECTOR, 0, 0});
    static const sweep_set transpose = {"transpose", draw_transpose, {"transpose"}, true};
    ADD_SWEEPS(&transpose, {0, SNN_F32, ACCESS_VECTOR, LARGE | SIMULATED, 0}, {0, SNN_I32, ACCESS_SCALAR, SIMULATED, 0},
               {0, SNN_F16, ACCESS_VECTOR, 0, 0}, {0, SNN_U8, ACCESS_SCALAR, 0, 0}, {0, SNN_F64, ACCESS_VECTOR, 0, 0});
    static const sweep_set pad = {"pad", draw_pad, {"constant", "edge", "reflect", "wrap"}, true};
    ADD_SWEEPS(&pad, {SNN_PAD_CONSTANT, SNN_F16, ACCESS_VECTOR, SIMULATED, 0},
               {SNN_PAD_CONSTANT, SNN_I64, ACCESS_SCALAR, 0, 0}, {SNN_PAD_EDGE, SNN_U8, ACCESS_SCALAR, 0, 0},
               {SNN_PAD_REFLECT, SNN_F32, ACCESS_ANY, SIMULATED, 0}, {SNN_PAD_WRAP, SNN_I32, ACCESS_SCALAR, 0, 0});
}

TEST(a_permutation_names_the_input_axis_of_each_output_axis) {
    test_case c = transpose_case(snn_tensor_3d(SNN_F32, 2, 2, 3), (const uint32_t[]){2, 0, 1});
    SET_VALUES(&c, SNN_ARG_INPUT, 0, 1, 2, 10, 11, 12, 100, 101, 102, 110, 111, 112);
    CHECK_ALGORITHMS_GIVE(&c, 0, 10, 100, 110, 1, 11, 101, 111, 2, 12, 102, 112);
}

static test_case padded_row(snn_pad_mode mode, int64_t before, int64_t after) {
    test_case c = pad_case(mode, snn_tensor_1d(SNN_F32, 3));
    SET_VALUES(&c, SNN_ARG_INPUT, 1, 2, 3);
    c.params.pad.pad_begin[0] = before;
    c.params.pad.pad_end[0] = after;
    c.params.pad.value = 9;
    return c;
}

TEST(each_mode_of_padding) {
    test_case c = padded_row(SNN_PAD_CONSTANT, 2, 2);
    CHECK_ALGORITHMS_GIVE(&c, 9, 9, 1, 2, 3, 9, 9);
    c = padded_row(SNN_PAD_EDGE, 2, 2);
    CHECK_ALGORITHMS_GIVE(&c, 1, 1, 1, 2, 3, 3, 3);
    c = padded_row(SNN_PAD_REFLECT, 5, 4);
    CHECK_ALGORITHMS_GIVE(&c, 2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3);
    c = padded_row(SNN_PAD_REFLECT, -1, 3);
    CHECK_ALGORITHMS_GIVE(&c, 2, 3, 2, 3, 2);
    c = padded_row(SNN_PAD_WRAP, 4, 5);
    CHECK_ALGORITHMS_GIVE(&c, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2);
    c = padded_row(SNN_PAD_CONSTANT, 2, -3);
    CHECK_ALGORITHMS_GIVE(&c, 9, 9);
}

/* A NaN with a payload, which often signals; or an integer that no double holds. */
static void draw_fragile_bits(rng *r, snn_type type, unsigned char *element) {
    static const uint64_t exponents[] = {
        [SNN_F32] = 0xff800001, [SNN_F16] = 0xfc01,  [SNN_BF16] = 0xff81,           [SNN_F64] = 0xfff0000000000001,
        [SNN_U8] = 1,           [SNN_I32] = 1 << 30, [SNN_I64] = 0x4000000000000001};
    const uint64_t bits = random_bits(r) | exponents[type];
    for (size_t i = 0; i < snn_type_size(type); i++)
        element[i] = (unsigned char)(bits >> 8 * i);
}

/* Float64 cannot carry such bits, so the reference is given the elements' numbers, and tells where each one goes. */
static void check_bits(test_case c, snn_arg_role source) {
    double numbers[256];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (double)i;
    c.operands[source] = (operand){.values = numbers, .value_count = COUNT_OF(numbers)};
    trial t = begin_trial(&c);
    const storage *from = &t.arguments[source], *to = &t.arguments[SNN_ARG_OUTPUT];
    const size_t size = snn_type_size(from->tensor.type);
    unsigned char *elements = from->image + from->offset;
    rng r = {c.seed};
    for (int64_t i = 0; i < element_count(&from->tensor); i++)
        draw_fragile_bits(&r, from->tensor.type, elements + (size_t)i * size);
    snn_op *op = plan_trial(&t, SNN_ALGORITHM_AUTO, 0);
    free(run_trial(&t, op));
    unsigned char *output = download(to, t.queue);
    for (int64_t i = 0; i < element_count(&to->tensor); i++)
        assert_memory_equal(output + to->offset + (size_t)i * size,
                            elements + (size_t)t.right[SNN_ARG_OUTPUT].values[i] * size, size);
    free(output);
    snn_op_release(op);
    end_trial(&t);
}

TEST_WITH(ON_HARDWARE, elements_move_bit_for_bit) {
    for (snn_type type = SNN_F32; type <= (builds_are_rationed() ? SNN_F32 : SNN_I64); type++) {
        const snn_tensor input = snn_tensor_2d(type, 16, 16);
        check_bits(copy_case(input), SNN_ARG_INPUT);
        check_bits(transpose_case(input, (const uint32_t[]){1, 0}), SNN_ARG_INPUT);
        test_case c = pad_case(SNN_PAD_REFLECT, input);
        c.params.pad.pad_begin[0] = c.params.pad.pad_end[1] = 3;
        check_bits(c, SNN_ARG_INPUT);
        c = gather_case(input, snn_tensor_1d(SNN_I32, 3), 0);
        SET_VALUES(&c, SNN_ARG_INDICES, 5, -1, 5);
        check_bits(c, SNN_ARG_INPUT);
        c = scatter_nd_case(SNN_SCATTER_ASSIGN, snn_tensor_2d(type, 2, 16), snn_tensor_2d(SNN_I32, 3, 1));
        SET_VALUES(&c, SNN_ARG_INDICES, 1, 0, 1);
        check_bits(c, SNN_ARG_UPDATES);
    }
    check_bits(convert_case(snn_tensor_1d(SNN_I64, 256), SNN_I64), SNN_ARG_INPUT);
}

TEST(a_crop_may_reach_into_the_other_end_s_padding) {
    for (int end = 0; end < 2; end++) {
        test_case c = pad_case(SNN_PAD_CONSTANT, snn_tensor_2d(SNN_F32, 2, 3));
        c.params.pad.pad_begin[1] = end ? 4 : -5;
        c.params.pad.pad_end[1] = end ? -5 : 4;
        c.params.pad.value = 7;
        CHECK_ALGORITHMS_GIVE(&c, 7, 7, 7, 7);
    }
}
