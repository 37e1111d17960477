/* The functions of one value that are never fused. */
#include <math.h>

#include "harness/activation.h"
#include "harness/trial.h"

/* A driver's function of a vector may let one lane's special case reach the others. The list's length is odd, so each
 * value meets every lane. Each result is held to its own size. */
static void check_function(const void *data) {
    static const double values[] = {0.3,  NAN,       -0.7,       INFINITY,  1e-4,       0,      1.25,  -0.0,   -1e-9,
                                    1e30, 0.999,     -INFINITY,  1,         -1,         0.5,    -0.5,  1.5,    2.5,
                                    -3.5, 8388607.5, 0.49999997, 3.1415927, 1.5707964,  131071, 1e-20, 1.0001, 88.75,
                                    -20,  -1e10,     -0.01,      4194303.5, 1048576.25, 3e38,   7,     5419351};
    const snn_activation_kind kind = *(const snn_activation_kind *)data;
    const bool is_angle = kind <= SNN_ACTIVATION_TAN;
    for (snn_type type = SNN_F32; type <= SNN_F64; type++) {
        if (builds_are_rationed() && type != SNN_F32 && !(type == SNN_F64 && is_angle))
            continue;
        test_case c = activation_case(snn_tensor_1d(type, 17 * COUNT_OF(values)), usual_activation(kind));
        c.operands[SNN_ARG_INPUT] = (operand){.values = values, .value_count = COUNT_OF(values)};
        trial t = begin_trial(&c);
        t.right[SNN_ARG_OUTPUT].scale = 0;
        t.right[SNN_ARG_OUTPUT].worst_factor = kind < SNN_ACTIVATION_CEIL;
        CHECK(check_plan(&t, SNN_ALGORITHM_AUTO, 0));
        end_trial(&t);
        if (!builds_are_rationed())
            check_every_variant(&c, SNN_ALGORITHM_DIRECT);
    }
}

BEFORE_MAIN add_functions(void) {
    static snn_activation_kind kinds[SNN_ACTIVATION_SIGN + 1];
    for (snn_activation_kind kind = SNN_ACTIVATION_SIN; kind <= SNN_ACTIVATION_SIGN; kind++) {
        kinds[kind] = kind;
        add_test(check_function, &kinds[kind], ON_HARDWARE, "functions/%s", snn_activation_name(kind));
    }
}

TEST_WITH(ON_HARDWARE, a_tie_rounds_to_even) {
    test_case c = activation_case(snn_tensor_1d(SNN_F32, 5), usual_activation(SNN_ACTIVATION_ROUND));
    SET_VALUES(&c, SNN_ARG_INPUT, 0.5, 1.5, 2.5, -4.5, 2.75);
    CHECK_ALGORITHMS_GIVE(&c, 0, 2, 2, -4, 3);
}
