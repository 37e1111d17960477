/* Which steps use which blocks. */
#include <stdio.h>
#include <string.h>

#include "net/passes/passes.h"

static bool is_needed(const step *s) {
    for (slot i = OUTPUT; !s->dead && i < SLOT_COUNT; i++)
        if (is_present(&s->slots[i]) && (s->slots[i].block->kind != BLOCK_INNER || s->slots[i].block->readers))
            return true;
    return false;
}

void snni_survey(graph *g) {
    for (size_t n = 0; n < g->step_count; n++)
        for (slot i = 0; i < SLOT_COUNT; i++) {
            block *b = g->steps[n].slots[i].block;
            if (b)
                b->readers = b->writers = b->first = b->last = 0;
        }
    for (size_t n = g->step_count; n-- > 0;) {
        step *s = &g->steps[n];
        s->dead = !is_needed(s);
        for (slot i = 0; !s->dead && i < OUTPUT; i++)
            if (is_present(&s->slots[i]) && !is_constant(&s->slots[i]))
                s->slots[i].block->readers++;
    }
    size_t count = 0;
    for (size_t n = 0; n < g->step_count; n++) {
        if (g->steps[n].dead)
            continue;
        step *s = memmove(&g->steps[count], &g->steps[n], sizeof *s);
        for (slot i = 0; i < SLOT_COUNT; i++) {
            block *b = s->slots[i].block;
            if (b && i >= OUTPUT && b->writers++ == 0)
                b->first = count;
            if (b)
                b->last = count;
        }
        count++;
    }
    g->step_count = count;
}

bool snni_is_whole(const view *v) {
    return !is_constant(v) && snni_view_elements(v) == v->block->elements && snni_is_dense(v);
}

step *snni_writer(graph *g, const view *v) {
    if (!is_present(v) || is_constant(v) || v->block->kind != BLOCK_INNER || v->block->writers != 1)
        return NULL;
    step *s = &g->steps[v->block->first];
    return is_present(&s->slots[OUTPUT_MEAN]) || is_present(&s->slots[OUTPUT_DEVIATION]) ? NULL : s;
}

snn_status snni_join_kinds(graph *g, step *s, const char *first, const char *second) {
    /* A hostile model could fuse a million nodes. */
    enum { LONGEST_KINDS = 200 };
    if (strlen(first) > LONGEST_KINDS) {
        s->kinds = first;
        return SNN_OK;
    }
    const size_t size = strlen(first) + strlen(second) + 2;
    char *joined = snni_scratch(g, size, 1);
    if (!joined)
        return NO_HOST_MEMORY();
    snprintf(joined, size, "%s+%s", first, second);
    s->kinds = joined;
    return SNN_OK;
}

snn_status snni_replace_steps(graph *g, step *s, step *whole, const step *const *parts, int count) {
    whole->name = s->name;
    whole->kinds = s->kinds;
    for (int i = 0; i < count; i++)
        TRY(snni_join_kinds(g, whole, parts[i]->kinds, whole->kinds));
    *s = *whole;
    return SNN_OK;
}
