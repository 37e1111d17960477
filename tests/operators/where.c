/* The choice between two tensors. integers.c checks that it keeps every bit. */
#include <math.h>

#include "harness/traits.h"
#include "harness/trial.h"
#include "harness/types.h"

static test_case draw_where(rng *r, const recipe *wanted, int64_t work) {
    const dealer d = begin_draw(r, wanted, work);
    const snn_tensor whole = draw_tensor(&d, 0, SNN_MAX_RANK);
    snn_tensor a = one_in(r, 3) ? draw_part(&d, &whole) : whole, b = draw_part(&d, &whole);
    a.type = whole.type;
    if (d.free && is_float(a.type) && one_in(r, 3))
        b.type = (snn_type)between(r, SNN_F32, SNN_F64);
    test_case c = where_case(draw_part(&d, &whole), a, b);
    if (d.free && one_in(r, 2))
        set_type(&c, SNN_ARG_OUTPUT, b.type);
    for (snn_arg_role role = SNN_ARG_A; role <= SNN_ARG_B; role++) {
        draw_in_place(&d, &c, SNN_ARG_OUTPUT, role);
        draw_non_finite(&d, &c, role, true);
    }
    draw_in_place(&d, &c, SNN_ARG_OUTPUT, SNN_ARG_CONDITION);
    return end_draw(&d, &c);
}

BEFORE_MAIN add_where_sweeps(void) {
    static const sweep_set set = {"where", draw_where, {"choose"}, true};
    ADD_SWEEPS(&set, {0, SNN_F32, ACCESS_VECTOR, LARGE | SIMULATED, 0}, {0, SNN_F16, ACCESS_ANY, SIMULATED, 0},
               {0, SNN_F16, ACCESS_VECTOR, ONLY_SIMULATED, SNN_F32});
}

TEST(all_three_broadcast_and_what_is_not_chosen_has_no_effect) {
    test_case c = where_case(snn_tensor_3d(SNN_U8, 2, 1, 1), snn_tensor_2d(SNN_F32, 2, 1), snn_tensor_1d(SNN_F32, 2));
    SET_VALUES(&c, SNN_ARG_CONDITION, 128, 0);
    SET_VALUES(&c, SNN_ARG_A, 1, 2);
    SET_VALUES(&c, SNN_ARG_B, INFINITY, 4);
    CHECK_ALGORITHMS_GIVE(&c, 1, 1, 2, 2, INFINITY, 4, INFINITY, 4);
}
