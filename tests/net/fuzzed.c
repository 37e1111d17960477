/* Models that the fuzzer found faults with, made as small as they can be. */
#include "net/runs.h"

#define OUTPUT(name) onnx_output(name, ONNX_FLOAT, NULL)

/* Runs a model of one input, which is all zeros, and gives the number of elements in its first output. */
static size_t run_on_zeros(pb file, size_t output_count) {
    snn_net *net = compile(file, NULL);
    array input, outputs[MOST_PORTS];
    OK(snn_net_get_input(net, 0, &input.tensor));
    input.data = allocate(count_of(&input), sizeof(double));
    run_net(net, &input, 1, outputs, output_count);
    const size_t count = count_of(outputs);
    free_arrays(&input, 1);
    free_arrays(outputs, output_count);
    snn_net_release(net);
    return count;
}

TEST_WITH(ON_HOST, the_only_inner_tensor_is_empty) {
    const pb graph = JOIN(onnx_input("x", ONNX_FLOAT, "2,0"), onnx_weight("w", ONNX_FLOAT, "0", NOTHING),
                          onnx_node("LayerNormalization", "x,w", "y,mean", NOTHING), OUTPUT("mean"));
    assert_int_equal(run_on_zeros(onnx_model(17, graph), 1), 2);
}
