/** @file
 * Sampling images between their pixels: resizing and ROI align. Pairs are {height, width}.
 */
#ifndef SNN_RESIZE_H
#define SNN_RESIZE_H

#include <snn/op.h>

/** How a position x on the input gives a value. Positions are first clamped to the image. */
typedef enum snn_resize_mode {
    SNN_RESIZE_LINEAR = 0,       /**< Bilinear, with no antialiasing. A pixel of weight 0 is ignored. */
    SNN_RESIZE_NEAREST_DOWN = 1, /**< The nearest pixel, and on a tie the lower: ONNX's default. */
    SNN_RESIZE_NEAREST_UP = 2,   /**< The nearest pixel, and on a tie the higher. */
    SNN_RESIZE_FLOOR = 3,        /**< Pixel floor(x): with asymmetric positions, PyTorch's `nearest`. */
    SNN_RESIZE_CEIL = 4,         /**< Pixel ceil(x). */
    SNN_RESIZE_MODE_MAX_ENUM = 0x7fffffff
} snn_resize_mode;

/** Where output pixel i lies on the input. The names are those of ONNX. */
typedef enum snn_resize_mapping {
    SNN_MAPPING_HALF_PIXEL = 0,         /**< (i + 1/2) / scale - 1/2 */
    SNN_MAPPING_PYTORCH_HALF_PIXEL = 1, /**< Likewise, but 0 if there is one output. */
    SNN_MAPPING_ALIGN_CORNERS = 2,      /**< i (inputs - 1) / (outputs - 1), or 0 if there is one output. */
    SNN_MAPPING_ASYMMETRIC = 3,         /**< i / scale */
    /** As half-pixel, but the images' centres meet even where the scale gives no whole number of outputs. */
    SNN_MAPPING_HALF_PIXEL_SYMMETRIC = 4,
    SNN_MAPPING_TF_HALF_PIXEL = 5, /**< (i + 1/2) / scale */
    SNN_RESIZE_MAPPING_MAX_ENUM = 0x7fffffff
} snn_resize_mapping;

/** Resizes images. Runs with ::SNN_ARG_INPUT and ::SNN_ARG_OUTPUT. */
typedef struct snn_resize_params {
    uint64_t struct_size;       /**< Set by ::SNN_RESIZE_PARAMS_INIT. */
    snn_tensor input;           /**< Four axes, in the order of `layout`. */
    snn_tensor output;          /**< If absent: dense, of the input's type. */
    snn_layout layout;          /**< Of the input and the output. */
    snn_resize_mode mode;       /**< How to sample. */
    snn_resize_mapping mapping; /**< Where to sample. */
    uint32_t reserved;          /**< Zero. */
    int64_t size[2];            /**< The output's size; 0 for floor(the input's * scale). */
    double scale[2];            /**< 0 for the output's size over the input's. */
    snn_op_options options;     /**< How to plan. */
} snn_resize_params;

// clang-format off
/** The defaults of ::snn_resize_params: NHWC, linear, half-pixel. Set `size` or `scale`. */
#define SNN_RESIZE_PARAMS_INIT \
    {sizeof(snn_resize_params), SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_NHWC, SNN_RESIZE_LINEAR, \
     SNN_MAPPING_HALF_PIXEL, 0, {0, 0}, {0.0, 0.0}, SNN_OP_OPTIONS_INIT}
// clang-format on

/** Validates the parameters and gives the output's descriptor, with no device. */
SNN_API snn_status snn_resize_infer(const snn_resize_params *params, snn_tensor *output);

/** Plans a resizing. */
SNN_API snn_status snn_resize_create(snn_device *device, const snn_resize_params *params, snn_op **op);

/** What the samples of a bin are reduced to. */
typedef enum snn_roi_kind {
    SNN_ROI_AVERAGE = 0,  /**< Their mean. */
    SNN_ROI_MAX = 1,      /**< The largest. */
    SNN_ROI_MAX_TERM = 2, /**< The largest of the four weighted pixels in any of them: ONNX's `max`. */
    SNN_ROI_KIND_MAX_ENUM = 0x7fffffff
} snn_roi_kind;

/** Pools each box of an image to a fixed size, from a grid of bilinear samples in each bin, as Mask R-CNN does.
 *
 * A sample more than one pixel outside the image is 0. A box gives zeros if its image's index is not from 0 to
 * batch - 1, if a coordinate is not finite, or if it has no samples. Runs with ::SNN_ARG_INPUT, ::SNN_ARG_BOXES,
 * ::SNN_ARG_INDICES and ::SNN_ARG_OUTPUT.
 */
typedef struct snn_roi_align_params {
    uint64_t struct_size; /**< Set by ::SNN_ROI_ALIGN_PARAMS_INIT. */
    snn_tensor input;     /**< Four axes, in the order of `layout`. */
    snn_tensor boxes;     /**< [boxes, 4]: left, top, right, bottom. */
    snn_tensor indices;   /**< [boxes], of i32 or i64: the image that each box lies on. */
    snn_tensor output;    /**< One image for each box. If absent: dense, of the input's type. */
    snn_layout layout;    /**< Of the input and the output. */
    snn_roi_kind kind;    /**< How to pool. */
    /** 1 moves boxes up and left by half a pixel. 0 does not, and makes them at least one pixel wide and high. */
    uint32_t half_pixel;
    /** Along each side of a bin, at most 1024; 0 for the ceiling of that side, up to that limit. */
    uint32_t samples;
    int64_t size[2];        /**< Bins in a box. */
    double box_scale;       /**< Turns the boxes' coordinates into the input's pixels. */
    snn_op_options options; /**< How to plan. */
} snn_roi_align_params;

// clang-format off
/** The defaults of ::snn_roi_align_params: NHWC, one bin, average, half-pixel. */
#define SNN_ROI_ALIGN_PARAMS_INIT \
    {sizeof(snn_roi_align_params), SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_NHWC, \
     SNN_ROI_AVERAGE, 1, 0, {1, 1}, 1.0, SNN_OP_OPTIONS_INIT}
// clang-format on

/** Validates the parameters and gives the output's descriptor, with no device. */
SNN_API snn_status snn_roi_align_infer(const snn_roi_align_params *params, snn_tensor *output);

/** Plans an ROI align. */
SNN_API snn_status snn_roi_align_create(snn_device *device, const snn_roi_align_params *params, snn_op **op);

#endif
