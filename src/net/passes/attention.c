/* Before opset 23, exporters spell attention out:
 *
 *   y = softmax(q k * scale + mask) v
 *
 * The scale may be a division, or lie on the factors, and the mask may be absent. The last product becomes the
 * attention, and the others die. It keeps the NaN that the separate steps would give. */
#include <math.h>
#include <string.h>

#include "net/passes/passes.h"

enum { MOST_PARTS = 8 };

typedef struct match {
    graph *g;
    const step *parts[MOST_PARTS]; /* The steps that have been matched, the last first. */
    int part_count;
    view scores, mask; /* Both have the axes of the last product's left factor. */
    double scale;
} match;

/* The step of a kind whose whole result is this view, and is read by nothing else. */
static const step *source(const match *m, const view *v, step_kind kind) {
    const step *s = snni_writer(m->g, v);
    return s && s->kind == kind && v->block->readers == 1 && snni_is_whole(v) && snni_is_whole(&s->slots[OUTPUT]) &&
                   m->part_count < MOST_PARTS
               ? s
               : NULL;
}

/* Turns a view of the result of an elementwise step into that of the matching elements of an operand. */
static bool follow(view *v, const step *s, slot operand) {
    view spread = s->slots[operand];
    v->type = spread.type;
    return snni_broadcast(&spread, &s->slots[OUTPUT]) == SNN_OK && snni_follow(v, &s->slots[OUTPUT], &spread);
}

/* Each of these replaces a view with what it was computed from, if it was computed so. */
static bool undo(match *m, view *v, const step *s, slot operand) {
    view earlier = *v;
    if (!follow(&earlier, s, operand))
        return false;
    m->parts[m->part_count++] = s;
    *v = earlier;
    return true;
}

static bool undo_softmax(match *m) {
    const step *s = source(m, &m->scores, STEP_SOFTMAX);
    if (!s || s->params.softmax.log)
        return false;
    const int axis = s->params.softmax.axis, last = m->scores.rank - 1;
    return s->slots[OUTPUT].sizes[axis] == m->scores.sizes[last] &&
           s->slots[OUTPUT].strides[axis] == m->scores.strides[last] && undo(m, &m->scores, s, INPUT);
}

/* A factor far from 1 may be there to keep a product within range, so it stays where it is. */
static void undo_scale(match *m, view *v) {
    const step *s = source(m, v, STEP_BINARY);
    const bool divides = s && s->params.binary.kind == SNN_BINARY_DIV;
    if (!s || (!divides && s->params.binary.kind != SNN_BINARY_MUL))
        return;
    for (slot i = INPUT; i <= (divides ? INPUT : OTHER); i++) {
        double number;
        if (snni_is_scalar(m->g, &s->slots[i == INPUT ? OTHER : INPUT], &number) && fabs(number) >= 0x1p-8 &&
            fabs(number) <= 0x1p8 && undo(m, v, s, i)) {
            m->scale *= divides ? 1 / number : number;
            return;
        }
    }
}

static bool is_plain_product(const step *s) {
    return s->kind == STEP_MATMUL && snni_type_is_float(s->slots[OUTPUT].type) && s->params.matmul.alpha == 1 &&
           !is_present(&s->slots[BIAS]) && !is_present(&s->slots[RESIDUAL]);
}

/* Gives the first product. `side` is the operand of a sum that may be the scores. */
static const step *undo_scores(match *m, slot side) {
    if (!undo_softmax(m))
        return NULL;
    const step *sum = source(m, &m->scores, STEP_BINARY);
    if (sum && sum->params.binary.kind == SNN_BINARY_ADD) {
        m->mask = m->scores;
        if (!follow(&m->mask, sum, side == INPUT ? OTHER : INPUT) || !undo(m, &m->scores, sum, side))
            return NULL;
    }
    undo_scale(m, &m->scores);
    const step *s = source(m, &m->scores, STEP_MATMUL);
    if (!s || !is_plain_product(s) || !snni_same_view(&s->slots[OUTPUT], &m->scores))
        return NULL;
    m->parts[m->part_count++] = s;
    return s;
}

/* Gives a batch of matrices the operator's four axes. False if it would need a copy, or the batch is not the output's:
 * a product reads a matrix that is shared only once. */
static bool as_heads(view *v, const view *output) {
    const int rank = output->rank;
    if (v->rank != rank || memcmp(v->sizes, output->sizes, (size_t)(rank - 2) * sizeof *v->sizes) != 0)
        return false;
    const view shape = {.rank = 4,
                        .sizes = {snni_product(v, 0, rank - 3), rank > 2 ? v->sizes[rank - 3] : 1, v->sizes[rank - 2],
                                  v->sizes[rank - 1]}};
    return snni_view_as(v, &shape);
}

/* A product packs a constant once and for all. It also wastes less on many keys when the queries are too many for the
 * operator to take one by one, and too few to fill a vector. */
static bool suits_operator(const view slots[SLOT_COUNT]) {
    const int64_t queries = slots[INPUT].sizes[2], keys = slots[KEY].sizes[2];
    return !is_constant(&slots[KEY]) && !is_constant(&slots[VALUE]) && !(queries > 8 && queries < 12 && keys > 256) &&
           max64(slots[KEY].sizes[3], slots[VALUE].sizes[3]) <= SNN_ATTENTION_MAX_HEAD_SIZE;
}

static snn_status replace(graph *g, step *s, slot side) {
    match m = {.g = g, .scores = s->slots[INPUT], .scale = 1};
    const step *first = undo_scores(&m, side);
    if (!first)
        return SNN_OK;
    step fused = snni_new_step(STEP_ATTENTION, first->slots[INPUT]);
    view *slots = fused.slots;
    slots[KEY] = first->slots[OTHER];
    slots[VALUE] = s->slots[OTHER];
    slots[MASK] = m.mask;
    slots[OUTPUT] = s->slots[OUTPUT];
    undo_scale(&m, &slots[KEY]);
    undo_scale(&m, &slots[INPUT]);
    for (slot i = 0; i < SLOT_COUNT; i++)
        if (is_present(&slots[i]) && !as_heads(&slots[i], &s->slots[OUTPUT]))
            return SNN_OK;
    slots[KEY] = snni_permute(slots[KEY], 4, (const int[]){0, 1, 3, 2});
    if (!suits_operator(slots))
        return SNN_OK;
    fused.params.attention.scale = m.scale;
    fused.params.attention.propagate_nan = 1;
    return snni_replace_steps(g, s, &fused, m.parts, m.part_count);
}

snn_status snni_find_attention(graph *g) {
    /* Elsewhere the separate products have the faster kernels. */
    if (strcmp(g->device.backend, "host") != 0)
        return SNN_OK;
    snni_survey(g);
    for (size_t n = 0; n < g->step_count; n++)
        for (slot side = INPUT; side <= OTHER && is_plain_product(&g->steps[n]); side++)
            TRY(replace(g, &g->steps[n], side));
    return SNN_OK;
}
