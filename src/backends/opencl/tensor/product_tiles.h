/* The tiles of kernels/cl/tensor/product_tensor.cl, and the time that each is expected to take. */
#ifndef SNN_BACKENDS_OPENCL_TENSOR_PRODUCT_TILES_H
#define SNN_BACKENDS_OPENCL_TENSOR_PRODUCT_TILES_H

#include "backends/opencl/conv/product.h"
#include "backends/opencl/tensor/tile.h"

extern const rated_tile snni_product_tiles[];
extern const int snni_product_tile_count;

/* How one candidate cuts up the product. A step is one stage of K. */
typedef struct tensor_division {
    int reading;
    walked_layer walked;
    int64_t pixels; /* with those that shifts add */
    int64_t pixel_tiles, panels, steps, split_steps, splits;
    int64_t tiles, work_groups;
    int64_t packed_bytes;
} tensor_division;

double snni_product_time(const opencl_device *device, const product *job, const rated_tile *t,
                         const tensor_division *d);

#endif
