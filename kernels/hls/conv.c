/* Convolution with any window, stride, dilation and groups. */
#include "product.h"

SIGNATURE(conv) {
    TAKE_ARGUMENTS(conv);
    run_product(&j, steps, input_words, filter_words, bias_words, residual_words, output_words, output_floats);
}
