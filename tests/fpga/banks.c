/* Buffers with no bank, in another bank, or in a full one. */
#include "fpga/bench.h"

/* Beside a foreign kernel in another bank, a new buffer has none until it is an argument. */
static image image_with_two_banks(void) {
    const image i = read_image(target_xclbin());
    split_banks(i);
    replace_text(i, "snn_conv_", "our_conv_");
    return i;
}

static bench bench_with(image i) {
    snn_device *device;
    OK(open_image(i, &device));
    return bench_on(device);
}

TEST(a_buffer_with_no_bank) {
    bench b = bench_with(image_with_two_banks());
    float model[PART];
    for (action a = RUN_INTO; a < ACTIONS; a++) {
        snn_buffer *buffer = adopt(&b, new_buffer(&b.card, BYTES(PAGE), NULL));
        act(&b, a, buffer, AT, model);
        act(&b, RUN_FROM, buffer, AT, model);
        snn_buffer_release(buffer);
    }
    close_bench(&b);
}

TEST(a_buffer_in_another_bank) {
    bench b = bench_with(image_with_two_banks());
    cl_program program = load_image(&b.card, image_with_two_banks(), NULL);
    char names[512];
    WORKS(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    cl_kernel foreign = clCreateKernel(program, strtok(strstr(names, "our_conv_"), ";"), NULL);
    cl_mem theirs = new_buffer(&b.card, BYTES(PAGE), NULL);
    WORKS(clSetKernelArg(foreign, 1, sizeof(cl_mem), &theirs));
    snn_buffer *buffer;
    UNSUPPORTED(snn_opencl_adopt_buffer(b.device, theirs, &buffer), "a bank|do not reach");
    WORKS(clReleaseMemObject(theirs) | clReleaseKernel(foreign) | clReleaseProgram(program));

    float model[PART];
    OK(snn_buffer_create(b.device, PART_BYTES, &buffer));
    act(&b, RUN_INTO, buffer, 0, model);
    act(&b, READ_IT, buffer, 0, model);
    snn_buffer_release(buffer);
    close_bench(&b);
}

TEST(a_full_bank_that_shows_only_at_an_argument) {
    const image i = image_with_two_banks();
    shrink_bank(i, 1024);
    bench b = bench_with(i);
    snn_buffer *first, *second;
    OK(snn_buffer_create(b.device, 600000, &first));
    FAILS(snn_buffer_create(b.device, 600000, &second), SNN_ERROR_OUT_OF_MEMORY, "no room for 600000 bytes");
    cl_mem theirs = new_buffer(&b.card, 600000, NULL);
    FAILS(snn_opencl_adopt_buffer(b.device, theirs, &second), SNN_ERROR_OUT_OF_MEMORY, "no room for 600000 bytes");
    snn_buffer_release(first);
    second = adopt(&b, theirs);
    float model[PART];
    act(&b, WRITE_IT, second, AT, model);
    act(&b, RUN_FROM, second, AT, model);
    snn_buffer_release(second);
    close_bench(&b);
}

/* Whichever call is the first to meet it. */
static void check_stop(const void *data) {
    const bench b = bench_with(image_with_two_banks());
    cl_mem theirs = new_buffer(&b.card, 4, NULL);
    const float value = 1;
    WORKS(clEnqueueWriteBuffer(b.card.queue, theirs, CL_FALSE, 0, 4, &value, NO_WAIT));
    WORKS(clFinish(b.card.queue));
    snn_buffer *buffer;
    void *mapped;
    const char *call = data;
    FAILS(!strcmp(call, "create")  ? snn_buffer_create(b.device, 4, &buffer)
          : !strcmp(call, "write") ? snn_queue_write(b.queue, b.own, 0, &value, 4, NO_EVENTS)
          : !strcmp(call, "map")   ? snn_queue_map(b.queue, b.own, 0, 4, SNN_MAP_READ, &mapped)
                                   : snn_queue_finish(b.queue),
          SNN_ERROR_DEVICE_LOST, "an earlier command failed");
    WORKS(clReleaseMemObject(theirs));
    close_bench(&b);
}

BEFORE_MAIN add_stops(void) {
    static const char *const calls[] = {"create", "write", "map", "finish"};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        add_test(check_stop, calls[i], ISOLATED, "banks/a_failed_command_is_not_a_full_card/%s", calls[i]);
}
