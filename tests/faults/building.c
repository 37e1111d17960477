/* A job for the calls that make a model. */
#include <snn/graph.h>

#include "faults/faults.h"
#include "net/builder.h"

enum { COUNT = 2000 };

static void build(void) {
    const snn_model_port x = {sizeof x, "x", SNN_F32, 2, {-1, 2}, .symbols = {"rows"}};
    const snn_tensor two = snn_tensor_1d(SNN_F32, 2);
    const snn_attribute axis = {"axis", SNN_ATTRIBUTE_INT, .i = 1};
    const snn_node add = {sizeof add,       "Add", .inputs = (const char *[]){"a", "w"}, 2, (const char *[]){"y"},
                          .output_count = 1};
    const snn_node split = {sizeof split, "Split", .inputs = (const char *[]){"x"}, 1, (const char *[]){"a", "b"}, 2,
                            &axis,        1};
    snn_graph *graph;
    snn_model *model;
    STEP(snn_node_check(&split, 13, &(snn_node_input){SNN_F32, .rank = 2}, 1));
    STEP(snn_graph_create(13, &graph));
    STEP(snn_graph_add_input(graph, &x));
    STEP(snn_graph_add_node(graph, &add));
    STEP(snn_graph_add_node(graph, &split));
    STEP(snn_graph_add_constant(graph, "w", &two, (float[]){1, 2}));
    STEP(snn_graph_add_output(graph, "y"));
    STEP(snn_graph_finish(graph, &model));
    CHECK(snn_model_input_count(model) == 1 && snn_model_output_count(model) == 1);
    snn_graph_release(graph);
    snn_model_release(model);
}

/* Large weights in the file and beside it, and a tail with a graph in it, which is cut off. */
static void load(void) {
    static char *path;
    if (!path) {
        const pb data = pb_repeat(ELEMENTS(float, 1), COUNT);
        const pb beside = JOIN(pb_field(13, JOIN(pb_text(1, "location"), pb_text(2, "data"))), pb_int(14, 1));
        const pb branch =
            graph_attribute("then_branch", onnx_node("Pad", "sum", "z", string_attribute("mode", "edge")));
        save_file("data", data);
        const pb graph = JOIN(onnx_weight("a", ONNX_FLOAT, "2000", raw_data(data)),
                              onnx_weight("b", ONNX_FLOAT, "2000", beside), onnx_node("Add", "a,b", "sum", NOTHING),
                              onnx_node("If", "a", "y", branch), onnx_output("y", ONNX_FLOAT, NULL));
        path = strdup(save_file("large.onnx", onnx_model(17, graph)));
    }
    const snn_model_options options = {sizeof options, .output_names = (const char *[]){"sum"}, .output_count = 1};
    snn_model *model;
    size_t index;
    STEP(snn_model_load(path, &options, &model));
    OK(snn_model_find_output(model, "sum", &index));
    snn_model_release(model);
}

static void models(const char *selector, const snn_device_options *options) {
    snn_device *device;
    STEP(snn_device_open(selector, options, &device));
    build();
    load();
    snn_device_release(device);
}

BEFORE_MAIN add_jobs(void) {
    add_job("models", models);
}
