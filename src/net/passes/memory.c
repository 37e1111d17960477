/* The memory plan. A step writes over an operand that nothing needs afterwards, where its operator allows that. The
 * other blocks are placed from the largest down, each at the lowest address that is free for all its life. */
#include <stdlib.h>

#include "net/passes/passes.h"

/* Whole cache lines, on any device. */
enum { BLOCK_ALIGNMENT = 256 };

enum { BATCH = 64 };
#define MOST_BYTES (INT64_C(1) << 56)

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

/* Addresses that are taken from one step to another. */
typedef struct extent {
    int64_t start, end;
    size_t first, last;
} extent;

/* Its extents are sorted by address. */
typedef struct extent_list {
    extent *at;
    size_t count;
} extent_list;

static void insert(extent_list *list, extent e) {
    size_t i = list->count++;
    for (; i > 0 && list->at[i - 1].start > e.start; i--)
        list->at[i] = list->at[i - 1];
    list->at[i] = e;
}

static void merge(extent_list *list, extent_list more) {
    size_t old = list->count, i = list->count += more.count;
    while (more.count)
        list->at[--i] =
            old && list->at[old - 1].start > more.at[more.count - 1].start ? list->at[--old] : more.at[--more.count];
}

/* Lists the extents that are in the way of any of the blocks, and joins neighbours that are in the way of them all. */
static void find_obstacles(const extent_list *taken, block *const *blocks, size_t count, extent_list *obstacles) {
    size_t first_birth = SIZE_MAX, last_birth = 0, first_death = SIZE_MAX, last_death = 0;
    for (block *const *b = blocks; b < blocks + count; b++) {
        first_birth = (*b)->first < first_birth ? (*b)->first : first_birth;
        last_birth = (*b)->first > last_birth ? (*b)->first : last_birth;
        first_death = (*b)->last < first_death ? (*b)->last : first_death;
        last_death = (*b)->last > last_death ? (*b)->last : last_death;
    }
    obstacles->count = 0;
    extent *solid = NULL;
    for (const extent *e = taken->at; e < taken->at + taken->count; e++) {
        const bool blocks_all = e->first <= first_death && e->last >= last_birth;
        if (blocks_all && solid && e->start <= round_up(solid->end, BLOCK_ALIGNMENT)) {
            solid->end = max64(solid->end, e->end);
        } else if (e->first <= last_death && e->last >= first_birth) {
            solid = blocks_all ? &obstacles->at[obstacles->count] : solid;
            obstacles->at[obstacles->count++] = *e;
        }
    }
}

/* No block crosses a multiple of `arena`. */
static extent place(block *b, const extent_list *obstacles, int64_t arena) {
    const int64_t size = room_for(b);
    for (const extent *e = obstacles->at; e < obstacles->at + obstacles->count && e->start < b->start + size; e++) {
        if (e->last < b->first || e->first > b->last || e->end <= b->start)
            continue;
        b->start = round_up(e->end, BLOCK_ALIGNMENT);
        if (b->start % arena + size > arena)
            b->start = round_up(b->start, arena);
    }
    return (extent){b->start, b->start + size, b->first, b->last};
}

/* It goes in batches, so that a large graph's blocks are not each compared with all the others. */
static snn_status place_all(graph *g, block **blocks, size_t count, int64_t arena, int64_t *end) {
    extent recent[BATCH], *room = snni_scratch(g, count, 2 * sizeof *room);
    if (!room)
        return NO_HOST_MEMORY();
    extent_list taken = {room, 0}, obstacles = {room + count, 0}, batch = {recent, 0};
    for (size_t i = 0; i < count; i++) {
        if (i % BATCH == 0) {
            merge(&taken, batch);
            batch.count = 0;
            find_obstacles(&taken, blocks + i, count - i < BATCH ? count - i : BATCH, &obstacles);
        }
        const extent e =
            room_for(blocks[i]) <= arena ? place(blocks[i], &obstacles, arena) : (extent){.end = INT64_MAX};
        const step *writer = &g->steps[blocks[i]->first];
        if (e.end > MOST_BYTES)
            return snni_in_node(writer->name, writer->kinds,
                                FAIL(SNN_ERROR_OUT_OF_MEMORY,
                                     "its result has %" PRId64 " bytes, and the largest buffer on %s has %" PRIu64,
                                     room_for(blocks[i]), g->device.name, g->device.max_buffer_size));
        insert(&obstacles, e);
        insert(&batch, e);
        *end = max64(*end, e.end);
    }
    return SNN_OK;
}

snn_status snni_plan_memory(graph *g, int64_t **arenas, size_t *arena_count) {
    snni_survey(g);
    block **owners = snni_scratch(g, g->step_count, (SLOT_COUNT - OUTPUT) * sizeof(block *));
    if (!owners)
        return NO_HOST_MEMORY();
    const size_t count = list_owners(g, owners);
    qsort(owners, count, sizeof(block *), by_falling_size);

    const int64_t largest = g->device.max_buffer_size < MOST_BYTES ? (int64_t)g->device.max_buffer_size : MOST_BYTES;
    const int64_t arena = max64(largest / BLOCK_ALIGNMENT, 1) * BLOCK_ALIGNMENT;
    int64_t end = 0;
    TRY(place_all(g, owners, count, arena, &end));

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
