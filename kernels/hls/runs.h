/* Moving runs of floats between the card's memory and the chip.
 *
 * A contiguous run moves as one burst of aligned words, through a funnel shifter, so it may start at any float. Runs
 * that adjoin in whole words make one burst together. Short or strided runs move one float in each cycle. */
#ifndef SNN_HLS_RUNS_H
#define SNN_HLS_RUNS_H

#include "kernel.h"

/* Float i of run r lies at start + r * run_step + i * step. On the chip each run starts a word. */
typedef struct runs {
    int start, count, run_step, length, step;
} runs;

static inline bool is_joined(runs r) {
    return r.run_step == r.length && r.length % LANES == 0;
}

static inline word rotated(word w, int by) {
    HLS(inline)
    word result = {{0}};
    for (int lane = 0; lane < LANES; lane++) {
        HLS(unroll)
        result.lanes[lane] = w.lanes[(lane + by) % LANES];
    }
    return result;
}

/* The word that starts `shift` lanes into `low`, with zeros from lane `kept` on. It takes a row of two-way
 * multiplexers for each bit of `shift`. */
static inline word funnel(word low, word high, int shift, int kept) {
    HLS(inline)
    word result = {{0}};
    for (int lane = 0; lane < LANES; lane++) {
        HLS(unroll)
        result.lanes[lane] = lane < shift ? high.lanes[lane] : low.lanes[lane];
    }
    for (int bit = 0; bit < 5; bit++) {
        HLS(unroll)
        if (shift & (LANES - 1) & 1 << bit)
            result = rotated(result, 1 << bit);
    }
    for (int lane = 0; lane < LANES; lane++) {
        HLS(unroll)
        result.lanes[lane] = lane < kept ? result.lanes[lane] : 0;
    }
    return result;
}

/* Where a run's word goes. The runs take turns among `banks`, a constant. */
static inline int banked(int run, int index, int pitch, int banks) {
    return (run / banks * pitch + index) * banks + run % banks;
}

static inline bool read_bursts(const word *memory, runs r, word *to, int at, int banks) {
    HLS(inline)
    const int pitch = words_of(r.length), length = is_joined(r) ? r.count * r.length : r.length;
    bool extreme = 0;
    for (int burst = 0; burst < (is_joined(r) ? 1 : r.count); burst++) {
        const int start = r.start + burst * r.run_step, first = start / LANES, shift = start % LANES;
        const int beats = words_of(shift + length);
        word previous = {{0}};
        int run = burst, index = 0;
        for (int beat = 0; beat < beats; beat++) {
            HLS(pipeline II = 1)
            const word current = memory[first + beat];
            if (beat > 0) {
                const word aligned = funnel(previous, current, shift, r.length - index * LANES);
                to[at + banked(run, index, pitch, banks)] = aligned;
                extreme |= has_extreme(aligned);
                run += wraps(&index, 1, pitch);
            }
            previous = current;
        }
        if (beats == words_of(length)) {
            const word aligned = funnel(previous, previous, shift, r.length - index * LANES);
            to[at + banked(run, index, pitch, banks)] = aligned;
            extreme |= has_extreme(aligned);
        }
    }
    return extreme;
}

/* A run that repeats one float still fills a word in each cycle. */
static inline bool read_floats(const word *memory, runs r, word *to, int at, int banks) {
    HLS(inline)
    const int pitch = words_of(r.length), each = r.step == 0 ? LANES : 1;
    const int reads = r.count * (r.step == 0 ? pitch : r.length);
    word gathered = {{0}};
    bool extreme = 0;
    for (int n = 0, run = 0, i = 0; n < reads; n++) {
        HLS(pipeline II = 1)
        const int address = r.start + run * r.run_step + i * r.step, first = i % LANES;
        const float value = lane_of(memory[address / LANES], address % LANES);
        for (int lane = 0; lane < LANES; lane++) {
            HLS(unroll)
            gathered.lanes[lane] = lane < first                               ? gathered.lanes[lane]
                                   : lane - first < least(each, r.length - i) ? value
                                                                              : 0;
        }
        to[at + banked(run, i / LANES, pitch, banks)] = gathered;
        extreme |= is_extreme(value);
        run += wraps(&i, each, r.length);
    }
    return extreme;
}

/* Needs at least one run, of at least one float. Lanes past the end of a run become 0. Gives whether one of the runs'
 * floats is extreme, which costs no logic where the caller does not ask. */
static inline bool read_runs(const word *memory, runs r, word *to, int at, int banks) {
    HLS(inline)
    if (r.step == 1 && r.length >= LANES)
        return read_bursts(memory, r, to, at, banks);
    return read_floats(memory, r, to, at, banks);
}

/* Writes `count` floats of each run, from its float `first` on. */
static inline void write_floats(float *floats, runs r, int first, int count, const word *from, int at) {
    HLS(inline)
    const int pitch = words_of(r.length);
    for (int n = 0, run = 0, i = 0; n < r.count * count; n++) {
        HLS(pipeline II = 1)
        const word held = from[at + run * pitch + (first + i) / LANES];
        floats[r.start + run * r.run_step + (first + i) * r.step] = lane_of(held, (first + i) % LANES);
        run += wraps(&i, 1, count);
    }
}

/* The floats before and after a run's whole words go one by one, so their neighbours are never written. */
static inline void write_burst(word *words, float *floats, int start, int length, const word *from, int at) {
    HLS(inline)
    const int head = -start & (LANES - 1), beats = (length - head) / LANES, first = (start + head) / LANES;
    const int last = words_of(length) - 1, done = head + beats * LANES;
    const runs one = {start, 1, 0, length, 1};
    write_floats(floats, one, 0, head, from, at);
    word previous = from[at];
    for (int beat = 0; beat < beats; beat++) {
        HLS(pipeline II = 1)
        const word current = from[at + least(beat + 1, last)];
        words[first + beat] = funnel(previous, current, head, LANES);
        previous = current;
    }
    write_floats(floats, one, done, length - done, from, at);
}

static inline void write_runs(word *words, float *floats, runs r, const word *from, int at) {
    HLS(inline)
    if (r.step != 1 || r.length < LANES) {
        write_floats(floats, r, 0, r.length, from, at);
        return;
    }
    const int length = is_joined(r) ? r.count * r.length : r.length;
    for (int burst = 0; burst < (is_joined(r) ? 1 : r.count); burst++)
        write_burst(words, floats, r.start + burst * r.run_step, length, from, at + burst * words_of(length));
}

static inline int address_of(const job_image *t, const place *p, int row, int column, int channel) {
    return t->offset + p->batch * t->batch + p->group * t->group + row * t->row + column * t->column +
           channel * t->channel;
}

/* One row of the step's tile, in a tensor of the output's sizes. */
static inline runs tile_row(const job_image *t, const place *p, int row) {
    const runs r = {address_of(t, p, p->row + row, p->column, p->feature), p->columns, t->column, p->features,
                    t->channel};
    return r;
}

static inline void read_tile(const word *memory, const job_image *t, const place *p, word tile[TILE_WORDS]) {
    HLS(inline)
    for (int row = 0; row < p->rows; row++)
        read_runs(memory, tile_row(t, p, row), tile, row * p->columns * p->feature_words, 1);
}

/* The last process of every kernel. */
static inline void store(const job *j, int step, const word result[TILE_WORDS], word *words, float *floats) {
    HLS(inline off)
    static place p;
    advance(j, step, &p);
    for (int row = 0; row < (p.last ? p.rows : 0); row++)
        write_runs(words, floats, tile_row(&j->output, &p, row), result, row * p.columns * p.feature_words);
}

#endif
