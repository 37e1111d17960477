/* The implicit matrix product, on which the tiled, matmul and Winograd algorithms all run. Each style has its own. */
#ifndef SNN_BACKENDS_OPENCL_PRODUCT_H
#define SNN_BACKENDS_OPENCL_PRODUCT_H

#include "backends/opencl/conv/pack.h"

typedef struct product {
    const problem *problem;
    layer_shape layer;              /* its channels are contiguous */
    bool pointwise;                 /* a 1x1 window with no padding */
    bool whole_input, whole_output; /* whether each group's channels are whole vectors, and aligned if need be */
    snn_activation_kind activation;
    int winograd_tile;       /* 0, or the transform that packing applies */
    place input, output;     /* an output in the workspace has no bias or residual */
    uint64_t scratch_offset; /* where the product's own scratch memory may start */
} product;

typedef struct product_family {
    /* As in an algorithm. A candidate's scratch size counts from the start of the workspace. */
    size_t (*candidates)(const opencl_device *device, const product *job, candidate list[MAX_CANDIDATES]);
    /* Adds the stages that pack and multiply for the plan's choice. */
    snn_status (*build)(table_plan *p, const product *job);
} product_family;

extern const product_family snni_cpu_product, snni_gpu_product;

static inline const product_family *product_family_of(const opencl_device *device) {
    return device->cpu_style ? &snni_cpu_product : &snni_gpu_product;
}

/* The product that leads straight from a problem's input to its output, with any window. */
product snni_direct_product(const opencl_device *device, const problem *p);

/* The layout of the filter in panels, with K padded to a multiple. */
packing snni_product_packing(const product *job, int panel_width, int k_multiple);

/* Appends the buffers of the epilogue. */
void snni_product_epilogue(stage_spec *spec, const product *job);

/* What both kernels take: fills the fields of the shape that they share, and gives the stage its common options and
 * its buffers. */
product_shape snni_product_stage(stage_spec *spec, const opencl_device *device, const product *job,
                                 const packing *layout, int64_t pixel_tiles);

#endif
