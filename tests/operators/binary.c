/* Functions of two tensors. */
#include <math.h>

#include "harness/traits.h"
#include "harness/trial.h"

static test_case draw_binary(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    const snn_tensor whole = draw_tensor(&d, 0, SNN_MAX_RANK);
    snn_tensor a = one_in(r, 4) ? draw_part(&d, &whole) : whole;
    a.type = whole.type;
    const snn_tensor b = draw_part(&d, &whole);
    const bool swapped = d.free && one_in(r, 3);
    test_case c = binary_case((snn_binary_kind)wanted->kind, swapped ? b : a, swapped ? a : b);
    draw_factors(&d, &c.params.binary.alpha, &c.params.binary.beta);
    c.params.binary.activation = draw_fused(&d);
    set_type(&c, SNN_ARG_OUTPUT, first_type(&d));
    for (snn_arg_role role = SNN_ARG_A; role <= SNN_ARG_B; role++) {
        draw_in_place(&d, &c, SNN_ARG_OUTPUT, role);
        draw_non_finite(&d, &c, role, true);
    }
    return end_draw(&d, &c);
}

static test_case draw_comparison(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    const snn_tensor a = draw_tensor(&d, 0, SNN_MAX_RANK), b = draw_part(&d, &a);
    const bool swapped = d.free && one_in(r, 3);
    test_case c = binary_case((snn_binary_kind)(SNN_BINARY_EQUAL + wanted->kind), swapped ? b : a, swapped ? a : b);
    draw_non_finite(&d, &c, SNN_ARG_A, true);
    draw_non_finite(&d, &c, SNN_ARG_B, true);
    return end_draw(&d, &c);
}

BEFORE_MAIN add_comparison_sweeps(void) {
    enum { EQUAL, NOT_EQUAL, LESS };
    static const sweep_set set = {"comparison", draw_comparison, {"equal", "not_equal", "less"}, false};
    ADD_SWEEPS(&set, {LESS, SNN_F32, ACCESS_VECTOR, SIMULATED, 0}, {EQUAL, SNN_F16, ACCESS_ANY, SIMULATED, SNN_F32});
}

BEFORE_MAIN add_binary_sweeps(void) {
    static const sweep_set set = {
        "binary", draw_binary, {"add", "sub", "mul", "div", "pow", "min", "max", "prelu"}, false};
    ADD_SWEEPS(&set, {SNN_BINARY_ADD, SNN_F32, ACCESS_VECTOR, LARGE | SIMULATED, 0},
               {SNN_BINARY_SUB, SNN_F32, ACCESS_ANY, BLENDED | ACTIVATED | SIMULATED, 0},
               {SNN_BINARY_MUL, SNN_F16, ACCESS_VECTOR, BLENDED, SNN_F32},
               {SNN_BINARY_DIV, SNN_F64, ACCESS_SCALAR, 0, 0}, {SNN_BINARY_POW, SNN_F32, ACCESS_VECTOR, 0, 0},
               {SNN_BINARY_MIN, SNN_BF16, ACCESS_VECTOR, 0, 0}, {SNN_BINARY_MAX, SNN_F32, ACCESS_VECTOR, 0, 0},
               {SNN_BINARY_PRELU, SNN_F32, ACCESS_VECTOR, 0, 0});
}

TEST(a_column_and_a_row_broadcast) {
    test_case c = binary_case(SNN_BINARY_SUB, snn_tensor_2d(SNN_F32, 2, 1), snn_tensor_1d(SNN_F32, 3));
    SET_VALUES(&c, SNN_ARG_A, 10, 20);
    SET_VALUES(&c, SNN_ARG_B, 1, 2, 3);
    CHECK_ALGORITHMS_GIVE(&c, 9, 8, 7, 19, 18, 17);
}

/* A driver's function of a vector may let one lane's special case reach the others. */
TEST(powers_beside_special_values) {
    for (snn_type type = SNN_F32; type <= SNN_F64; type += SNN_F64 - SNN_F32) {
        test_case c = binary_case(SNN_BINARY_POW, snn_tensor_1d(type, 272), snn_tensor_1d(type, 272));
        SET_VALUES(&c, SNN_ARG_A, 0, 12, 5, 20.25, 7, 1e-3, INFINITY, 3, 1000, 0.3, NAN, 9, -6, 0x1p-1050, 40, 2.5, 11);
        SET_VALUES(&c, SNN_ARG_B, 2, 2, 3, 2, 10, 2, 2, 0, 2, 0.5, 2);
        trial t = begin_trial(&c);
        t.right[SNN_ARG_OUTPUT].scale = 0;
        CHECK(check_plan(&t, SNN_ALGORITHM_AUTO, 0));
        end_trial(&t);
    }
}

/* A remainder is exact, however far apart its operands are. */
TEST_WITH(ON_HARDWARE, remainders_of_every_size) {
    for (snn_type type = SNN_F32; type <= SNN_F64; type += SNN_F64 - SNN_F32)
        for (snn_binary_kind kind = SNN_BINARY_MOD; kind <= (builds_are_rationed() ? SNN_BINARY_MOD : SNN_BINARY_FMOD);
             kind++) {
            test_case c = binary_case(kind, snn_tensor_1d(type, 143), snn_tensor_1d(type, 143));
            SET_VALUES(&c, SNN_ARG_A, 5.5, 1e30, -5.5, NAN, 16777215, -3e38, 1e-30, 0, INFINITY, -7, 0.3, 6, 1e10);
            SET_VALUES(&c, SNN_ARG_B, 2, -2, 0.1, 0, 3, INFINITY, -1e-30, 6.2831855, -INFINITY, 1e20, -3);
            trial t = begin_trial(&c);
            t.right[SNN_ARG_OUTPUT].worst_factor = 0;
            CHECK(check_plan(&t, SNN_ALGORITHM_AUTO, 0));
            end_trial(&t);
        }
}

TEST_WITH(ON_HARDWARE, every_pair_of_special_values) {
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 2.5, -2.5, 8};
    enum { COUNT = COUNT_OF(specials) };
    double repeated[COUNT * COUNT];
    for (size_t i = 0; i < COUNT_OF(repeated); i++)
        repeated[i] = specials[i / COUNT];
    for (snn_type type = SNN_F32; type <= (builds_are_rationed() ? SNN_F32 : SNN_F64); type++) {
        for (snn_binary_kind kind = SNN_BINARY_ADD; kind <= SNN_BINARY_GREATER_OR_EQUAL; kind++) {
            const snn_tensor pairs = snn_tensor_2d(type, COUNT, COUNT);
            test_case c = binary_case(kind, pairs, pairs);
            c.operands[SNN_ARG_A] = (operand){.values = repeated, .value_count = COUNT_OF(repeated)};
            c.operands[SNN_ARG_B] = (operand){.values = specials, .value_count = COUNT};
            check_case(&c);
        }
    }
}
