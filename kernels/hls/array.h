/* The multiply array, and the loading of its operands. */
#ifndef SNN_HLS_ARRAY_H
#define SNN_HLS_ARRAY_H

#include "window.h"

/* A block is LANES words of features, one for each channel of a word. A buffer of blocks is partitioned cyclically
 * into LANES banks, so that a whole block is read in one cycle. */
enum { FILTER_WORDS = FILTER_BLOCKS * LANES };

/* LANES x LANES multipliers, and a tree of adders for each feature. HLS keeps the order of floating-point sums, so the
 * tree is spelt out. */
static inline word multiply_block(word channels, const word blocks[FILTER_WORDS], int block) {
    HLS(inline)
    BUFFER(tree, 2 * LANES)
    HLS(array_partition variable = tree type = complete)
    for (int lane = 0; lane < LANES; lane++) {
        HLS(unroll)
        tree[LANES + lane] = times(blocks[block * LANES + lane], splat(channels.lanes[lane]));
    }
    for (int node = LANES - 1; node > 0; node--) {
        HLS(unroll)
        tree[node] = plus(tree[2 * node], tree[2 * node + 1]);
    }
    return tree[1];
}

/* Reads the step's patch, and its weights as blocks [taps, channel words, feature words]. The channels that a last word
 * lacks have zeros in both. Gives whether a pixel or a weight is extreme. */
static inline bool read_layer(const job *j, const place *p, const word *input, const word *filter,
                              word patch[PATCH_WORDS], word blocks[FILTER_WORDS]) {
    HLS(inline)
    bool extreme = read_patch(input, j, p, p->channel, p->channels, 0, 0, patch);
    const int padded = p->channel_words * LANES;
    for (int tap = 0, row = 0, column = 0; tap < p->tap_rows * p->tap_columns; tap++) {
        const int at = tap * padded * p->feature_words;
        const runs r = {tap_address(j, p, row, column), p->channels, j->filter.channel, p->features, j->filter.feature};
        if (p->channels > 0)
            extreme |= read_runs(filter, r, blocks, at, LANES);
        for (int channel = p->channels, index = 0; channel < padded; channel += wraps(&index, 1, p->feature_words)) {
            HLS(pipeline II = 1)
            blocks[at + banked(channel, index, p->feature_words, LANES)] = splat(0);
        }
        row += wraps(&column, 1, p->tap_columns);
    }
    return extreme;
}

/* The same as a process, for a kernel that treats all values alike. */
static inline void load_layer(const job *j, int step, const word *input, const word *filter, word patch[PATCH_WORDS],
                              word blocks[FILTER_WORDS]) {
    HLS(inline off)
    static place p;
    advance(j, step, &p);
    read_layer(j, &p, input, filter, patch, blocks);
}

#endif
