/* Stands in for this folder in a build without libsnn_net. */
#include "../commands.h"
#include "cli/cli.h"
#include "tune_model.h"

static int refuse(void) {
    return cli_fail("this snn was built without libsnn_net, so it cannot read ONNX models; build it with "
                    "SNN_BUILD_NET=ON, which needs protobuf-c and onnx.proto");
}

int command_run(int argc, char **argv) {
    (void)argc;
    (void)argv;
    return refuse();
}

int tune_model(const tune_request *asked, char *const *paths, size_t count) {
    (void)asked;
    (void)paths;
    (void)count;
    return refuse();
}
