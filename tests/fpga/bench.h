/* A card, with every way of reading and changing a buffer's floats there. */
#ifndef SNN_TESTS_FPGA_BENCH_H
#define SNN_TESTS_FPGA_BENCH_H

#include <snn/opencl.h>

#include "fpga/fixture.h"

/* Sizes are in floats. An action touches PART of them. */
enum { PAGE = 1024, COUNT = 3 * PAGE, AT = 16, PART = 64, PART_BYTES = PART * sizeof(float) };
#define BYTES(floats) ((size_t)(floats) * sizeof(float))

typedef struct bench {
    snn_device *device;
    snn_queue *queue;
    bare_card card;
    snn_op *copy;            /* of PART floats, by a kernel */
    snn_buffer *own, *spare; /* of PART and COUNT floats, for the other side of a copy */
    float next;              /* no value comes twice */
} bench;

/* Those before RUN_INTO only look. */
typedef enum action {
    READ_IT,
    MAP_IT,
    COPY_FROM,
    SET_CONSTANT,
    RUN_FROM,
    RUN_INTO,
    COPY_INTO,
    WRITE_IT,
    FILL_IT,
    MAP_TO_WRITE
} action;
#define ACTIONS (MAP_TO_WRITE + 1)

/* Takes over the device. */
bench bench_on(snn_device *device);
void close_bench(const bench *b);

/* Gives values that have not come before. */
void draw(bench *b, float *values, size_t count);
void check_floats(const float *got, const float *wanted, size_t count);
void check_read(const bench *b, snn_buffer *buffer, size_t at, const float *wanted, size_t count);

/* With no `from`, the source is the constant. */
void run_copy(const bench *b, snn_buffer *to, size_t to_at, snn_buffer *from, size_t from_at);

/* Checks that the action finds `model`, or changes that as it should change the buffer. */
void act(bench *b, action a, snn_buffer *buffer, size_t at, float *model);

/* Takes over the reference. */
snn_buffer *adopt(const bench *b, cl_mem memory);

#endif
