/* A run with an index that is out of range fails, and the next one is none the worse. */
#include "net/graphs.h"

/* The graph's one input is "i". Gives the run's failure, wherever that comes from. */
static snn_status run_with(snn_net *net, pb indices) {
    array input = {.data = (void *)indices.bytes}, output;
    OK(snn_net_get_input(net, 0, &input.tensor));
    ports p = make_ports(net, &input, 1, 1);
    snn_status status = snn_net_run(net, test_queue(), PORTS(p), NO_EVENTS);
    if (status == SNN_OK)
        status = snn_queue_finish(test_queue());
    collect(net, &p, &output);
    free(output.data);
    return status;
}

#define OUT_OF_RANGE(net, words, ...) \
    FAILS(run_with(net, ELEMENTS(int64_t, __VA_ARGS__)), SNN_ERROR_OUT_OF_RANGE, words)

TEST(a_token_outside_the_table) {
    snn_net *net = compile(MODEL(onnx_input("i", ONNX_INT64, "1,3"), WEIGHT("table", "10,4"), WEIGHT("small", "5,4"),
                                 NODE("Gather", "table,i", "words"), LIST("1", "1"), NODE("Sub", "i,1", "j"),
                                 NODE("Gather", "small,j", "places"), NODE("Add", "words,places", "y"), OUT("y")),
                           NULL);
    OUT_OF_RANGE(net, "node 'words' (Gather)|index is 10|from -10 to 9", 1, 10, 2);
    OK(run_with(net, ELEMENTS(int64_t, 5, -4, 0)));
    OUT_OF_RANGE(net, "'words'|index is -4294967296", 1, 1, -4294967296);
    OUT_OF_RANGE(net, "'places'|index is 5", 6, 1, 1);
    snn_net_release(net);
}

TEST(each_axis_of_a_scatter_has_its_own_range) {
    snn_net *net = compile(MODEL(onnx_input("i", ONNX_INT64, "2,2"), WEIGHT("x", "2,7"), WEIGHT("u", "2"),
                                 NODE("ScatterND", "x,i,u", "y"), OUT("y")),
                           NULL);
    OK(run_with(net, ELEMENTS(int64_t, 1, 6, -2, -7)));
    OUT_OF_RANGE(net, "'y' (ScatterND)|index is 2", 2, 0, 0, 0);
    OUT_OF_RANGE(net, "index is -8", 0, 0, 0, -8);
    snn_net_release(net);
}

TEST(a_box_on_an_image_that_is_not_there) {
    snn_net *net = compile(MODEL(onnx_input("i", ONNX_INT64, "1"), WEIGHT("x", "2,1,4,4"),
                                 weight_between("boxes", "1,4", 0, 3), NODE("RoiAlign", "x,boxes,i", "y"), OUT("y")),
                           NULL);
    OK(run_with(net, ELEMENTS(int64_t, 1)));
    OUT_OF_RANGE(net, "'y' (RoiAlign)|index is -1|from 0 to 1", -1);
    snn_net_release(net);
}
