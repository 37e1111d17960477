/* The convolutions of well-known networks, as torchvision defines them and on 224x224 images unless a table says
 * otherwise. Selection rules are fitted on the first three, so that the others can check them. Only the rule for
 * narrow groups, which those three lack, is fitted on ResNeXt. */
#ifndef SNN_NETWORKS_H
#define SNN_NETWORKS_H

#include <snn/conv.h>

/* One distinct convolution. Its window, stride and padding are the same on both axes. */
typedef struct network_layer {
    int count; /* How often the network has it. */
    int height, width, channels;
    int features; /* Output channels. */
    int window, stride, pad, groups;
} network_layer;

typedef struct network {
    const char *name;
    const network_layer *layers;
    size_t layer_count;
} network;

#define NETWORK_NAMES "resnet50, vgg16, mobilenet_v2, yolov2, unet, resnext50 or odd"

/* Ends with an entry whose name is NULL. */
extern const network networks[];

/* NULL if no network has this name. */
const network *network_find(const char *name);

/* The output's height or width, given the input's. */
int network_layer_output_size(const network_layer *layer, int input_size);

/* Multiplications and additions of a direct convolution, for one occurrence of the layer. */
double network_layer_flops(const network_layer *layer, int64_t batch);

/* NHWC and HWCF, with nothing fused and the output left to be inferred. */
snn_conv2d_params network_layer_params(const network_layer *layer, int64_t batch, snn_type type);

#define NETWORK_LAYER_NAME_SIZE 64

/* Such as "56x56x64-64_k3s1": input, output channels, window, stride, and "g" with the groups if there are several. */
void network_layer_name(const network_layer *layer, char name[NETWORK_LAYER_NAME_SIZE]);

#endif
