/* What ONNX's own cases leave out: the older opsets, shape arithmetic, and odd settings. Results are worked out by
 * hand. */
#include "net/graphs.h"

#define FLOATS(name, sizes, ...) onnx_weight(name, ONNX_FLOAT, sizes, raw_data(ELEMENTS(float, __VA_ARGS__)))
#define WHOLE(name, sizes, ...) onnx_weight(name, ONNX_INT64, sizes, raw_data(ELEMENTS(int64_t, __VA_ARGS__)))
#define TO_FLOAT(input) onnx_node("Cast", input, "y", int_attribute("to", ONNX_FLOAT))

/* The input "x" holds 1, 2, 3 and so on. */
static void check_meaning(int opset, const char *sizes, pb graph, const char *result_sizes, pb result) {
    snn_net *net = compile(onnx_model(opset, JOIN(IN("x", sizes), graph, OUT("y"))), NULL);
    float counting[32];
    for (size_t i = 0; i < COUNT_OF(counting); i++)
        counting[i] = (float)i + 1;
    array x = {.data = counting}, y, wanted = {.data = allocate(result.size + 1, 1)};
    OK(snn_net_get_input(net, 0, &x.tensor));
    run_net(net, &x, 1, &y, 1);
    const pb proto = onnx_tensor(ONNX_FLOAT, result_sizes, raw_data(result));
    OK(snn_onnx_tensor_parse(proto.bytes, proto.size, &wanted.tensor, wanted.data, result.size));
    check_close(&y, &wanted, 1e-5, 1e-6);
    free(y.data);
    free(wanted.data);
    snn_net_release(net);
}

#define GIVES(opset, sizes, graph, result_sizes, ...) \
    check_meaning(opset, sizes, graph, result_sizes, ELEMENTS(float, __VA_ARGS__))

TEST(softmax_flattens_before_opset_13) {
    GIVES(12, "1,2,2", NODE("Softmax", "x", "y"), "1,2,2", 0.0320586F, 0.0871443F, 0.2368828F, 0.6439143F);
    GIVES(13, "1,2,2", NODE("Softmax", "x", "y"), "1,2,2", 0.2689414F, 0.7310586F, 0.2689414F, 0.7310586F);
}

TEST(attributes_that_became_inputs) {
    GIVES(7, "4", onnx_node("Clip", "x", "y", float_attribute("max", 2.5F)), "4", 1, 2, 2.5F, 2.5F);
    GIVES(10, "2", onnx_node("Pad", "x", "y", JOIN(ints_attribute("pads", "1,-1"), float_attribute("value", 7))), "2",
          7, 1);
    GIVES(9, "2,3",
          onnx_node("Slice", "x", "y",
                    JOIN(ints_attribute("starts", "-2"), ints_attribute("ends", "99"), ints_attribute("axes", "1"))),
          "2,2", 2, 3, 5, 6);
    GIVES(12, "4", onnx_node("Split", "x", "a,y", ints_attribute("split", "1,3")), "3", 2, 3, 4);
    GIVES(12, "1,2,1", onnx_node("Squeeze", "x", "y", ints_attribute("axes", "-1")), "1,2", 1, 2);
    GIVES(12, "1,2,1", NODE("Squeeze", "x", "y"), "2", 1, 2);
    GIVES(12, "2", onnx_node("Unsqueeze", "x", "y", ints_attribute("axes", "2,0")), "1,2,1", 1, 2);
    GIVES(17, "2,2", onnx_node("ReduceMean", "x", "y", ints_attribute("axes", "0")), "1,2", 2, 3);
}

TEST(old_resizing) {
    const pb linear = string_attribute("mode", "linear");
    const pb scales = pb_field(5, JOIN(pb_text(1, "scales"), pb_float(7, 1), pb_float(7, 2), pb_int(20, 6)));
    GIVES(7, "1,2", onnx_node("Upsample", "x", "y", scales), "1,4", 1, 1, 2, 2);
    GIVES(9, "1,1,1,2", JOIN(FLOATS("s", "4", 1, 1, 1, 2), onnx_node("Upsample", "x,s", "y", linear)), "1,1,1,4", 1,
          1.5F, 2, 2);
    GIVES(10, "1,1,2,4", JOIN(FLOATS("s", "4", 1, 1, 0.6F, 0.6F), NODE("Resize", "x,s", "y")), "1,1,1,2", 1, 3);
}

TEST(a_scale_stands_for_the_ratio_that_it_rounds) {
    const pb floor = JOIN(string_attribute("coordinate_transformation_mode", "asymmetric"),
                          string_attribute("nearest_mode", "floor"));
    GIVES(19, "10", JOIN(FLOATS("s", "1", 0.6F), onnx_node("Resize", "x,,s", "y", floor)), "6", 1, 2, 4, 6, 7, 9);
    GIVES(19, "10", JOIN(FLOATS("s", "1", 0.7F), onnx_node("Resize", "x,,s", "y", floor)), "7", 1, 2, 3, 5, 6, 8, 9);
}

TEST(any_axes_can_be_resized) {
    GIVES(19, "1,2,1,1", JOIN(LIST("sizes", "2,4,1,1"), NODE("Resize", "x,,,sizes", "y")), "2,4,1,1", 1, 1, 2, 2, 1, 1,
          2, 2);
}

TEST(statistics_for_each_element_in_opset_7) {
    GIVES(7, "1,2,2",
          JOIN(FLOATS("k", "2,2", 1, 2, 3, 4), FLOATS("0", "2,2", 0, 0, 0, 0), FLOATS("4", "2,2", 4, 4, 4, 4),
               onnx_node("BatchNormalization", "x,k,0,0,4", "y",
                         JOIN(int_attribute("spatial", 0), float_attribute("epsilon", 0)))),
          "1,2,2", 0.5F, 2, 4.5F, 8);
}

TEST(coefficients_of_zero) {
    const pb shifted = JOIN(SCALAR("2", 2), SCALAR("0", 0), NODE("Sub", "x,2", "a"));
    GIVES(20, "3", JOIN(shifted, onnx_node("Elu", "a", "y", float_attribute("alpha", 0))), "3", 0, 0, 1);
    GIVES(20, "3", JOIN(shifted, NODE("Clip", "a,0,0", "y")), "3", 0, 0, 0);
    GIVES(20, "2", onnx_node("HardSigmoid", "x", "y", float_attribute("alpha", 0)), "2", 0.5F, 0.5F);
}

TEST(output_padding_of_a_whole_stride) {
    GIVES(20, "1,1,2",
          JOIN(FLOATS("w", "1,1,2", 1, 10), FLOATS("b", "1", 100),
               onnx_node("ConvTranspose", "x,w,b", "y",
                         JOIN(ints_attribute("dilations", "2"), ints_attribute("output_padding", "1")))),
          "1,1,5", 101, 102, 110, 120, 100);
}

TEST(vectors_in_a_matrix_product) {
    GIVES(20, "2,2", JOIN(FLOATS("v", "2", 1, 10), NODE("MatMul", "x,v", "y")), "2", 21, 43);
    GIVES(20, "2,2", JOIN(FLOATS("v", "2", 1, 10), NODE("MatMul", "v,x", "y")), "2", 31, 42);
    GIVES(20, "2", NODE("MatMul", "x,x", "y"), "", 5);
}

TEST(sizes_are_computed_as_integers) {
    const pb size = JOIN(NODE("Shape", "x", "shape"), WHOLE("last", "", -1), NODE("Gather", "shape,last", "n"));
    GIVES(20, "1,7", JOIN(size, WHOLE("by", "2", 2, -2), NODE("Div", "n,by", "a"), TO_FLOAT("a")), "2", 3, -3);
    GIVES(20, "1,7", JOIN(size, WHOLE("by", "2", 4, -4), NODE("Mod", "n,by", "a"), TO_FLOAT("a")), "2", 3, -1);
    GIVES(20, "1,3", JOIN(size, NODE("Range", "n,last,last", "a"), TO_FLOAT("a")), "4", 3, 2, 1, 0);
    GIVES(20, "2,3", JOIN(size, NODE("ReduceProd", "shape", "a"), NODE("Reshape", "x,a", "y")), "6", 1, 2, 3, 4, 5, 6);
    GIVES(20, "2,3", JOIN(NODE("Size", "x", "a"), TO_FLOAT("a")), "", 6);
    GIVES(20, "2,3",
          JOIN(size, NODE("Less", "shape,n", "a"), NODE("Greater", "shape,n", "b"), NODE("Not", "a", "c"),
               CONCAT("a,b,c", "d", 0), TO_FLOAT("d")),
          "6", 1, 0, 0, 0, 0, 1);
    GIVES(20, "1", JOIN(FLOATS("a", "2", 1.25F, -1.25F), NODE("Ceil", "a", "y")), "2", 2, -1);
}

TEST(a_cast_to_bool_folds) {
    const pb to_bool = onnx_node("Cast", "a", "b", int_attribute("to", ONNX_BOOL));
    GIVES(20, "1", JOIN(FLOATS("a", "5", 0, -0.0F, 0.25F, -3, 256), to_bool, TO_FLOAT("b")), "5", 0, 0, 1, 1, 1);
}

TEST(expand_as_pytorch_exports_it) {
    GIVES(20, "1,2",
          JOIN(LIST("wanted", "2,-1"), NODE("Shape", "wanted", "rank"),
               onnx_node("ConstantOfShape", "rank", "ones",
                         tensor_attribute("value", onnx_tensor(ONNX_INT64, "1", raw_data(ELEMENTS(int64_t, 1))))),
               NODE("Neg", "ones", "open"), NODE("Equal", "wanted,open", "is_open"),
               NODE("Where", "is_open,ones,wanted", "shape"), NODE("Expand", "x,shape", "y")),
          "2,2", 1, 2, 1, 2);
}

TEST(the_ends_of_int64_survive_arithmetic) {
    GIVES(20, "3",
          JOIN(WHOLE("most", "1", INT64_MAX), LIST("1", "1"), NODE("Mul", "most,1", "end"),
               NODE("Slice", "x,1,end", "y")),
          "2", 2, 3);
    GIVES(20, "3", JOIN(WHOLE("least", "1", INT64_MIN), LIST("-1", "-1"), NODE("Slice", "x,-1,least,,least", "y")), "1",
          3);
}

TEST(empty_tensors) {
    check_meaning(20, "0,2,3,3", JOIN(conv_node("x", "a", 2, 4, 3), NODE("Relu", "a", "y")), "0,4,3,3", NOTHING);
    GIVES(20, "2,2", JOIN(LIST("0", "0"), NODE("Slice", "x,0,0", "a"), CONCAT("a,x,a", "y", 0)), "2,2", 1, 2, 3, 4);
    GIVES(20, "2", JOIN(WEIGHT("a", "1,0"), WEIGHT("b", "0,2"), NODE("Gemm", "a,b,x", "y")), "1,2", 1, 2);
}

TEST(corners_are_aligned_at_a_fractional_size) {
    const pb settings =
        JOIN(string_attribute("coordinate_transformation_mode", "align_corners"), string_attribute("mode", "linear"));
    GIVES(19, "1,1,1,9", JOIN(FLOATS("s", "4", 1, 1, 1, 0.5F), onnx_node("Resize", "x,,s", "y", settings)), "1,1,1,4",
          1, 11 / 3.F, 19 / 3.F, 9);
}

TEST(a_scale_means_the_number_that_it_was_rounded_from) {
    const pb mapping = string_attribute("coordinate_transformation_mode", "asymmetric");
    const pb down = onnx_node("Resize", "x,,s", "y", JOIN(mapping, string_attribute("nearest_mode", "floor")));
    const pb up = onnx_node("Resize", "x,,s", "y", JOIN(mapping, string_attribute("nearest_mode", "ceil")));
    GIVES(19, "7", JOIN(FLOATS("s", "1", 0.8F), down), "5", 1, 2, 3, 4, 6);
    GIVES(19, "10", JOIN(FLOATS("s", "1", 1 / 3.F), down), "3", 1, 4, 7);
    GIVES(19, "12", JOIN(FLOATS("s", "1", 0.7F), up), "8", 1, 3, 4, 6, 7, 9, 10, 11);
    GIVES(19, "3", JOIN(FLOATS("s", "1", 1.1F), down), "3", 1, 2, 3);
    const pb centred = JOIN(string_attribute("coordinate_transformation_mode", "half_pixel_symmetric"),
                            string_attribute("nearest_mode", "floor"));
    GIVES(19, "5", JOIN(FLOATS("s", "1", 1.5F), onnx_node("Resize", "x,,s", "y", centred)), "7", 1, 1, 2, 3, 3, 4, 5);
}

TEST(a_pad_may_crop_past_the_other_end) {
    GIVES(20, "3", JOIN(LIST("p", "-4,3"), SCALAR("7", 7), NODE("Pad", "x,p,7", "y")), "2", 7, 7);
}

TEST(a_transposed_convolution_of_no_pixels_is_its_bias) {
    const pb layer = JOIN(WEIGHT("w", "1,2,3,1"), FLOATS("b", "2", 5, 6));
    GIVES(20, "1,1,0,1", JOIN(layer, NODE("ConvTranspose", "x,w,b", "y")), "1,2,2,1", 5, 5, 6, 6);
    GIVES(20, "1,1,0", JOIN(WEIGHT("w", "1,1,2"), NODE("ConvTranspose", "x,w", "y")), "1,1,1", 0);
    check_meaning(20, "1,1,0,2",
                  JOIN(layer, onnx_node("ConvTranspose", "x,w,b", "y", ints_attribute("strides", "3,1"))), "1,2,0,2",
                  NOTHING);
}

TEST(what_opsets_25_to_29_add) {
    const pb layer = JOIN(FLOATS("w", "2,1", 1, 10), FLOATS("c", "1", 100));
    GIVES(29, "2", JOIN(layer, NODE("Gemm", "x,w,c", "y")), "1", 121);
    GIVES(29, "2,2,1",
          JOIN(layer, onnx_node("Gemm", "x,w,c", "y", JOIN(int_attribute("transA", 1), float_attribute("beta", 2)))),
          "2,1,1", 221, 243);
    GIVES(28, "1,2,2,2",
          onnx_node("SpaceToDepth", "x", "y", JOIN(int_attribute("blocksize", 2), string_attribute("mode", "CRD"))),
          "1,8,1,1", 1, 2, 3, 4, 5, 6, 7, 8);
    GIVES(28, "1",
          JOIN(FLOATS("a", "3", -5.5F, 5.5F, 1e-30F), FLOATS("b", "3", 2, -2, -2e-30F), NODE("Mod", "a,b", "y")), "3",
          0.5F, -0.5F, -1e-30F);
    GIVES(27, "1",
          JOIN(SCALAR("1", 1), SCALAR("3", 3), onnx_node("Range", "1,3,1", "y", int_attribute("stash_type", 1))), "2",
          1, 2);
    GIVES(29, "2,2",
          JOIN(WHOLE("i", "2,1", 0, -2), FLOATS("u", "2,2", 3, 4, 5, 6),
               onnx_node("ScatterND", "x,i,u", "y", string_attribute("reduction", "mean"))),
          "2,2", 3, 4, 3, 4);
}
