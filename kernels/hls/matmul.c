/* Matrix products: a convolution's hardware with the window fixed at one tap, which removes its counters. The rows of
 * a matrix are the columns of an image, and each product of a batch is a group. */
#include "product.h"

SIGNATURE(matmul) {
    TAKE_ARGUMENTS(matmul);
    j.columns.inputs = columns_outputs;
    run_product(&j, steps, input_words, filter_words, bias_words, residual_words, output_words, output_floats);
}
