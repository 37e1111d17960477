/* A convolution on the multiply array:  load_layer -> multiply -> finish -> store.
 *
 * In each cycle the array takes one word of a pixel's channels, and one block of a tap's weights, to one word of sums.
 * A patch serves all the tile's features, and a block all its pixels. */
#ifndef SNN_HLS_PRODUCT_H
#define SNN_HLS_PRODUCT_H

#include "array.h"
#include "finish.h"

static inline void multiply(const job *j, int step, const word patch[PATCH_WORDS], const word blocks[FILTER_WORDS],
                            word sums[TILE_WORDS]) {
    HLS(inline off)
    static place p;
    DEEP_BUFFER(running, TILE_WORDS)
    advance(j, step, &p);
    scan s = {0};
    for (int cycle = 0; cycle < scan_cycles(&p); cycle++) {
        HLS(pipeline II = 1)
        HLS(dependence variable = running type = inter direction = RAW distance = SUM_DISTANCE dependent = true)
        if (s.slot < tile_words(&p)) {
            const word term = multiply_block(patch[scan_pixel(&s, j) * p.channel_words + s.channel_word], blocks,
                                             s.term * p.feature_words + s.feature_word);
            sums[s.slot] = running[s.slot] = s.term == 0 ? term : plus(running[s.slot], term);
        }
        scan_on(&s, &p);
    }
}

static inline void run_product(const job *j, int steps, const word *input, const word *filter, const word *bias,
                               const word *residual, word *output_words, float *output_floats) {
    HLS(inline off)
    for (int step = 0; step < steps; step++) {
        HLS(dataflow)
        HLS(stable variable = j)
        HLS(stable variable = bias)
        HLS(stable variable = residual)
        DEEP_BUFFER(patch, PATCH_WORDS)
        BUFFER(blocks, FILTER_WORDS)
        DEEP_BUFFER(sums, TILE_WORDS)
        DEEP_BUFFER(result, TILE_WORDS)
        HLS(array_partition variable = blocks type = cyclic factor = LANES)
        load_layer(j, step, input, filter, patch, blocks);
        multiply(j, step, patch, blocks, sums);
        finish(j, step, sums, bias, residual, result);
        store(j, step, result, output_words, output_floats);
    }
}

#endif
