/* What the importer makes of a graph, and the graphs that it refuses. */
#include "net/builder.h"
#include "net/model.h"

#define X onnx_input("x", ONNX_FLOAT, "2")
#define Y onnx_output("y", ONNX_FLOAT, "2")
#define W onnx_weight("w", ONNX_FLOAT, "2", raw_data(ELEMENTS(float, 1, 2)))
#define RELU(input, output) onnx_node("Relu", input, output, NOTHING)
#define ADD(inputs, output) onnx_node("Add", inputs, output, NOTHING)
#define PARSE(model, ...) parse_model(onnx_model(17, JOIN(__VA_ARGS__)), model)

/* The nodes' names in running order. It checks each value's producer on the way, and releases the model. */
static const char *order_of(snn_model *model) {
    static char names[64];
    char *end = names;
    for (size_t i = 0; i < model->node_count; i++) {
        assert_int_equal(model->values[model->nodes[i].outputs[0]].producer, i);
        end = stpcpy(end, model->nodes[i].name);
    }
    snn_model_release(model);
    return names;
}

TEST_WITH(ON_HOST, nodes_are_sorted_only_if_they_must_be) {
    const pb a = RELU("x", "a"), b = RELU("x", "b"), c = RELU("b", "c"), y = ADD("c,a", "y");
    snn_model *model;
    OK(PARSE(&model, X, Y, b, a, c, y));
    assert_string_equal(order_of(model), "bacy");
    OK(PARSE(&model, X, Y, y, a, c, b));
    assert_string_equal(order_of(model), "bcay");
}

TEST_WITH(ON_HOST, a_long_chain_backwards) {
    enum { LENGTH = 20000 };
    pb *nodes = allocate(LENGTH, sizeof *nodes);
    for (int i = 0; i < LENGTH; i++) {
        char input[16], output[16];
        snprintf(input, sizeof input, "%d", i + 1);
        snprintf(output, sizeof output, "%d", i);
        nodes[i] = RELU(i + 1 < LENGTH ? input : "x", i ? output : "y");
    }
    snn_model *model;
    OK(PARSE(&model, X, Y, pb_join(nodes, LENGTH)));
    free(nodes);
    for (size_t i = 1; i < LENGTH; i++)
        assert_int_equal(model->nodes[i].inputs[0], model->nodes[i - 1].outputs[0]);
    snn_model_release(model);
}

TEST_WITH(ON_HOST, cycles) {
    INVALID(PARSE(NULL, X, Y, ADD("x,y", "y")), "cycle|node \"y\" reads \"y\"");
    INVALID(PARSE(NULL, X, Y, RELU("a", "y"), ADD("x,b", "a"), RELU("a", "b")), "cycle|node \"b\" reads \"a\"");
    INVALID(PARSE(NULL, X, Y, RELU("x", "y"), RELU("b", "a"), RELU("a", "b")), "cycle");
}

TEST_WITH(ON_HOST, names_must_join_up) {
    INVALID(PARSE(NULL, X, Y, RELU("z", "y")), "node \"y\"|gives \"z\"");
    INVALID(PARSE(NULL, X, Y, RELU("x", "z")), "output \"y\"|gives \"y\"");
    INVALID(PARSE(NULL, X, Y, RELU("x", "y"), RELU("x", "y")), "two values are named \"y\"");
    INVALID(PARSE(NULL, X, Y, RELU("x", "y"), RELU("y", "x")), "two values are named \"x\"");
    INVALID(PARSE(NULL, X, X, Y, RELU("x", "y")), "two values are named \"x\"");
    INVALID(PARSE(NULL, X, Y, W, W, RELU("x", "y")), "two values are named \"w\"");
    INVALID(PARSE(NULL, onnx_input("", ONNX_FLOAT, "2"), Y), "no name");
    INVALID(PARSE(NULL, X, RELU("x", "y")), "no outputs");
    INVALID(PARSE(NULL, X, Y, RELU("\x1b[2J\n", "y")), "\"?[2J?\"");
}

TEST_WITH(ON_HOST, malformed_nodes) {
    INVALID(PARSE(NULL, X, Y, onnx_node("", "x", "y", NOTHING)), "node \"y\" has no operator");
    INVALID(PARSE(NULL, X, Y, onnx_node("Relu", "x", "", pb_text(3, "mute"))), "node \"mute\" has no output");
    const pb alpha = float_attribute("alpha", 1);
    INVALID(PARSE(NULL, X, Y, onnx_node("LeakyRelu", "x", "y", JOIN(alpha, alpha))), "two attributes named \"alpha\"");
    INVALID(PARSE(NULL, X, Y, onnx_node("LeakyRelu", "x", "y", pb_field(5, pb_text(1, "alpha")))),
            "attribute \"alpha\"|no type");
    const pb hollow = pb_field(5, JOIN(pb_text(1, "value"), pb_int(20, 4)));
    INVALID(PARSE(NULL, Y, onnx_node("Constant", "", "y", hollow)), "no tensor");
    const pb short_value = tensor_attribute("value", onnx_tensor(ONNX_FLOAT, "2", raw_data(ELEMENTS(float, 1))));
    INVALID(PARSE(NULL, Y, onnx_node("Constant", "", "y", short_value)),
            "node \"y\": attribute \"value\"|8 bytes|has 4");
}

TEST_WITH(ON_HOST, weights_listed_as_inputs_are_weights) {
    snn_model *model;
    OK(PARSE(&model, onnx_input("w", ONNX_FLOAT, "2"), X, Y, W, ADD("w,w", "a"), ADD("x,a", "y")));
    assert_int_equal(snn_model_input_count(model), 1);
    assert_string_equal(model->inputs[0].port.name, "x");
    const model_value *w = &model->values[model->nodes[0].inputs[0]];
    CHECK(w->readers == 2 && w->producer == NO_VALUE);
    assert_memory_equal(w->weight.data, ELEMENTS(float, 1, 2).bytes, 8);
    snn_model_release(model);
}

TEST_WITH(ON_HOST, an_input_may_be_left_out) {
    snn_model *model;
    const pb top = onnx_weight("top", ONNX_FLOAT, "", raw_data(ELEMENTS(float, 6)));
    OK(PARSE(&model, X, Y, top, onnx_node("Clip", "x,,top", "y", pb_text(7, "ai.onnx"))));
    CHECK(model->nodes[0].input_count == 3 && model->nodes[0].inputs[1] == NO_VALUE);
    assert_string_equal(model->nodes[0].domain, "");
    snn_model_release(model);
}

TEST_WITH(ON_HOST, ports_are_described) {
    snn_model *model;
    OK(PARSE(&model, onnx_input("x", ONNX_FLOAT16, "batch,3,,-1"), pb_field(12, pb_text(1, "y")), RELU("x", "y")));
    snn_model_retain(model);
    snn_model_release(model);
    snn_model_port port = SNN_MODEL_PORT_INIT;
    OK(snn_model_get_input(model, 0, &port));
    CHECK(port.type == SNN_F16 && port.rank == 4 && !port.needs_value);
    assert_memory_equal(port.sizes, ELEMENTS(int64_t, -1, 3, -1, -1).bytes, 32);
    for (int i = 0; i < SNN_MAX_RANK; i++)
        assert_string_equal(port.symbols[i], i ? "" : "batch");
    OK(snn_model_get_output(model, 0, &port));
    CHECK(port.type == SNN_TYPE_NONE && port.rank == -1 && strcmp(port.name, "y") == 0);

    INVALID(snn_model_get_input(model, 1, &port), "index is 1|has 1 input");
    INVALID(snn_model_get_output(model, SIZE_MAX, &port), "has 1 output");
    INVALID(snn_model_get_input(model, 0, NULL), "port is NULL");
    INVALID(snn_model_get_output(NULL, 0, &port), "model is NULL");
    INVALID(snn_model_get_input(model, 0, &(snn_model_port){0}), "port.struct_size");
    snn_model_release(model);
}

TEST_WITH(ON_HOST, bad_ports) {
    INVALID(PARSE(NULL, pb_field(11, pb_text(1, "x")), Y, RELU("x", "y")), "input \"x\" has no type");
    UNSUPPORTED(PARSE(NULL, onnx_input("x", ONNX_FLOAT, "n,4294967296,4294967296"), Y, RELU("x", "y")),
                "input \"x\"|limit of 2^40");
}

static snn_status parse_choosing(pb graph, const char *const *names, size_t count, snn_model **model) {
    const pb file = onnx_model(17, graph);
    snn_model_options options = SNN_MODEL_OPTIONS_INIT;
    options.output_names = names;
    options.output_count = count;
    return snn_model_parse(file.bytes, file.size, &options, model);
}

TEST_WITH(ON_HOST, inner_values_as_outputs) {
    const pb graph =
        JOIN(X, Y, RELU("x", "a"), RELU("a", "b"), RELU("x", "c"), onnx_node("Unheard", "b,c", "y", NOTHING));
    snn_model *model;
    UNSUPPORTED(parse_choosing(graph, NULL, 0, &model), "Unheard");
    OK(parse_choosing(graph, (const char *[]){"b", "x", "a"}, 3, &model));
    assert_int_equal(snn_model_output_count(model), 3);
    for (size_t i = 0; i < 3; i++) {
        snn_model_port port = SNN_MODEL_PORT_INIT;
        OK(snn_model_get_output(model, i, &port));
        assert_int_equal(*port.name, "bxa"[i]);
    }
    assert_string_equal(order_of(model), "ab");
    INVALID(parse_choosing(graph, (const char *[]){"a", "z"}, 2, &model), "output \"z\"|gives \"z\"");
    INVALID(parse_choosing(graph, (const char *[]){"a", NULL}, 2, &model), "output_names has no entry 1");
    INVALID(parse_choosing(graph, NULL, 1, &model), "output_names has no entry 0");
}
