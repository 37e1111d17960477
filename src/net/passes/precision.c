/* f16 cannot hold the square of 256 or the exponential of 12, nor a small epsilon; and neither 16-bit type holds a
 * large score closely enough for a softmax. So two kinds of inner tensor are stored in f32:
 *
 *   A power or an exponential, and what is computed from it, until it is bounded or applied to a larger tensor.
 *   What feeds a sum of those, a softmax, a normalisation or a cast to integers, back to the product that made it.
 *
 * The factors of a product keep their type, which tensor cores need, unless they are themselves the terms of such a
 * sum.
 */
#include "net/passes/passes.h"

enum {
    STEEP = 1,  /* the first kind */
    SUMMED = 2, /* the second */
    FACTOR = 4,
    PINNED = 8, /* The model casts to its type, or a scatter shares that. */
};

static void mark(const view *v, unsigned bits) {
    if (is_present(v))
        v->block->precision |= bits;
}

static bool has(const view *v, unsigned bits) {
    return is_present(v) && v->block->precision & bits;
}

static bool needs_f32(const view *v) {
    const bool both = has(v, STEEP) && has(v, SUMMED);
    return !has(v, PINNED) && (both || (has(v, STEEP | SUMMED) && !has(v, FACTOR)));
}

static void pin(const step *s) {
    const view *output = &s->slots[OUTPUT];
    if (is_product(s)) {
        mark(&s->slots[INPUT], FACTOR);
        mark(&s->slots[OTHER], FACTOR);
    }
    if (s->kind == STEP_SCATTER ||
        (s->kind == STEP_COPY && s->slots[INPUT].type != output->type && output->type != SNN_F32))
        mark(output, PINNED);
    for (slot i = INPUT; only_moves(s) && i <= OTHER; i++)
        mark(&s->slots[i], output->block->precision);
}

static bool is_norm(const step *s) {
    return s->kind == STEP_SOFTMAX || s->kind == STEP_LAYER_NORM || s->kind == STEP_INSTANCE_NORM ||
           s->kind == STEP_LRN;
}

static bool gives_steep(step *s) {
    const snn_activation *activation = snni_activation_of(s);
    const snn_activation_kind last = activation ? activation->kind : SNN_ACTIVATION_NONE;
    if (last == SNN_ACTIVATION_EXP)
        return true;
    if (is_product(s) || is_norm(s) || last == SNN_ACTIVATION_LOG || last == SNN_ACTIVATION_TANH ||
        last == SNN_ACTIVATION_ERF || last == SNN_ACTIVATION_SIGMOID || last == SNN_ACTIVATION_HARD_SIGMOID)
        return false;
    const view *x = &s->slots[INPUT], *y = &s->slots[OTHER];
    if (s->kind != STEP_BINARY)
        return has(x, STEEP);
    if (s->params.binary.kind == SNN_BINARY_POW || (s->params.binary.kind == SNN_BINARY_MUL && snni_same_view(x, y)))
        return true;
    for (slot i = INPUT; i <= OTHER; i++) {
        const view once = snni_without_repeats(s->slots[i]);
        if (has(&once, STEEP) && snni_elements(&once) < snni_elements(&s->slots[OUTPUT]))
            return false;
    }
    return has(x, STEEP) || has(y, STEEP);
}

static void mark_what_feeds_sums(const step *s) {
    const view *input = &s->slots[INPUT], *output = &s->slots[OUTPUT];
    if (is_norm(s) || ((s->kind == STEP_REDUCE || s->kind == STEP_POOL) && has(input, STEEP)) ||
        (s->kind == STEP_COPY && !is_float(output->type)))
        mark(input, SUMMED);
    for (slot i = 0; has(output, SUMMED) && needs_f32(output) && i < OUTPUT; i++)
        if (!is_product(s) || i == RESIDUAL)
            mark(&s->slots[i], SUMMED);
}

void snni_keep_precision(graph *g) {
    snni_survey(g);
    for (size_t n = g->step_count; n-- > 0;)
        pin(&g->steps[n]);
    for (size_t n = 0; n < g->step_count; n++)
        mark(&g->steps[n].slots[OUTPUT], gives_steep(&g->steps[n]) ? STEEP : 0);
    for (size_t n = g->step_count; n-- > 0;)
        mark_what_feeds_sums(&g->steps[n]);
    for (size_t n = 0; n < g->step_count; n++) {
        const step *s = &g->steps[n];
        block *b = s->slots[OUTPUT].block;
        if (only_moves(s))
            b->type = s->slots[INPUT].block->type;
        else if (b->kind == BLOCK_INNER && (b->type == SNN_F16 || b->type == SNN_BF16) && needs_f32(&s->slots[OUTPUT]))
            b->type = SNN_F32;
    }
}
