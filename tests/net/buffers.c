/* Runs on memory that the caller brings: wrapped, or adopted from OpenCL. */
#include <dlfcn.h>
#include <stdalign.h>

#include <snn/opencl.h>

#include "net/graphs.h"

#define TWO_OUTPUTS MODEL(IN("x", "16"), NODE("Relu", "x", "y"), NODE("Neg", "y", "z"), OUT("y"), OUT("z"))

/* Runs with `last`, which it releases, as the second output. The first must stay as it was. */
static void check_last_output_refused(snn_buffer *input, snn_buffer *last, const char *words) {
    snn_net *net = compile(TWO_OUTPUTS, NULL);
    snn_net_arg outputs[] = {{.buffer = NULL}, {.buffer = last}};
    float first[16] = {7};
    OK(snn_buffer_create(test_device(), sizeof first, &outputs[0].buffer));
    OK(snn_queue_write(test_queue(), outputs[0].buffer, 0, first, sizeof first, NO_EVENTS));
    INVALID(snn_net_run(net, test_queue(), &(snn_net_arg){.buffer = input}, 1, outputs, 2, NO_EVENTS), words);
    OK(snn_queue_read(test_queue(), outputs[0].buffer, 0, first, sizeof first, NO_EVENTS));
    OK(snn_queue_finish(test_queue()));
    CHECK(first[0] == 7);
    snn_buffer_release(outputs[0].buffer);
    snn_buffer_release(last);
    snn_net_release(net);
}

static snn_buffer *wrapped(float *memory) {
    snn_buffer *buffer;
    OK(snn_buffer_wrap(test_device(), memory, 16 * sizeof(float), &buffer));
    return buffer;
}

TEST(wrapped_memory_is_checked_before_the_first_step) {
    static alignas(64) float memory[48];
    snn_buffer *input = wrapped(memory);
    check_last_output_refused(input, wrapped(memory), "outputs[1]|overlaps inputs[0]");
    check_last_output_refused(input, wrapped(memory + 17), "outputs[1]|not aligned");
    snn_buffer_release(input);
}

/* This program does not link to OpenCL, since it also runs on boards that have none. */
static snn_buffer *adopted(cl_mem_flags flags) {
    const char *named = getenv("SNN_OPENCL_LIBRARY");
    void *loader = dlopen(named && *named ? named : "libOpenCL.so.1", RTLD_NOW);
    CHECK(loader);
    __typeof__(clCreateBuffer) *create;
    __typeof__(clReleaseMemObject) *release;
    *(void **)&create = dlsym(loader, "clCreateBuffer");
    *(void **)&release = dlsym(loader, "clReleaseMemObject");
    cl_context context;
    OK(snn_opencl_get_device(test_device(), &context, NULL));
    cl_mem memory = create(context, flags, 16 * sizeof(float), NULL, NULL);
    snn_buffer *buffer;
    OK(snn_opencl_adopt_buffer(test_device(), memory, &buffer));
    release(memory);
    dlclose(loader);
    return buffer;
}

TEST_WITH(ON_OPENCL, access_flags_are_checked_before_the_first_step) {
    snn_buffer *input = adopted(CL_MEM_READ_ONLY);
    check_last_output_refused(input, adopted(CL_MEM_READ_ONLY), "outputs[1]|read-only");
    check_last_output_refused(input, adopted(CL_MEM_WRITE_ONLY), "outputs[1]|write-only");
    snn_buffer_release(input);
}
