/* Creating each step's operator: on the device, or on `host` if the device refuses it. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "net/network.h"
#include "net/nodes/node.h"

/* Less would be spent on preparing, with nothing measured. */
enum { LEAST_SHARE_MS = 200 };

typedef struct builder {
    graph *g;
    snn_net *net;
    staging to_device, to_host;
    bool *repeats;        /* When tuning, for each step: whether an earlier one is the same problem. */
    size_t products_left; /* That are still to be tuned. */
    uint64_t spent_ns;
} builder;

static bool are_twins(const step *a, const step *b) {
    bool same = a->kind == b->kind && memcmp((const char *)&a->params, (const char *)&b->params, sizeof a->params) == 0;
    for (slot i = 0; same && i < SLOT_COUNT; i++) {
        const view *x = &a->slots[i], *y = &b->slots[i];
        same = x->type == y->type && snni_same_strides(x, y) && (!x->block || x->block->type == y->block->type);
    }
    return same;
}

static snn_status find_repeats(builder *b) {
    graph *g = b->g;
    b->repeats = snni_scrap(g, g->step_count, sizeof *b->repeats);
    if (!b->repeats)
        return NO_HOST_MEMORY();
    for (size_t n = 0; g->options.op_flags & SNN_OP_TUNE && n < g->step_count; n++) {
        for (size_t earlier = 0; earlier < n && !b->repeats[n]; earlier++)
            b->repeats[n] = are_twins(&g->steps[n], &g->steps[earlier]);
        b->products_left += is_product(&g->steps[n]) && !b->repeats[n];
    }
    return SNN_OK;
}

/* Each distinct product gets an equal share of the time that is left, so what one does not use goes to the later ones.
 */
static snn_op_options options_for(builder *b, size_t index) {
    const snn_net_options *given = &b->g->options;
    const step *s = &b->g->steps[index];
    snn_op_options options = {.math = given->math, .flags = given->op_flags};
    if (options.flags & SNN_OP_TUNE) {
        const uint64_t spent = b->spent_ns / 1000000, limit = given->tune_milliseconds;
        const uint64_t left = spent < limit ? limit - spent : 0;
        const uint64_t even = left / (b->products_left + !is_product(s) + b->repeats[index]);
        const uint64_t share = even > LEAST_SHARE_MS ? even : left < LEAST_SHARE_MS ? left : LEAST_SHARE_MS;
        b->products_left -= is_product(s) && !b->repeats[index];
        options.tune_milliseconds = share < UINT32_MAX ? (uint32_t)share : UINT32_MAX;
        /* Without a share it takes what is stored, which includes its twin's results. */
        if (limit && (b->repeats[index] || !share))
            options = (snn_op_options){.math = given->math};
        else if (b->repeats[index])
            options.flags = SNN_OP_TUNE;
    }
    if (is_product(s) && is_constant(&s->slots[OTHER]))
        options.flags |= SNN_OP_CONSTANT_FILTER;
    return options;
}

static snn_status add_mirror(const graph *g, const view *v, binding *bound) {
    int64_t low, high;
    snni_reach(v, &low, &high);
    const int64_t element = (int64_t)snn_type_size(v->block->type);
    /* The mirror starts at an aligned byte too, which keeps the operator's promise. */
    const int64_t before = (v->offset - low) * element + low * element % SNN_DEFAULT_ALIGNMENT;
    bound->span_start = bound->offset - (uint64_t)before;
    bound->span_size = (uint64_t)(before + (high - v->offset + 1) * element);
    bound->has_gaps = bound->span_size != (uint64_t)(snni_elements(v) * element);
    if (bound->span_size > SIZE_MAX / 2 ||
        posix_memalign(&bound->mirror, SNN_DEFAULT_ALIGNMENT, (size_t)bound->span_size) != 0)
        return NO_HOST_MEMORY();
    return snn_buffer_wrap(g->host, bound->mirror, bound->span_size, &bound->mirror_buffer);
}

static snn_status bind(const graph *g, const step *s, launch *l) {
    for (slot i = 0; i < SLOT_COUNT; i++) {
        const view *v = &s->slots[i];
        if (!is_present(v) || (i < OUTPUT && is_constant(v)))
            continue;
        const block *home = v->block->overwrites ? v->block->overwrites : v->block;
        binding *bound = &l->bindings[l->binding_count++];
        *bound = (binding){snni_role_of(s, i), home->kind, home->buffer, (uint64_t)(home->start + snni_byte_offset(v)),
                           .written = i >= OUTPUT};
        if (l->refusal)
            TRY(add_mirror(g, v, bound));
    }
    return SNN_OK;
}

static snn_status fall_back(builder *b, const step *packed, snn_op_options options, launch *l) {
    graph *g = b->g;
    l->refusal = strdup(snn_last_error());
    if (!l->refusal)
        return NO_HOST_MEMORY();
    options = (snn_op_options){.flags = options.flags & SNN_OP_CONSTANT_FILTER};
    TRY(snni_create_op(packed, SNN_DEFAULT_ALIGNMENT, g->host, options, &l->op));
    snni_log(SNN_LOG_INFO, "node '%s' (%s) runs on host: %s", l->name, l->kinds, l->refusal);
    return b->net->host_queue ? SNN_OK : snn_queue_create(g->host, NULL, &b->net->host_queue);
}

static snn_status create_launch(builder *b, size_t index) {
    graph *g = b->g;
    const step *s = &g->steps[index];
    launch *l = &b->net->launches[index];
    l->name = strdup(s->name);
    l->kinds = strdup(s->kinds);
    if (!l->name || !l->kinds)
        return NO_HOST_MEMORY();
    block blocks[OUTPUT];
    const step packed = snni_with_packed_constants(g, s, blocks);
    const snn_op_options options = options_for(b, index);
    const uint64_t start = now_ns();
    const snn_status status = snni_create_op(&packed, SNN_DEFAULT_ALIGNMENT, b->net->device, options, &l->op);
    b->spent_ns += now_ns() - start;
    if (status == SNN_ERROR_UNSUPPORTED && strcmp(g->device.backend, "host") != 0)
        TRY(fall_back(b, &packed, options, l));
    else
        TRY(status);
    TRY(snni_set_constants(g, s, &packed, l->op, l->refusal ? &b->to_host : &b->to_device));
    return bind(g, s, l);
}

static snn_status create_all(builder *b) {
    const graph *g = b->g;
    TRY(find_repeats(b));
    for (size_t i = 0; i < g->step_count; i++) {
        const step *s = &g->steps[i];
        const snn_net_progress progress = {sizeof progress, s->name, i, g->step_count};
        if (g->options.progress && g->options.progress(&progress, g->options.user_data) != 0)
            return FAIL(SNN_ERROR_CANCELLED, "the progress callback ended the compilation");
        TRY(snni_in_node(s->name, s->kinds, create_launch(b, i)));
    }
    return SNN_OK;
}

snn_status snni_create_launches(graph *g, snn_net *net) {
    net->launches = calloc(g->step_count + 1, sizeof *net->launches);
    if (!net->launches)
        return NO_HOST_MEMORY();
    net->launch_count = g->step_count;
    builder b = {
        .g = g, .net = net, .to_device.device = net->device, .to_host = {.device = g->host, .queue = g->host_queue}};
    TRY(snn_queue_create(net->device, NULL, &b.to_device.queue));
    const snn_status status = create_all(&b);
    snn_buffer_release(b.to_device.buffer);
    snn_buffer_release(b.to_host.buffer);
    snn_queue_release(b.to_device.queue);
    return status;
}
