/* Comparison, selection and the functions that are never fused, among other steps. */
#include "net/graphs.h"

#define X IN("x", "1,4,6,6")
#define TO(type, input, output) onnx_node("Cast", input, output, int_attribute("to", type))

TEST(a_mask_is_computed_and_applied_in_a_run) {
    CHECK_GRAPH("Greater LessOrEqual Xor Not Where", X, IN("z", "6"), SCALAR("k", 0.25F), NODE("Greater", "x,z", "a"),
                NODE("LessOrEqual", "x,k", "b"), NODE("Xor", "a,b", "c"), NODE("Not", "c", "d"),
                NODE("Where", "d,z,x", "y"), OUT("y"));
}

TEST(nan_is_replaced) {
    CHECK_GRAPH("Sqrt IsNaN Where", X, SCALAR("0", 0), NODE("Sqrt", "x", "r"), NODE("IsNaN", "r", "bad"),
                NODE("Where", "bad,0,r", "y"), OUT("y"));
}

TEST(no_step_takes_in_a_function_that_cannot_be_fused) {
    CHECK_GRAPH("MatMul Sin Mul Round", X, WEIGHT("w", "6,6"), NODE("MatMul", "x,w", "a"), NODE("Sin", "a", "b"),
                NODE("Mul", "b,x", "c"), NODE("Round", "c", "y"), OUT("y"));
    CHECK_GRAPH("Cos Relu", X, NODE("Cos", "x", "a"), NODE("Relu", "a", "y"), OUT("y"));
}

TEST(a_comparison_takes_in_nothing) {
    CHECK_GRAPH("Less Cast Relu", X, IN("z", "6"), NODE("Less", "x,z", "a"), TO(ONNX_FLOAT, "a", "b"),
                NODE("Relu", "b", "y"), OUT("y"));
}
