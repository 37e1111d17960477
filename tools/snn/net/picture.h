/* Turns an image into a model's input: its size, its channels and its normalisation. */
#ifndef SNN_TOOLS_PICTURE_H
#define SNN_TOOLS_PICTURE_H

#include "array.h"
#include "image/image.h"

#include <snn/net.h>

typedef enum resize_mode { RESIZE_CROP, RESIZE_STRETCH, RESIZE_PAD } resize_mode;

/* A value for each channel, or one for all; a count of 0 means ImageNet's values. */
typedef struct channel_values {
    double values[3];
    size_t count;
} channel_values;

/* All zeros is ImageNet's preprocessing. */
typedef struct picture_settings {
    long width, height; /* for sizes that the model leaves open; 0 takes the image's */
    resize_mode resize;
    channel_values mean, deviation;
    bool bgr;
} picture_settings;

/* Where an input has its channels, height and width. A further axis comes first, and is the batch. */
typedef struct picture_axes {
    uint32_t rank;
    int channels; /* -1 for a grey image with no such axis */
    int height;   /* the width is the next axis */
} picture_axes;

/* False if the input cannot be an image. */
bool picture_find_axes(const snn_model_port *port, picture_axes *axes);

/* Makes one image of the port's type, or says on stderr why it cannot. */
bool picture_to_array(const image *picture, const snn_model_port *port, const picture_axes *axes,
                      const picture_settings *settings, array *values);

#endif
