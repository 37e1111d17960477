/* What the manual's short examples take for granted. */
#ifndef SNN_TESTS_EXAMPLE_CONTEXT_H
#define SNN_TESTS_EXAMPLE_CONTEXT_H

#include <snn/opencl.h>
#include <snn/snn.h>
#include <stdio.h>

extern snn_device *device;
extern snn_queue *queue;
extern snn_buffer *buffer;
extern snn_op *op;
extern snn_conv2d_params params, conv_params;
extern double learning_rate;

extern cl_context context;
extern cl_device_id device_id;
extern cl_command_queue command_queue;
extern cl_mem memory;

#endif
