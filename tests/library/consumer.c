/* A user's program, in the common part of C99 and C++11. It exits with 0 if ReLU on
 * `host` is right. */
#include <snn/snn.h>

int main(void) {
    const snn_device_options device_options = SNN_DEVICE_OPTIONS_INIT;
    const snn_queue_options queue_options = SNN_QUEUE_OPTIONS_INIT;
    snn_device_info device_info = SNN_DEVICE_INFO_INIT;
    snn_buffer_info buffer_info = SNN_BUFFER_INFO_INIT;
    snn_op_info op_info = SNN_OP_INFO_INIT;
    snn_activation_params params = SNN_ACTIVATION_PARAMS_INIT;
    params.input = snn_tensor_1d(SNN_F32, 2);
    params.activation.kind = SNN_ACTIVATION_RELU;

    float values[] = {-1, 2};
    snn_device *device = NULL;
    snn_queue *queue = NULL;
    snn_buffer *buffer = NULL;
    snn_op *op = NULL;
    int failed = snn_device_open("host", &device_options, &device) || snn_device_get_info(device, &device_info) ||
                 snn_queue_create(device, &queue_options, &queue) ||
                 snn_buffer_create(device, sizeof values, &buffer) || snn_activation_create(device, &params, &op) ||
                 snn_op_get_info(op, &op_info) || snn_buffer_get_info(buffer, &buffer_info);
    const snn_arg args[] = {snn_arg_at(SNN_ARG_INPUT, buffer, 0), snn_arg_at(SNN_ARG_OUTPUT, buffer, 0)};
    failed = failed || snn_queue_write(queue, buffer, 0, values, sizeof values, NULL, 0, NULL) ||
             snn_op_run(op, queue, args, 2, NULL, 0, NULL) ||
             snn_queue_read(queue, buffer, 0, values, sizeof values, NULL, 0, NULL) || snn_queue_finish(queue);
    snn_op_release(op);
    snn_buffer_release(buffer);
    snn_queue_release(queue);
    snn_device_release(device);
    return failed || values[0] != 0 || values[1] != 2;
}
