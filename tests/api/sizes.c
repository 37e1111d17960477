/* Sizes and offsets whose low 32 bits look harmless. Where size_t has only those, each is refused and none wraps. */
#include "harness/layer.h"

#define WRAP (UINT64_C(1) << 32)

TEST(no_buffer_is_larger_than_size_t_counts) {
    const uint64_t largest = info_of(test_device()).max_buffer_size;
    CHECK(largest == (size_t)largest);
    const uint64_t size = (largest / WRAP + 1) * WRAP + 64;
    _Alignas(SNN_DEFAULT_ALIGNMENT) char memory[64];
    snn_buffer *buffer;
    FAILS(snn_buffer_create(test_device(), size, &buffer), SNN_ERROR_OUT_OF_MEMORY, "largest buffer");
    FAILS(snn_buffer_wrap(test_device(), memory, size, &buffer), SNN_ERROR_OUT_OF_MEMORY, "largest buffer");
}

TEST(wrapped_memory_ends_before_the_addresses_do) {
    snn_buffer *buffer;
    void *last_page = (void *)(UINTPTR_MAX - 4095); // NOLINT(performance-no-int-to-ptr)
    INVALID(snn_buffer_wrap(test_device(), last_page, 8192, &buffer), "8192|end of memory");
    CHECK(buffer == NULL);
}

TEST(transfers_past_4_gib_are_refused) {
    snn_queue *queue = test_queue();
    snn_buffer *buffer = filled_buffer(128, 7);
    char data[64] = {0};
    void *mapped;
    const uint64_t ranges[][2] = {{WRAP, 64}, {0, WRAP + 64}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        const uint64_t offset = ranges[i][0], size = ranges[i][1];
        INVALID(snn_queue_write(queue, buffer, offset, data, size, NO_EVENTS), "too small");
        INVALID(snn_queue_read(queue, buffer, offset, data, size, NO_EVENTS), "too small");
        INVALID(snn_queue_copy(queue, buffer, offset, buffer, 64, size, NO_EVENTS), "too small");
        INVALID(snn_queue_copy(queue, buffer, 64, buffer, offset, size, NO_EVENTS), "too small");
        INVALID(snn_queue_fill(queue, buffer, offset, data, 1, size, NO_EVENTS), "too small");
        INVALID(snn_queue_map(queue, buffer, offset, size, SNN_MAP_READ, &mapped), "too small");
    }
    check_bytes(buffer, 0, 128, 7);
    snn_buffer_release(buffer);
}

TEST(an_argument_past_4_gib_is_refused) {
    layer l = make_layer(standard_activation());
    arg_of(&l, SNN_ARG_OUTPUT)->offset += WRAP;
    INVALID(run_layer(&l), "output|too small");
    check_layer_untouched(&l);
    free_layer(&l);
}

TEST_WITH(ON_HOST, a_tensor_past_4_gib_does_not_run_on_a_small_buffer) {
    const int64_t sizes[] = {2, 16}, far_rows[] = {WRAP / sizeof(float) + 16, 1};
    const snn_tensor inputs[] = {F32(1, 1, 1, WRAP / sizeof(float) + 32), snn_tensor_nd(SNN_F32, 2, sizes, far_rows)};
    snn_buffer *buffer = filled_buffer(256, 7);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        snn_activation_params params = SNN_ACTIVATION_PARAMS_INIT;
        params.input = inputs[i];
        params.activation.kind = SNN_ACTIVATION_NEG;
        snn_op *op;
        OK(snn_activation_create(test_device(), &params, &op));
        const snn_arg args[] = {snn_arg_at(SNN_ARG_INPUT, buffer, 0), snn_arg_at(SNN_ARG_OUTPUT, buffer, 128)};
        INVALID(snn_op_run(op, test_queue(), args, COUNT_OF(args), NO_EVENTS), "input|4294967424 are needed");
        INVALID(snn_op_set_constant(op, test_queue(), &args[0], NO_EVENTS), "input|4294967424 are needed");
        snn_op_release(op);
    }
    check_bytes(buffer, 0, 256, 7);
    snn_buffer_release(buffer);
}

/* A filter that repeats one value takes 4 bytes, and 4 GiB once it is packed. */
TEST_WITH(ON_HOST, a_packed_filter_of_4_gib_is_counted_in_full_or_refused) {
    const int64_t sizes[] = {1, 1, 32768, 32768}, strides[] = {0, 0, 0, 0};
    snn_conv2d_params params = SNN_CONV2D_PARAMS_INIT;
    params.input = F32(1, 4, 4, 32768);
    params.filter = snn_tensor_nd(SNN_F32, 4, sizes, strides);
    params.options.algorithm = SNN_ALGORITHM_MATMUL;
    snn_op *op;
    const snn_status status = snn_conv2d_create(test_device(), &params, &op);
    if (info_of(test_device()).max_buffer_size < WRAP) {
        UNSUPPORTED(status, "largest buffer");
        return;
    }
    OK(status);
    uint64_t workspace;
    OK(snn_op_get_bytes(op, SNN_ARG_WORKSPACE, &workspace));
    CHECK(workspace >= WRAP);
    snn_op_release(op);
}

TEST(a_device_number_past_32_bits_matches_nothing) {
    snn_device *device;
    FAILS(snn_device_open("opencl:4294967296", NULL, &device), SNN_ERROR_NO_DEVICE, "opencl:4294967296");
}
