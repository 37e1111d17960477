/* samples/quickstart.c as an ONNX model: a user's program on libsnn_net, which prints the same edges. */
#include <snn/net.h>
#include <snn/snn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
static const char file[] =
    "\10\10\102\2\20\21\72\164"                                            /* IR version 8, opset 17, and a graph: */
    "\12\17\12\1\170\12\1\167\22\1\143\42\4\103\157\156\166"               /* c = Conv(x, w) */
    "\12\14\12\1\143\22\1\171\42\4\122\145\154\165"                        /* y = Relu(c) */
    "\52\61\12\4\1\1\3\3\20\1\102\1\167\112\44"                            /* the weight w, 1x1x3x3 */
    "\0\0\200\277\0\0\0\0\0\0\200\77"                                      /* -1 0 1 */
    "\0\0\0\300\0\0\0\0\0\0\0\100"                                         /* -2 0 2 */
    "\0\0\200\277\0\0\0\0\0\0\200\77"                                      /* -1 0 1 */
    "\132\33\12\1\170\22\26\12\24\10\1\22\20\12\2"                         /* the input x, */
    "\10\1\12\2\10\1\12\2\10\4\12\2\10\6"                                  /* 1x1x4x6 */
    "\142\3\12\1\171";                                                     /* the output y */
// clang-format on

static void check(snn_status status) {
    if (status != SNN_OK) {
        fprintf(stderr, "%s\n", snn_last_error());
        exit(1);
    }
}

int main(void) {
    const float picture[4][6] = {{0, 0, 1, 1, 0, 0}, {0, 0, 1, 1, 0, 0}, {0, 0, 1, 1, 0, 0}, {0, 0, 0, 1, 0, 0}};
    float edges[2][4];
    snn_device *device;
    snn_queue *queue;
    snn_model *model;
    snn_net *net;
    snn_net_arg x = {0}, y = {0};

    /* However the two libraries are linked, they share one last error. */
    if (snn_model_parse(file, 20, NULL, &model) != SNN_ERROR_INVALID || !strstr(snn_last_error(), "truncated"))
        return 2;
    check(snn_model_parse(file, sizeof file - 1, NULL, &model));
    check(snn_device_open("auto", NULL, &device));
    check(snn_net_compile(model, device, NULL, &net));
    check(snn_queue_create(device, NULL, &queue));
    check(snn_buffer_create(device, sizeof picture, &x.buffer));
    check(snn_buffer_create(device, sizeof edges, &y.buffer));
    check(snn_queue_write(queue, x.buffer, 0, picture, sizeof picture, NULL, 0, NULL));
    check(snn_net_run(net, queue, &x, 1, &y, 1, NULL, 0, NULL));
    check(snn_queue_read(queue, y.buffer, 0, edges, sizeof edges, NULL, 0, NULL));
    check(snn_queue_finish(queue));
    for (int row = 0; row < 2; row++)
        printf("%.0f %.0f %.0f %.0f\n", edges[row][0], edges[row][1], edges[row][2], edges[row][3]);

    snn_buffer_release(x.buffer);
    snn_buffer_release(y.buffer);
    snn_net_release(net);
    snn_model_release(model);
    snn_queue_release(queue);
    snn_device_release(device);
    return 0;
}
