/* The input of a depthwise convolution, as its output channels see it.
 *
 * MULTIPLIED  1 if each input channel has several outputs. */
#ifndef DEPTHWISE_H
#define DEPTHWISE_H

#include "common/vector.h"

/* What output channels `c` on read at one place, which may be padding. */
INLINE vec read_input(const layer_shape *l, elements image, int y, int x, int c) {
    const bool on_image = inside(y, l->rows.input_size) & inside(x, l->columns.input_size);
    const elements pixel = shifted(image, pixel_at(l->input, 0, y, x));
    if (WHOLE && !MULTIPLIED)
        return load_whole_if(pixel, c, on_image);
    if (!on_image)
        return 0;
    if (!MULTIPLIED)
        return load_channels(pixel, 1, c, l->groups);
    lanes gathered = {0};
    int channel = c / l->out_channels, output = c % l->out_channels;
    EACH_LANE (i, min(l->groups * l->out_channels - c, WIDTH)) {
        gathered.lane[i] = load_real(pixel, channel);
        channel += ++output == l->out_channels;
        output = output == l->out_channels ? 0 : output;
    }
    return gathered.all;
}

#endif
