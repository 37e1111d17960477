/* The part of a row that a work-item holds at a time: in registers on a GPU, in the nearest cache on a processor.
 *
 * HELD  The vectors in a block. */
#ifndef REDUCE_BLOCK_H
#define REDUCE_BLOCK_H

#include "reduce/lines.h"

typedef struct block {
    const lines_shape *lines;
    elements input, output;
    places row;
    int lines_left;    /* from the bundle's first to the end of the inner axis */
    int first, stride; /* vector i starts at the term first + i * stride */
    int count;         /* the vectors that exist, at least 1 */
    stat pivot;        /* of a normalisation: what is taken from each term as it is read */
} block;

/* A GPU runs over every register. Those past the count repeat the first vector, so that no branch parts the loads. */
#if CPU_STYLE
#define EACH_HELD(i, b) _Pragma("unroll 1") for (int i = 0; i < (b)->count; i++)
#else
#define EACH_HELD(i, b) UNROLLED (int i = 0; i < HELD; i++)
#endif

INLINE int term_of(const block *b, int i) {
    return b->first + (CPU_STYLE || i < b->count ? i : 0) * b->stride;
}

INLINE int terms_in(const block *b) {
    return WHOLE || !ALONG ? b->count * TERM_WIDTH : min(b->count * WIDTH, b->lines->terms.size - b->first);
}

/* Puts `filler` wherever the vectors have no terms. */
INLINE void pad(const block *b, vec *vectors, stat filler) {
#if !CPU_STYLE
    EACH_HELD (i, b)
        vectors[i] = i < b->count ? vectors[i] : (vec)filler;
#elif ALONG && !WHOLE
    const int last = b->count - 1, left = b->lines->terms.size - term_of(b, last);
    vectors[last] = lane_numbers() < (real)left ? vectors[last] : (vec)filler;
#endif
}

/* Keeps a processor's memory busy while it computes on vector i: with the input of the block that is likely to be the
 * next, and the output of this one. */
INLINE void look_ahead(const block *b, int i) {
#if CPU_STYLE
    const places at = moved(b->row, &b->lines->terms, term_of(b, i));
    const int ahead = ALONG && b->first > 0 ? -HELD * WIDTH : b->lines->inner.steps[OF_INPUT] * LINE_WIDTH;
    PREFETCH(shifted(shifted(b->input, at.in[OF_INPUT]), ahead).at);
    PREFETCH(shifted(b->output, at.in[OF_OUTPUT]).at);
#endif
}

/* Where a block's vectors lie in one tensor. */
typedef struct strip {
    elements row;
    int term_step, lane_step;
    int whole; /* how many of the first vectors are complete and contiguous */
} strip;

INLINE strip strip_of(const block *b, elements tensor, int which) {
    const int term_step = b->lines->terms.steps[which], lane_step = ALONG ? term_step : b->lines->inner.steps[which];
    const int complete = ALONG ? terms_in(b) / WIDTH : b->lines_left >= WIDTH ? b->count : 0;
    return (strip){shifted(tensor, b->row.in[which]), TERM_WIDTH > 1 && WHOLE ? 1 : term_step, lane_step,
                   lane_step == 1 ? complete : 0};
}

/* The whole vectors, and the others, which only the CPU style has. */
#if CPU_STYLE
#define EACH_WHOLE(i, s) _Pragma("unroll 1") for (int i = 0; i < (s).whole; i++)
#else
#define EACH_WHOLE(i, s) UNROLLED (int i = 0; i < HELD; i++)
#endif
#define EACH_BROKEN(i, s, b) _Pragma("unroll 1") for (int i = (s).whole; CPU_STYLE && i < (b)->count; i++)

INLINE int lanes_left(const block *b, int i) {
    return ALONG ? b->lines->terms.size - term_of(b, i) : b->lines_left;
}

typedef enum intake { REPLACE, MULTIPLY, ADD } intake;

INLINE vec taken(intake how, vec held, real factor, vec value) {
    return how == REPLACE ? value : how == MULTIPLY ? held * value : held + factor * value;
}

/* Takes a tensor's terms into the vectors. The factor scales what is added. */
INLINE void read_block(const block *b, elements tensor, int which, intake how, real factor, vec *vectors) {
    const strip s = strip_of(b, tensor, which);
    EACH_WHOLE (i, s)
        vectors[i] = taken(how, vectors[i], factor, load_whole(s.row, term_of(b, i) * s.term_step));
    EACH_BROKEN (i, s, b) {
        const elements at = shifted(s.row, term_of(b, i) * s.term_step);
        vectors[i] = taken(how, vectors[i], factor, load_channels(at, s.lane_step, 0, lanes_left(b, i)));
    }
}

INLINE void write_block(const block *b, const vec *vectors) {
    const strip s = strip_of(b, b->output, OF_OUTPUT);
    EACH_WHOLE (i, s)
        if (CPU_STYLE || i < b->count)
            store_whole(s.row, term_of(b, i) * s.term_step, vectors[i]);
    EACH_BROKEN (i, s, b)
        store_channels(shifted(s.row, term_of(b, i) * s.term_step), s.lane_step, 0, lanes_left(b, i), vectors[i]);
}

#endif
