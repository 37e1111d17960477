/* libFuzzer's target for ONNX models and tensors. */
#include <snn/net.h>
#include <snn/snn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A large allocation fails, which keeps each case small and takes the library down its error paths. */
const char *__asan_default_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

static void insist(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "snn-fuzz-model: %s; the last error is \"%s\"\n", what, snn_last_error());
        abort();
    }
}

static void read_tensor(const uint8_t *data, size_t size) {
    snn_tensor tensor;
    uint64_t bytes;
    if (snn_onnx_tensor_parse(data, size, &tensor, NULL, 0) != SNN_OK)
        return;
    insist(snn_tensor_bytes(&tensor, &bytes) == SNN_OK && bytes <= 8 * size, "a tensor is larger than its file allows");
    void *elements = malloc(bytes + 1);
    insist(snn_onnx_tensor_parse(data, size, &tensor, elements, bytes) == SNN_OK, "a tensor was read only once");
    free(elements);
}

static void check_port(snn_status status, const snn_model_port *port) {
    insist(status == SNN_OK && strlen(port->name) > 0 && port->rank >= -1 && port->rank <= SNN_MAX_RANK, "a bad port");
    for (int i = 0; i < port->rank; i++)
        insist(port->sizes[i] >= -1 && (port->sizes[i] < 0 || !*port->symbols[i]), "a bad size");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_tensor(data, size);
    snn_model *model;
    snn_set_last_error(NULL);
    if (snn_model_parse(data, size, NULL, &model) != SNN_OK) {
        insist(!model && strlen(snn_last_error()) > strlen("the model: "), "a refusal has no cause");
        return 0;
    }
    snn_model_port port = SNN_MODEL_PORT_INIT;
    for (size_t i = 0; i < snn_model_input_count(model); i++)
        check_port(snn_model_get_input(model, i, &port), &port);
    for (size_t i = 0; i < snn_model_output_count(model); i++)
        check_port(snn_model_get_output(model, i, &port), &port);
    snn_model_release(model);
    return 0;
}
