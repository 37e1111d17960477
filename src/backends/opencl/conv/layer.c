#include "backends/opencl/conv/layer.h"

filter_steps snni_filter_steps(const view *filter) {
    const int64_t *strides = filter->strides;
    if (filter->rank == 3)
        return (filter_steps){
            .group = (int)strides[MATRIX_BATCH], .c = (int)strides[MATRIX_ROW], .f = (int)strides[MATRIX_COLUMN]};
    return (filter_steps){(int)strides[FILTER_G], (int)strides[FILTER_H], (int)strides[FILTER_W],
                          (int)strides[FILTER_C], (int)strides[FILTER_F]};
}

void snni_stage_epilogue(stage_spec *spec, const problem *p) {
    snni_stage_buffer(spec, "bias", snni_place(p, SLOT_BIAS));
    snni_stage_buffer(spec, "residual", snni_place(p, SLOT_RESIDUAL));
    snni_stage_buffer(spec, "output", snni_place(p, SLOT_OUTPUT));
}

bool snni_whole_groups(const opencl_device *device, const problem *p, unsigned slots, int channels) {
    const int width = snni_vector_width(device, p);
    return channels % width == 0 && snni_whole_vectors(device, p, slots, width);
}
