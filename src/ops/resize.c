/* Resizing and ROI align. */
#include <snn/resize.h>

#include <math.h>

#include "ops/lower.h"
#include "ops/steps.h"

static snn_status lower_axis(const snn_resize_params *params, int axis, int64_t inputs, resize_axis *result,
                             int64_t *outputs) {
    const double scale = params->scale[axis], scaled = floor((double)inputs * scale);
    if (!(scale >= 0 && scaled <= 0x1p58))
        return INVALID("scale[%d] is %g, but must not be negative, nor give more than 2^58 pixels", axis, scale);
    if (params->size[axis] < 0 || (params->size[axis] == 0 && scale == 0))
        return INVALID("size[%d] is %" PRId64 ", but must be positive, or 0 with a scale", axis, params->size[axis]);
    *outputs = params->size[axis] ? params->size[axis] : (int64_t)scaled;
    if (inputs == 0 && *outputs > 0)
        return INVALID("the input has no pixels to sample");

    /* Whole numbers are kept as they are, so that a position that is exactly a tie comes out as one. */
    const snn_resize_mapping mapping = params->mapping;
    const double shift = mapping == SNN_MAPPING_ASYMMETRIC ? 0 : 0.5;
    if (*outputs == 1 && (mapping == SNN_MAPPING_ALIGN_CORNERS || mapping == SNN_MAPPING_PYTORCH_HALF_PIXEL))
        *result = (resize_axis){0, 1, 0, 0};
    else if (mapping == SNN_MAPPING_ALIGN_CORNERS)
        *result = (resize_axis){(double)inputs - 1, (double)*outputs - 1, 0, 0};
    else
        *result = (resize_axis){scale > 0 ? 1 : (double)inputs, scale > 0 ? scale : (double)*outputs, shift,
                                mapping == SNN_MAPPING_TF_HALF_PIXEL ? 0 : shift};
    if (mapping == SNN_MAPPING_HALF_PIXEL_SYMMETRIC && scale > 0)
        *result = (resize_axis){1, scale, shift - (double)*outputs / 2, shift - (double)inputs / 2};
    return SNN_OK;
}

static snn_status add_image_output(lowered_op *op, const snn_tensor *given, snn_layout layout, const int64_t sizes[4],
                                   draft *d) {
    region output;
    TRY(snni_add_output(op, given, snni_image_tensor(d->slots[SLOT_INPUT].view.type, layout, sizes), &output));
    d->slots[SLOT_OUTPUT] = to_nhwc(output, layout);
    return snni_add_main_step(op, *d);
}

static snn_status lower_resize(const void *theirs, lowered_op *op) {
    snn_resize_params params;
    READ_PARAMS(op, params, theirs);
    TRY(CHECK_RESERVED("params", &params, reserved));
    TRY(CHECK_LAYOUT(params));
    TRY(CHECK_ENUM(params, mode, SNN_RESIZE_CEIL, "a mode of resizing"));
    TRY(CHECK_ENUM(params, mapping, SNN_MAPPING_TF_HALF_PIXEL, "a mapping"));
    region input;
    TRY(snni_add_input(op, SNN_ARG_INPUT, &params.input, 0, 4, 4, &input));
    draft d = snni_draft(PROBLEM_RESIZE, to_nhwc(input, params.layout), (region){0});
    d.problem.resize.mode = params.mode;
    view shape = d.slots[SLOT_INPUT].view;
    for (int axis = 0; axis < 2; axis++)
        TRY(lower_axis(&params, axis, shape.sizes[AXIS_H + axis], &d.problem.resize.axes[axis],
                       &shape.sizes[AXIS_H + axis]));
    return add_image_output(op, &params.output, params.layout, shape.sizes, &d);
}

static snn_status check_roi_fields(const snn_roi_align_params *params) {
    TRY(CHECK_LAYOUT(*params));
    TRY(CHECK_ENUM(*params, kind, SNN_ROI_MAX_TERM, "a kind of ROI pooling"));
    TRY(snni_check_boolean(params->half_pixel, "half_pixel"));
    if (params->samples > ROI_MOST_SAMPLES)
        return INVALID("samples is %" PRIu32 ", more than %d", params->samples, ROI_MOST_SAMPLES);
    for (int axis = 0; axis < 2; axis++)
        if (params->size[axis] < 1)
            return INVALID("size[%d] is %" PRId64 ", but must be at least 1", axis, params->size[axis]);
    return snni_check_finite(params->box_scale, "box_scale");
}

static snn_status lower_roi_align(const void *theirs, lowered_op *op) {
    snn_roi_align_params params;
    READ_PARAMS(op, params, theirs);
    TRY(check_roi_fields(&params));
    region input;
    TRY(snni_add_input(op, SNN_ARG_INPUT, &params.input, 0, 4, 4, &input));
    draft d = snni_draft(PROBLEM_ROI_ALIGN, to_nhwc(input, params.layout), (region){0});
    const int64_t count = params.boxes.sizes[0];
    const snn_tensor boxes = snn_tensor_2d(SNN_F32, count, 4), indices = snn_tensor_1d(SNN_I32, count);
    TRY(snni_add_operand(op, SNN_ARG_BOXES, &params.boxes, 0, &boxes, &d.slots[SLOT_OTHER]));
    TRY(snni_add_operand(op, SNN_ARG_INDICES, &params.indices, INDEX_TYPE, &indices, &d.slots[SLOT_INDICES]));
    d.problem.roi.kind = params.kind;
    d.problem.roi.half_pixel = params.half_pixel;
    d.problem.roi.samples = (int)params.samples;
    d.problem.roi.box_scale = params.box_scale;
    const int64_t sizes[4] = {count, params.size[0], params.size[1], d.slots[SLOT_INPUT].view.sizes[AXIS_C]};
    return add_image_output(op, &params.output, params.layout, sizes, &d);
}

DEFINE_OPERATOR(resize, snn_resize_params, lower_resize)
DEFINE_OPERATOR(roi_align, snn_roi_align_params, lower_roi_align)
