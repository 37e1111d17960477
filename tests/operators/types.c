/* What each type can hold, and what must not pass through it. */
#include <math.h>

#include "harness/activation.h"
#include "harness/draw.h"
#include "harness/gradient.h"
#include "harness/trial.h"
#include "harness/types.h"

static test_case with_type(test_case c, snn_type type) {
    FOR_EACH_ROLE (role)
        set_type(&c, role, type);
    return c;
}

TEST_WITH(ON_HARDWARE, mean_of_many_halves_near_a_half) {
    for (snn_type type = SNN_F16; type <= SNN_BF16; type++) {
        test_case c = with_type(pool_case(F32(1, 128, 64, 4), SNN_POOL_AVERAGE, 0, 0), type);
        c.operands[SNN_ARG_INPUT] = (operand){.center = 0.5, .spread = 0.01};
        check_algorithms(&c);
    }
}

/* Each is a padded 3x3 convolution, a 1x1 one or a product of one row, with sums of thousands of terms. */
static size_t list_deep_cases(test_case cases[8]) {
    test_case padded = conv_case(F32(1, 4, 4, 601), F32(3, 3, 601, 3)),
              wide = conv_case(F32(3, 40, 40, 1), F32(3, 3, 1, 3));
    padded.params.conv.padding = wide.params.conv.padding = SNN_PADDING_SAME_UPPER;
    cases[0] = padded;
    cases[1] = gradient_of(wide, SNN_ARG_FILTER);
    cases[2] = gradient_of(wide, SNN_ARG_BIAS);
    cases[3] = matmul_case(snn_tensor_2d(SNN_F32, 1, 5001), snn_tensor_2d(SNN_F32, 5001, 3));
    cases[4] = conv_case(F32(1, 1, 3, 5001), F32(1, 1, 5001, 3));
    cases[5] = gradient_of(conv_case(F32(3, 40, 40, 1), F32(1, 1, 1, 3)), SNN_ARG_FILTER);
    cases[6] = depthwise_case(F32(1, 71, 71, 3), F32(70, 70, 3, 1));
    cases[7] = pool_case(F32(1, 71, 71, 3), SNN_POOL_AVERAGE, 70, 70);
    return 8;
}

/* Terms of one sign stall a sum that is kept in 16 bits, or in f32 where the type is f64. An f32 output of narrower
 * tensors shows any rounding to their type on the way. */
TEST_WITH(ON_HARDWARE | UNRATIONED, sums_are_kept_in_the_computing_type) {
    test_case cases[8];
    for (size_t i = 0, count = list_deep_cases(cases); i < count; i++) {
        for (snn_type type = SNN_F16; type <= SNN_F64; type++) {
            test_case c = with_type(cases[i], type);
            FOR_EACH_ROLE (role)
                c.operands[role] = (operand){.center = 1, .spread = 0.5};
            check_algorithms(&c);
            set_type(&c, main_output(&c), SNN_F32);
            if (!builds_are_rationed())
                check_algorithms(&c);
        }
    }
}

TEST(one_f64_tensor_makes_the_sums_f64) {
    test_case c = matmul_case(snn_tensor_2d(SNN_F32, 1, 3), snn_tensor_2d(SNN_F64, 3, 1));
    SET_VALUES(&c, SNN_ARG_A, 1);
    SET_VALUES(&c, SNN_ARG_B, 0x1p40 + 1, 2, -0x1p40);
    trial t = begin_trial(&c);
    t.right[SNN_ARG_OUTPUT].scale = 0;
    for (snn_algorithm algorithm = SNN_ALGORITHM_DIRECT; (int)algorithm <= LAST_ALGORITHM; algorithm++)
        check_plan(&t, algorithm, 0);
    end_trial(&t);
}

TEST(only_the_output_of_a_product_overflows_f16) {
    test_case c = with_type(matmul_case(snn_tensor_2d(SNN_F32, 1, 2), snn_tensor_2d(SNN_F32, 2, 3)), SNN_F16);
    SET_VALUES(&c, SNN_ARG_A, 1024);
    SET_VALUES(&c, SNN_ARG_B, 1024, 1024, -1024, -1023, 0, 0);
    trial t = begin_trial(&c);
    t.right[SNN_ARG_OUTPUT].worst_factor = 0;
    for (snn_algorithm algorithm = SNN_ALGORITHM_DIRECT; (int)algorithm <= LAST_ALGORITHM; algorithm++)
        check_plan(&t, algorithm, 0);
    end_trial(&t);
}

static void check_exact_identity(snn_type from, snn_type to, const double *values, size_t count) {
    test_case c = activation_case(snn_tensor_1d(from, (int64_t)count), (snn_activation)SNN_ACTIVATION_INIT);
    set_type(&c, SNN_ARG_OUTPUT, to);
    c.operands[SNN_ARG_INPUT] = (operand){.values = values, .value_count = count};
    trial t = begin_trial(&c);
    t.right[SNN_ARG_OUTPUT].worst_factor = 0;
    CHECK(check_plan(&t, SNN_ALGORITHM_AUTO, 0));
    end_trial(&t);
}

TEST_WITH(ON_HARDWARE, every_16_bit_value_is_read_exactly_and_every_tie_rounds_to_even) {
    enum { VALUES = 65536 };
    static double values[4 * VALUES];
    for (snn_type type = SNN_F16; type <= SNN_BF16; type++) {
        for (int i = 0; i < VALUES; i++) {
            const double value = find_type(type)->load(&(uint16_t){(uint16_t)i});
            const double next = find_type(type)->load(&(uint16_t){(uint16_t)(i + 1)});
            const double last = i ? find_type(type)->load(&(uint16_t){(uint16_t)(i - 1)}) : 0;
            const float tie = (float)(value + (isinf(next) ? value - last : next - value) / 2);
            values[i] = value;
            values[VALUES + i] = tie;
            values[2 * VALUES + i] = nextafterf(tie, INFINITY);
            values[3 * VALUES + i] = nextafterf(tie, -INFINITY);
        }
        check_exact_identity(type, SNN_F32, values, VALUES);
        check_exact_identity(SNN_F32, type, values, COUNT_OF(values));
        /* These would become ties if they were rounded to f32 on the way. */
        for (int i = 0; i < VALUES; i++) {
            values[2 * VALUES + i] = nextafter(values[VALUES + i], INFINITY);
            values[3 * VALUES + i] = nextafter(values[VALUES + i], -INFINITY);
        }
        check_exact_identity(SNN_F64, type, values, COUNT_OF(values));
    }
}
