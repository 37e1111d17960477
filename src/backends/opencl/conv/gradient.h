/* Gradients of a filter. The fast algorithms sum parts of the pixels into planes of scratch memory, and a last stage
 * adds those up in a fixed order, into the caller's layout. */
#ifndef SNN_BACKENDS_OPENCL_CONV_GRADIENT_H
#define SNN_BACKENDS_OPENCL_CONV_GRADIENT_H

#include "backends/opencl/conv/layer.h"

/* For each group, [K][N] = the transposed [pixels][K] of the input times the gradient's [pixels][N]. */
typedef struct correlation {
    const problem *problem;
    layer_shape layer; /* its output is the gradient; the channels of both images are contiguous */
    bool pointwise;    /* a 1x1 window with no padding */
    bool whole_input, whole_gradient;
    int winograd_tile; /* 0, or the transform that the last stage applies */
    place input, gradient;
    uint64_t scratch_offset;
} correlation;

typedef struct correlation_family {
    size_t (*candidates)(const opencl_device *device, const correlation *job, candidate list[MAX_CANDIDATES]);
    /* Adds the stages from the product on. */
    snn_status (*build)(table_plan *p, const correlation *job);
} correlation_family;

extern const correlation_family snni_cpu_correlation, snni_gpu_correlation;

/* The correlation of a problem's own images, with any window. */
correlation snni_direct_correlation(const opencl_device *device, const problem *p);

/* The fields of the shape that come straight from the problem. */
gradient_shape snni_gradient_shape(const problem *p);

/* A tile, and the multiples to which a split's pixels, and a plane's rows and columns, are padded. */
typedef struct tiling {
    int rows, columns, pixel_multiple;
    int row_multiple, column_multiple;
    int64_t padded_k; /* what the tiles must cover, where that is more than K */
} tiling;

/* Cuts the product into tiles, and into about `splits` ranges of pixels. False if that exceeds the limit on indices. */
bool snni_divide_correlation(const correlation *job, tiling tile, int64_t splits, correlation_shape *shape);

/* Likewise, into the splits that give each compute unit about `load` work-groups, if each then has `fewest_pixels`, and
 * into at least `fewest_splits`. */
bool snni_spread_correlation(const opencl_device *device, const correlation *job, tiling tile, int load,
                             int64_t fewest_splits, int fewest_pixels, correlation_shape *shape);

static inline int64_t correlation_items(const correlation_shape *shape) {
    return (int64_t)shape->planes.splits * shape->layer.groups * shape->row_tiles * shape->column_tiles;
}

/* A candidate that takes so long for its product, with the time and the memory of its planes. */
candidate snni_correlation_candidate(const opencl_device *device, const correlation *job,
                                     const correlation_shape *shape, double time);

/* Adds a product's stage, which has its file, its shape and its own options, and the stage that finishes it. */
snn_status snni_add_correlation(table_plan *p, stage_spec *spec, const correlation *job,
                                const correlation_shape *shape);

/* Adds that last stage. */
snn_status snni_add_gradient_finish(table_plan *p, partial_planes planes, uint64_t offset, int winograd_tile);

#endif
