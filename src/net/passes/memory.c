/* The memory plan. A step writes over an operand that nothing needs afterwards, where its operator allows that. The
 * other blocks are placed from the largest down, each at the lowest address that is free for all its life. */
#include <stdlib.h>

#include "net/passes/passes.h"

/* Whole cache lines, on any device. */
enum { BLOCK_ALIGNMENT = 256 };

/* An empty block takes a byte, so that it too lies in an arena. */
static int64_t room_for(const block *b) {
    return max64(bytes_of(b), 1);
}

static block *owner_of(block *b) {
    return b->overwrites ? b->overwrites : b;
}

static bool can_overwrite(const step *s, size_t index, slot operand) {
    const view *in = &s->slots[operand], *out = &s->slots[OUTPUT];
    if (!is_present(in) || in->block->kind != BLOCK_INNER || in->block->last != index ||
        in->block->type != out->block->type || !snni_is_whole(in) || !snni_is_whole(out) || !snni_same_strides(in, out))
        return false;
    for (slot i = 0; i < OUTPUT; i++)
        if (s->slots[i].block == in->block && !(snni_may_overwrite(s, i) && snni_same_view(&s->slots[i], in)))
            return false;
    return true;
}

/* Lists the blocks that need memory of their own. */
static size_t list_owners(graph *g, block **owners) {
    size_t count = 0;
    for (size_t n = 0; n < g->step_count; n++) {
        const step *s = &g->steps[n];
        for (slot written = OUTPUT; written < SLOT_COUNT; written++) {
            block *b = s->slots[written].block;
            if (!b || b->kind != BLOCK_INNER || b->first != n)
                continue;
            for (slot i = 0; written == OUTPUT && !b->overwrites && i < OUTPUT; i++)
                if (can_overwrite(s, n, i))
                    b->overwrites = owner_of(s->slots[i].block);
            if (b->overwrites)
                b->overwrites->last = b->last;
            else
                owners[count++] = b;
        }
    }
    return count;
}

static int by_falling_size(const void *left, const void *right) {
    const block *a = *(block *const *)left, *b = *(block *const *)right;
    if (room_for(a) != room_for(b))
        return room_for(a) > room_for(b) ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Places `blocks[count]` among those before it, which stay sorted by address. No block crosses a multiple of `arena`.
 */
static int64_t place(block **blocks, size_t count, int64_t arena) {
    block *b = blocks[count];
    const int64_t size = room_for(b);
    for (size_t i = 0; i < count && blocks[i]->start < b->start + size; i++) {
        const block *other = blocks[i];
        if (other->last < b->first || other->first > b->last)
            continue;
        b->start = max64(b->start, round_up(other->start + room_for(other), BLOCK_ALIGNMENT));
        if (b->start % arena + size > arena)
            b->start = round_up(b->start, arena);
    }
    size_t at = count;
    for (; at > 0 && blocks[at - 1]->start > b->start; at--)
        blocks[at] = blocks[at - 1];
    blocks[at] = b;
    return b->start + size;
}

snn_status snni_plan_memory(graph *g, int64_t **arenas, size_t *arena_count) {
    snni_survey(g);
    block **owners = snni_scratch(g, g->step_count, (SLOT_COUNT - OUTPUT) * sizeof(block *));
    if (!owners)
        return NO_HOST_MEMORY();
    const size_t count = list_owners(g, owners);
    qsort(owners, count, sizeof(block *), by_falling_size);

    const uint64_t most = UINT64_C(1) << 56, largest = g->device.max_buffer_size;
    const int64_t arena = max64((int64_t)(largest < most ? largest : most) / BLOCK_ALIGNMENT, 1) * BLOCK_ALIGNMENT;
    int64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        const step *writer = &g->steps[owners[i]->first];
        const int64_t size = room_for(owners[i]);
        if (size <= arena)
            end = max64(end, place(owners, i, arena));
        if (size > arena || (uint64_t)end > most)
            return snni_in_node(writer->name, writer->kinds,
                                FAIL(SNN_ERROR_OUT_OF_MEMORY,
                                     "its result has %" PRId64 " bytes, and the largest buffer on %s has %" PRIu64,
                                     size, g->device.name, largest));
    }

    *arena_count = (size_t)ceil_div(end, arena);
    *arenas = calloc(*arena_count + 1, sizeof **arenas);
    if (!*arenas)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < count; i++) {
        block *b = owners[i];
        b->buffer = (size_t)(b->start / arena);
        b->start %= arena;
        (*arenas)[b->buffer] = max64((*arenas)[b->buffer], b->start + room_for(b));
    }
    return SNN_OK;
}
