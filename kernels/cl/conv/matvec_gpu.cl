/* The product of one row and a matrix that is read where it lies, for GPUs. WIDTH is 1.
 *
 * SPAN         The outputs of a work-group. Its work-items share out the terms of each.
 * ALONG_K      1 if the matrix's columns are contiguous. Neighbouring work-items then share an output; else they take
 *              neighbouring outputs. Either way they read neighbouring elements. */
#include "conv/epilogue.h"

#define SHARES (MATVEC_ITEMS / SPAN)

/* The loads that a work-item has in flight together. */
#define BATCH 16

kernel __attribute__((reqd_work_group_size(MATVEC_ITEMS, 1, 1))) void
matvec_gpu(const matvec_shape s, OFFSETS, BUFFER(input), BUFFER(filter), EPILOGUE_BUFFERS) {
    RETURN_IF_TRIAL(input);
    local real shares[SHARES][SPAN + 1];
    const layer_shape *l = &s.layer;
    const uint item = get_local_id(0), id = get_group_id(0);
    const int lane = ALONG_K ? item / SHARES : item % SPAN, share = ALONG_K ? item % SHARES : item / SPAN;
    const int group = id / s.parts, f = id % s.parts * SPAN + lane;
    const elements row = shifted(ELEMENTS(input), group * l->input.group);
    const elements column =
        shifted(ELEMENTS(filter), group * s.filter.group + min(f, l->out_channels - 1) * s.filter.f);

    long_sum sum = {0};
    int k = share;
    for (; k + (BATCH - 1) * SHARES < l->channels; k += BATCH * SHARES) {
        real weights[BATCH], part = 0;
        UNROLLED (int i = 0; i < BATCH; i++)
            weights[i] = load_real(column, (k + i * SHARES) * s.filter.c);
        UNROLLED (int i = 0; i < BATCH; i++)
            part += load_real(row, k + i * SHARES) * weights[i];
        add_term(&sum, part);
    }
    for (; k < l->channels; k += SHARES)
        add_term(&sum, load_real(row, k) * load_real(column, k * s.filter.c));
    real total = sum_of(&sum);
    shares[share][lane] = total;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (share == 0 && f < l->out_channels) {
        for (int i = 1; i < SHARES; i++)
            total += shares[i][lane];
        const epilogue to = epilogue_of_group(l, EPILOGUE, group);
        finish_pixel(l, to, 0, 0, 0, f, f + 1, total, bias_of(l, to, f, f + 1));
    }
}
