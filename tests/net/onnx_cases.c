/* ONNX's own tests: each folder of $SNN_TEST_DATA/onnx-node, within the tolerances that ONNX's runner has. */
#include <glob.h>
#include <sys/stat.h>

#include "net/runs.h"

static pb read_file(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct stat status;
    FILE *file = fopen(path, "rb");
    CHECK(file && fstat(fileno(file), &status) == 0);
    char *bytes = allocate((size_t)status.st_size + 1, 1);
    const pb contents = pb_bytes(bytes, fread(bytes, 1, (size_t)status.st_size, file));
    fclose(file);
    free(bytes);
    return contents;
}

static array read_array(const char *folder, const char *side, size_t index) {
    char name[64];
    snprintf(name, sizeof name, "test_data_set_0/%s_%zu.pb", side, index);
    return parse_array(read_file(folder, name));
}

/* With `fold`, every input is compiled in, so the compiler computes the results itself. */
static void check_case(const char *folder, bool fold) {
    const pb file = read_file(folder, "model.onnx");
    snn_model *model;
    OK(parse_model(file, &model));
    const size_t input_count = snn_model_input_count(model), output_count = snn_model_output_count(model);
    CHECK(input_count <= MOST_PORTS && output_count > 0);
    array inputs[MOST_PORTS], passed[MOST_PORTS] = {0}, outputs[MOST_PORTS];
    snn_net_input settled[MOST_PORTS] = {0};
    for (size_t i = 0; i < input_count; i++) {
        snn_model_port port = SNN_MODEL_PORT_INIT;
        OK(snn_model_get_input(model, i, &port));
        inputs[i] = read_array(folder, "input", i);
        settled[i].tensor = inputs[i].tensor;
        if (fold || port.needs_value)
            settled[i].value = inputs[i].data;
        else
            passed[i] = inputs[i];
    }
    snn_model_release(model);

    snn_net_options options = SNN_NET_OPTIONS_INIT;
    options.inputs = settled;
    options.input_count = input_count;
    snn_net *net = compile(file, &options);
    CHECK(!fold || net_info(net).step_count <= output_count);
    run_net(net, passed, input_count, outputs, output_count);
    snn_net_release(net);
    for (size_t i = 0; i < output_count; i++) {
        array wanted = read_array(folder, "output", i);
        /* Releases of ONNX after 1.19 correct this answer. */
        if (strstr(folder, "/test_resize_downsample_scales_linear_align_corners"))
            ((float *)wanted.data)[1] = 4;
        check_close(&outputs[i], &wanted, 1e-3, 1e-7);
        free(wanted.data);
    }
    free_arrays(inputs, input_count);
    free_arrays(outputs, output_count);
}

static void run_case(const void *folder) {
    if (!folder)
        skip_because("SNN_TEST_DATA is not set, or has no onnx-node");
    check_case(folder, false);
    if (target_is_host())
        check_case(folder, true);
}

BEFORE_MAIN add_onnx_cases(void) {
    static glob_t found;
    const char *data = getenv("SNN_TEST_DATA");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/onnx-node/test_*", data ? data : "");
    if (!data || glob(pattern, 0, NULL, &found) != 0)
        add_test(run_case, NULL, 0, "onnx_cases/all");
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_test(run_case, found.gl_pathv[i], 0, "onnx_cases/%s", strrchr(found.gl_pathv[i], '/') + strlen("/test_"));
}
