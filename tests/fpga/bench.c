#include "fpga/bench.h"

#include "harness/operators.h"

bench bench_on(snn_device *device) {
    bench b = {.device = device, .next = 1};
    OK(snn_queue_create(device, NULL, &b.queue));
    OK(snn_opencl_get_device(device, &b.card.context, &b.card.device));
    OK(snn_opencl_get_queue(b.queue, &b.card.queue));
    const test_case c = copy_case(snn_tensor_1d(SNN_F32, PART));
    OK(c.type->create(device, &c, &b.copy));
    OK(snn_buffer_create(device, PART_BYTES, &b.own));
    OK(snn_buffer_create(device, BYTES(COUNT), &b.spare));
    return b;
}

void close_bench(const bench *b) {
    snn_buffer_release(b->own);
    snn_buffer_release(b->spare);
    snn_op_release(b->copy);
    snn_queue_release(b->queue);
    snn_device_release(b->device);
}

void draw(bench *b, float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = b->next++;
}

void check_floats(const float *got, const float *wanted, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (got[i] != wanted[i])
            FAIL("float %zu is %g, not %g", i, (double)got[i], (double)wanted[i]);
}

void check_read(const bench *b, snn_buffer *buffer, size_t at, const float *wanted, size_t count) {
    static float got[COUNT];
    OK(snn_queue_read(b->queue, buffer, BYTES(at), got, BYTES(count), NO_EVENTS));
    OK(snn_queue_finish(b->queue));
    check_floats(got, wanted, count);
}

void run_copy(const bench *b, snn_buffer *to, size_t to_at, snn_buffer *from, size_t from_at) {
    const snn_arg args[] = {snn_arg_at(SNN_ARG_OUTPUT, to, BYTES(to_at)),
                            snn_arg_at(SNN_ARG_INPUT, from, BYTES(from_at))};
    OK(snn_op_run(b->copy, b->queue, args, from ? 2 : 1, NO_EVENTS));
}

void act(bench *b, action a, snn_buffer *buffer, size_t at, float *model) {
    float *mapped;
    if (a >= RUN_INTO)
        draw(b, model, PART);
    if (a == RUN_INTO || a == COPY_INTO)
        OK(snn_queue_write(b->queue, b->own, 0, model, PART_BYTES, NO_EVENTS));
    switch (a) {
    case READ_IT:
        check_read(b, buffer, at, model, PART);
        break;
    case MAP_IT:
    case MAP_TO_WRITE:
        OK(snn_queue_map(b->queue, buffer, BYTES(at), PART_BYTES, a == MAP_IT ? SNN_MAP_READ : SNN_MAP_WRITE,
                         (void **)&mapped));
        if (a == MAP_TO_WRITE)
            memcpy(mapped, model, PART_BYTES);
        check_floats(mapped, model, PART);
        OK(snn_queue_unmap(b->queue, buffer, mapped, NO_EVENTS));
        break;
    case COPY_FROM:
        OK(snn_queue_copy(b->queue, b->own, 0, buffer, BYTES(at), PART_BYTES, NO_EVENTS));
        break;
    case SET_CONSTANT:
        OK(snn_op_set_constant(b->copy, b->queue,
                               &(snn_arg){.role = SNN_ARG_INPUT, .buffer = buffer, .offset = BYTES(at)}, NO_EVENTS));
        run_copy(b, b->own, 0, NULL, 0);
        break;
    case RUN_FROM:
        run_copy(b, b->own, 0, buffer, at);
        break;
    case RUN_INTO:
        run_copy(b, buffer, at, b->own, 0);
        break;
    case COPY_INTO:
        OK(snn_queue_copy(b->queue, buffer, BYTES(at), b->own, 0, PART_BYTES, NO_EVENTS));
        break;
    case WRITE_IT:
        OK(snn_queue_write(b->queue, buffer, BYTES(at), model, PART_BYTES, NO_EVENTS));
        break;
    case FILL_IT:
        for (size_t i = 0; i < PART; i++)
            model[i] = model[0];
        OK(snn_queue_fill(b->queue, buffer, BYTES(at), model, sizeof *model, PART_BYTES, NO_EVENTS));
        break;
    }
    if (a >= COPY_FROM && a <= RUN_FROM)
        check_read(b, b->own, 0, model, PART);
    OK(snn_queue_finish(b->queue));
}

snn_buffer *adopt(const bench *b, cl_mem memory) {
    snn_buffer *buffer;
    OK(snn_opencl_adopt_buffer(b->device, memory, &buffer));
    WORKS(clReleaseMemObject(memory));
    return buffer;
}
