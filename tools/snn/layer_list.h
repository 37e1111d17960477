/* A list of convolutions in a CSV file, whose columns are found by their names. */
#ifndef SNN_TOOLS_LAYER_LIST_H
#define SNN_TOOLS_LAYER_LIST_H

#include <snn/conv.h>

#include <stdbool.h>

typedef enum layer_column {
    LAYER_HEIGHT,
    LAYER_WIDTH,
    LAYER_CHANNELS,
    LAYER_OUTPUT_CHANNELS,
    LAYER_WINDOW_HEIGHT,
    LAYER_WINDOW_WIDTH,
    LAYER_STRIDE,
    LAYER_PAD,
    LAYER_DILATION,
    LAYER_GROUPS,
    LAYER_BATCH,
    LAYER_COLUMNS
} layer_column;

typedef struct listed_layer {
    long values[LAYER_COLUMNS];
} listed_layer;

typedef struct layer_list {
    listed_layer *layers; /* for the caller to free, after a failure too */
    size_t count;
} layer_list;

/* Appends the layers of a file, of which there is at least one, or says on stderr what is wrong with it. Unless
 * `network` is NULL, only the rows that have it in the column of that name count. "-" is standard input. */
bool layer_list_read(layer_list *list, const char *path, const char *network);

/* NHWC and HWCF, with nothing fused. */
snn_conv2d_params layer_params(const listed_layer *layer, snn_type type);

#endif
