/* The epilogue: scaling, bias, residual, activation and the store. One call turns sums[pixels][PANEL] into outputs of
 * any type and step. It goes a vector of channels at a time, so that each bias is loaded once. */
#ifndef SNN_BACKENDS_HOST_SIMD_FINISH_H
#define SNN_BACKENDS_HOST_SIMD_FINISH_H

#include "backends/host/simd/activate.h"
#include "backends/host/simd/types.h"

/* An epilogue in reals. As a local copy, no store can change it. */
typedef struct real_epilogue {
    const epilogue *full;
    real *output;
    const real *residual;
    real alpha, beta;
    curve activation;
    bool plain; /* the output and the residual hold contiguous reals, and the activation is a clip */
} real_epilogue;

INLINE real_epilogue real_epilogue_of(const epilogue *e) {
    return (real_epilogue){e,
                           reals_of(e->output),
                           reals_of(e->residual),
                           (real)e->alpha,
                           (real)e->beta,
                           curve_of(&e->activation),
                           holds_reals(e->output, e->output_step) && e->activation.kind == SNN_ACTIVATION_CLIP &&
                               (!is_used(e->residual) || holds_reals(e->residual, e->residual_step))};
}

/* Adding -0 changes nothing, not even the sign of a zero. */
INLINE vec load_bias(const epilogue *e, int64_t channel, int lanes) {
    return is_used(e->bias) ? load_elements(e->bias, channel * e->bias_step, e->bias_step, lanes) : splat(R(-0.0));
}

/* `plain` promises a plain epilogue and a whole vector. The residual is read first, since it may be the output. */
INLINE void finish_vector(const real_epilogue *e, vec biased, place at, int64_t channel, int lanes, bool plain) {
    if (plain) {
        if (e->residual)
            biased += e->beta * load(e->residual + (at.residual + channel));
        store(e->output + (at.output + channel), clip(biased, e->activation.alpha, e->activation.beta));
        return;
    }
    const epilogue *f = e->full;
    if (e->residual)
        biased +=
            e->beta * load_elements(f->residual, at.residual + channel * f->residual_step, f->residual_step, lanes);
    store_elements(f->output, at.output + channel * f->output_step, f->output_step, lanes,
                   activate(e->activation, biased));
}

INLINE vec fused_bias(const fused_epilogue *o, intptr_t channel) {
    return o->bias ? load((const real *)o->bias + channel) : splat(R(-0.0));
}

APART void finish_apart(const epilogue *full, vec biased, place at, int64_t channel, int lanes) {
    const real_epilogue e = real_epilogue_of(full);
    finish_vector(&e, biased, at, channel, lanes, false);
}

INLINE void finish_column(const real_epilogue *e, const real *sums, const place *places, int pixels, int64_t channel,
                          int lanes, bool plain) {
    const vec bias = load_bias(e->full, channel, lanes);
    for (int i = 0; i < pixels; i++)
        finish_vector(e, e->alpha * load(sums + i * PANEL) + bias, places[i], channel, lanes, plain);
}

static void finish(const epilogue *full, const void *sums, const place *places, int pixels, int64_t channel,
                   int channels) {
    assert(channels <= PANEL || pixels == 1);
    const real_epilogue e = real_epilogue_of(full);
    int c = 0;
    for (; e.plain && c + LANES <= channels; c += LANES)
        finish_column(&e, (const real *)sums + c, places, pixels, channel + c, LANES, true);
    for (; c < channels; c += LANES)
        finish_column(&e, (const real *)sums + c, places, pixels, channel + c, lanes_before(c, channels), false);
}

#endif
