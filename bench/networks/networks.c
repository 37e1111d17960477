#include "networks.h"

#include <stdio.h>
#include <string.h>

// clang-format off
static const network_layer resnet50[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 224, 224,    3,   64, 7, 2, 3, 1},
    {1,  56,  56,   64,   64, 1, 1, 0, 1},
    {3,  56,  56,   64,   64, 3, 1, 1, 1},
    {4,  56,  56,   64,  256, 1, 1, 0, 1},
    {2,  56,  56,  256,   64, 1, 1, 0, 1},
    {1,  56,  56,  256,  128, 1, 1, 0, 1},
    {1,  56,  56,  128,  128, 3, 2, 1, 1},
    {4,  28,  28,  128,  512, 1, 1, 0, 1},
    {1,  56,  56,  256,  512, 1, 2, 0, 1},
    {3,  28,  28,  512,  128, 1, 1, 0, 1},
    {3,  28,  28,  128,  128, 3, 1, 1, 1},
    {1,  28,  28,  512,  256, 1, 1, 0, 1},
    {1,  28,  28,  256,  256, 3, 2, 1, 1},
    {6,  14,  14,  256, 1024, 1, 1, 0, 1},
    {1,  28,  28,  512, 1024, 1, 2, 0, 1},
    {5,  14,  14, 1024,  256, 1, 1, 0, 1},
    {5,  14,  14,  256,  256, 3, 1, 1, 1},
    {1,  14,  14, 1024,  512, 1, 1, 0, 1},
    {1,  14,  14,  512,  512, 3, 2, 1, 1},
    {3,   7,   7,  512, 2048, 1, 1, 0, 1},
    {1,  14,  14, 1024, 2048, 1, 2, 0, 1},
    {2,   7,   7, 2048,  512, 1, 1, 0, 1},
    {2,   7,   7,  512,  512, 3, 1, 1, 1},
};

static const network_layer vgg16[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 224, 224,    3,   64, 3, 1, 1, 1},
    {1, 224, 224,   64,   64, 3, 1, 1, 1},
    {1, 112, 112,   64,  128, 3, 1, 1, 1},
    {1, 112, 112,  128,  128, 3, 1, 1, 1},
    {1,  56,  56,  128,  256, 3, 1, 1, 1},
    {2,  56,  56,  256,  256, 3, 1, 1, 1},
    {1,  28,  28,  256,  512, 3, 1, 1, 1},
    {2,  28,  28,  512,  512, 3, 1, 1, 1},
    {3,  14,  14,  512,  512, 3, 1, 1, 1},
};

static const network_layer mobilenet_v2[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 224, 224,    3,   32, 3, 2, 1, 1},
    {1, 112, 112,   32,   32, 3, 1, 1, 32},
    {1, 112, 112,   32,   16, 1, 1, 0, 1},
    {1, 112, 112,   16,   96, 1, 1, 0, 1},
    {1, 112, 112,   96,   96, 3, 2, 1, 96},
    {1,  56,  56,   96,   24, 1, 1, 0, 1},
    {2,  56,  56,   24,  144, 1, 1, 0, 1},
    {1,  56,  56,  144,  144, 3, 1, 1, 144},
    {1,  56,  56,  144,   24, 1, 1, 0, 1},
    {1,  56,  56,  144,  144, 3, 2, 1, 144},
    {1,  28,  28,  144,   32, 1, 1, 0, 1},
    {3,  28,  28,   32,  192, 1, 1, 0, 1},
    {2,  28,  28,  192,  192, 3, 1, 1, 192},
    {2,  28,  28,  192,   32, 1, 1, 0, 1},
    {1,  28,  28,  192,  192, 3, 2, 1, 192},
    {1,  14,  14,  192,   64, 1, 1, 0, 1},
    {4,  14,  14,   64,  384, 1, 1, 0, 1},
    {4,  14,  14,  384,  384, 3, 1, 1, 384},
    {3,  14,  14,  384,   64, 1, 1, 0, 1},
    {1,  14,  14,  384,   96, 1, 1, 0, 1},
    {3,  14,  14,   96,  576, 1, 1, 0, 1},
    {2,  14,  14,  576,  576, 3, 1, 1, 576},
    {2,  14,  14,  576,   96, 1, 1, 0, 1},
    {1,  14,  14,  576,  576, 3, 2, 1, 576},
    {1,   7,   7,  576,  160, 1, 1, 0, 1},
    {3,   7,   7,  160,  960, 1, 1, 0, 1},
    {3,   7,   7,  960,  960, 3, 1, 1, 960},
    {2,   7,   7,  960,  160, 1, 1, 0, 1},
    {1,   7,   7,  960,  320, 1, 1, 0, 1},
    {1,   7,   7,  320, 1280, 1, 1, 0, 1},
};

/* On 608x608 images, with 80 classes. */
static const network_layer yolov2[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 608, 608,    3,   32, 3, 1, 1, 1},
    {1, 304, 304,   32,   64, 3, 1, 1, 1},
    {2, 152, 152,   64,  128, 3, 1, 1, 1},
    {1, 152, 152,  128,   64, 1, 1, 0, 1},
    {2,  76,  76,  128,  256, 3, 1, 1, 1},
    {1,  76,  76,  256,  128, 1, 1, 0, 1},
    {3,  38,  38,  256,  512, 3, 1, 1, 1},
    {2,  38,  38,  512,  256, 1, 1, 0, 1},
    {3,  19,  19,  512, 1024, 3, 1, 1, 1},
    {2,  19,  19, 1024,  512, 1, 1, 0, 1},
    {2,  19,  19, 1024, 1024, 3, 1, 1, 1},
    {1,  38,  38,  512,   64, 1, 1, 0, 1},
    {1,  19,  19, 1280, 1024, 3, 1, 1, 1},
    {1,  19,  19, 1024,  425, 1, 1, 0, 1},
};

/* Padded, on 256x256 images, with 2 classes. Its four transposed convolutions are left out. */
static const network_layer unet[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 256, 256,    3,   64, 3, 1, 1, 1},
    {2, 256, 256,   64,   64, 3, 1, 1, 1},
    {1, 128, 128,   64,  128, 3, 1, 1, 1},
    {2, 128, 128,  128,  128, 3, 1, 1, 1},
    {1,  64,  64,  128,  256, 3, 1, 1, 1},
    {2,  64,  64,  256,  256, 3, 1, 1, 1},
    {1,  32,  32,  256,  512, 3, 1, 1, 1},
    {2,  32,  32,  512,  512, 3, 1, 1, 1},
    {1,  16,  16,  512, 1024, 3, 1, 1, 1},
    {1,  16,  16, 1024, 1024, 3, 1, 1, 1},
    {1,  32,  32, 1024,  512, 3, 1, 1, 1},
    {1,  64,  64,  512,  256, 3, 1, 1, 1},
    {1, 128, 128,  256,  128, 3, 1, 1, 1},
    {1, 256, 256,  128,   64, 3, 1, 1, 1},
    {1, 256, 256,   64,    2, 1, 1, 0, 1},
};

/* The 32x4d one. */
static const network_layer resnext50[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 224, 224,    3,   64, 7, 2, 3, 1},
    {1,  56,  56,   64,  128, 1, 1, 0, 1},
    {3,  56,  56,  128,  128, 3, 1, 1, 32},
    {3,  56,  56,  128,  256, 1, 1, 0, 1},
    {1,  56,  56,   64,  256, 1, 1, 0, 1},
    {2,  56,  56,  256,  128, 1, 1, 0, 1},
    {1,  56,  56,  256,  256, 1, 1, 0, 1},
    {1,  56,  56,  256,  256, 3, 2, 1, 32},
    {4,  28,  28,  256,  512, 1, 1, 0, 1},
    {1,  56,  56,  256,  512, 1, 2, 0, 1},
    {3,  28,  28,  512,  256, 1, 1, 0, 1},
    {3,  28,  28,  256,  256, 3, 1, 1, 32},
    {1,  28,  28,  512,  512, 1, 1, 0, 1},
    {1,  28,  28,  512,  512, 3, 2, 1, 32},
    {6,  14,  14,  512, 1024, 1, 1, 0, 1},
    {1,  28,  28,  512, 1024, 1, 2, 0, 1},
    {5,  14,  14, 1024,  512, 1, 1, 0, 1},
    {5,  14,  14,  512,  512, 3, 1, 1, 32},
    {1,  14,  14, 1024, 1024, 1, 1, 0, 1},
    {1,  14,  14, 1024, 1024, 3, 2, 1, 32},
    {3,   7,   7, 1024, 2048, 1, 1, 0, 1},
    {1,  14,  14, 1024, 2048, 1, 2, 0, 1},
    {2,   7,   7, 2048, 1024, 1, 1, 0, 1},
    {2,   7,   7, 1024, 1024, 3, 1, 1, 32},
};

/* No network: sizes that fill no tile, and channels that fill no vector. */
static const network_layer odd[] = {
    /* count, height, width, channels, features, window, stride, pad, groups */
    {1, 299, 299,    3,   32, 3, 2, 0, 1},
    {1, 181, 243,    1,   20, 5, 1, 2, 1},
    {1,  75, 101,   24,   40, 3, 1, 1, 1},
    {1,  73,  73,   80,  192, 3, 1, 0, 1},
    {1,  61,  83,   33,   65, 3, 1, 1, 1},
    {1,  61,  83,   72,   72, 5, 2, 2, 72},
    {1,  45,  37,  100,   36, 1, 1, 0, 1},
    {1,  35,  35,   48,   64, 5, 1, 2, 1},
    {1,  35,  35,  288,  384, 3, 2, 0, 1},
    {1,  27,  27,   96,  256, 5, 1, 2, 2},
    {1,  23,  31,   58,   58, 3, 1, 1, 58},
    {1,  23,  31,  116,  232, 1, 1, 0, 1},
    {1,  17,  17,  768,  160, 1, 1, 0, 1},
    {1,  13,  21,  200,  328, 3, 1, 1, 1},
    {1,   9,   5, 1001,  255, 1, 1, 0, 1},
    {1,   5,   3,  520, 1000, 3, 1, 1, 1},
};
// clang-format on

const network networks[] = {
    {"resnet50", resnet50, sizeof resnet50 / sizeof *resnet50},
    {"vgg16", vgg16, sizeof vgg16 / sizeof *vgg16},
    {"mobilenet_v2", mobilenet_v2, sizeof mobilenet_v2 / sizeof *mobilenet_v2},
    {"yolov2", yolov2, sizeof yolov2 / sizeof *yolov2},
    {"unet", unet, sizeof unet / sizeof *unet},
    {"resnext50", resnext50, sizeof resnext50 / sizeof *resnext50},
    {"odd", odd, sizeof odd / sizeof *odd},
    {NULL, NULL, 0},
};

const network *network_find(const char *name) {
    for (const network *net = networks; net->name; net++)
        if (strcmp(net->name, name) == 0)
            return net;
    return NULL;
}

int network_layer_output_size(const network_layer *layer, int input_size) {
    return (input_size + 2 * layer->pad - layer->window) / layer->stride + 1;
}

double network_layer_flops(const network_layer *layer, int64_t batch) {
    int pixels = network_layer_output_size(layer, layer->height) * network_layer_output_size(layer, layer->width);
    int terms = layer->window * layer->window * (layer->channels / layer->groups);
    return 2.0 * (double)batch * pixels * layer->features * terms;
}

snn_conv2d_params network_layer_params(const network_layer *layer, int64_t batch, snn_type type) {
    snn_conv2d_params params = SNN_CONV2D_PARAMS_INIT;
    params.input = snn_tensor_4d(type, batch, layer->height, layer->width, layer->channels);
    params.filter = snn_tensor_4d(type, layer->window, layer->window, layer->channels / layer->groups, layer->features);
    params.groups = layer->groups;
    for (int axis = 0; axis < 2; axis++) {
        params.stride[axis] = layer->stride;
        params.pad_begin[axis] = layer->pad;
        params.pad_end[axis] = layer->pad;
    }
    return params;
}

void network_layer_name(const network_layer *layer, char name[NETWORK_LAYER_NAME_SIZE]) {
    char groups[16] = "";
    if (layer->groups > 1)
        snprintf(groups, sizeof groups, "g%d", layer->groups);
    snprintf(name, NETWORK_LAYER_NAME_SIZE, "%dx%dx%d-%d_k%ds%d%s", layer->height, layer->width, layer->channels,
             layer->features, layer->window, layer->stride, groups);
}
