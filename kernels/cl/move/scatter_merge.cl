/* Merges many sorted runs of keys at once. A work-item takes one key, and counts the smaller ones in each run.
 *
 * That is more work than merging pairs, but a few launches sort any number, and neighbours search along the same path,
 * which the cache serves. */
#include "move/indices.h"

/* The searches of several runs advance together, so that their loads overlap. */
#define SEARCHES 4

kernel void scatter_merge(const merge_shape s, OFFSETS, BUFFER(runs), BUFFER(merged)) {
    RETURN_IF_TRIAL(runs);
    const uint mine = get_global_id(0), keys = s.keys, length = 1U << s.run_bits;
    if (mine >= keys)
        return;
    const global ulong *all = MEMORY(ulong, runs);
    const ulong key = all[mine];
    const uint begin = mine >> s.merged_bits << s.merged_bits, end = min(begin + (1U << s.merged_bits), keys);
    uint place = begin;
    for (uint first = begin; first < end; first += SEARCHES * length) {
        uint at[SEARCHES];
        UNROLLED (int i = 0; i < SEARCHES; i++)
            at[i] = first + i * length;
        for (uint step = length / 2; step > 0; step /= 2) {
            UNROLLED (int i = 0; i < SEARCHES; i++)
                at[i] += (at[i] + step <= end) & (all[min(at[i] + step, end) - 1] < key) ? step : 0;
        }
        UNROLLED (int i = 0; i < SEARCHES; i++)
            place += at[i] - (first + i * length) + ((at[i] < end) & (all[min(at[i], end - 1)] < key));
    }
    MEMORY(ulong, merged)[place] = key;
}
