/* What every algorithm does alike: instruction sets, threads, descriptions and the epilogue. */
#include "backends/host/algorithms.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <sys/auxv.h>

#include "backends/host/geometry.h"

/* About what it costs to wake a thread. */
#define CYCLES_PER_SEAT 15000.0

/* In f32 and in f64. A processor that has one of a list has those before it. */
static const instruction_set *const instruction_sets[2][3] = {
#ifdef __x86_64__
    {&snni_host_baseline, &snni_host_avx2, &snni_host_avx512},
    {&snni_host_baseline_f64, &snni_host_avx2_f64},
#elif defined(__ARM_PCS_VFP)
    {&snni_host_baseline, &snni_host_neon, &snni_host_neon_fma},
    {&snni_host_baseline_f64},
#else
    {&snni_host_baseline},
    {&snni_host_baseline_f64},
#endif
};

static size_t usable_instruction_sets(const problem *p) {
    (void)p;
#ifdef __x86_64__
    __builtin_cpu_init(); /* a caller's constructor may run before the one that does this */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? 3 : 2;
#elif defined(__ARM_PCS_VFP)
    /* This NEON takes subnormal numbers for 0, so only products use it: they gain most, and are never exact. */
    const unsigned long features = getauxval(AT_HWCAP);
    if ((p->kind == PROBLEM_CONV || p->kind == PROBLEM_FILTER_GRADIENT || p->kind == PROBLEM_MATMUL) &&
        (features & HWCAP_ARM_NEON))
        return features & HWCAP_ARM_VFPv4 ? 3 : 2;
#endif
    return 1;
}

int snni_host_seats(const snn_device *device, double cycles) {
    return (int)fmax(1, fmin(cycles / CYCLES_PER_SEAT, device->info.compute_units));
}

size_t snni_host_candidates(const algorithm *self, const snn_device *device, const problem *p, candidate *list) {
    const host_algorithm *entry = (const host_algorithm *)self;
    const bool wide = snni_sums_in_f64(p) || (entry->needs_f64 && entry->needs_f64(p));
    const size_t usable = usable_instruction_sets(p);
    size_t count = 0;
    for (; count < usable && instruction_sets[wide][count] && !list[0].config[CONFIG_SCALAR]; count++) {
        candidate *c = &list[count];
        c->config[CONFIG_ISA] = (int)count;
        c->config[CONFIG_F64] = wide;
        /* Every instruction set packs in the same order, and the size tells the padding. */
        c->packed_layout = instruction_sets[wide][count]->type;
        entry->estimate(self, device, p, instruction_sets[wide][count], c);
        if (!c->config[CONFIG_SEATS])
            c->config[CONFIG_SEATS] = snni_host_seats(device, c->cost);
        /* Estimates do not tell sets of one width apart, and the later is the faster. */
        if (count && instruction_sets[wide][count]->lanes == instruction_sets[wide][count - 1]->lanes)
            c->cost = 0.9 * list[count - 1].cost;
        if (!*c->name)
            snni_name_candidate(c, "%s",
                                c->config[CONFIG_SCALAR] ? "plain loops" : instruction_sets[wide][count]->name);
    }
    return count;
}

void snni_host_move_estimate(const algorithm *self, const snn_device *device, const problem *p,
                             const instruction_set *isa, candidate *c) {
    (void)self, (void)device;
    c->cost = stream_cost(isa, (double)snni_view_elements(&p->tensors[SLOT_OUTPUT]), 1);
    c->config[CONFIG_SCALAR] = 1;
}

const instruction_set *snni_host_isa(const table_plan *p) {
    return instruction_sets[p->choice.config[CONFIG_F64]][p->choice.config[CONFIG_ISA]];
}

snn_status snni_host_describe_plan(table_plan *p) {
    const int seats = p->choice.config[CONFIG_SEATS];
    snprintf(p->base.description, sizeof p->base.description, "%.40s, %d thread%s", p->choice.name, seats,
             seats == 1 ? "" : "s");
    return SNN_OK;
}

activator snni_host_activator(const problem *p) {
    const activation *a = &p->activation;
    switch (a->kind) {
    case SNN_ACTIVATION_NONE:
        return (activator){SNN_ACTIVATION_CLIP, -INFINITY, INFINITY};
    case SNN_ACTIVATION_RELU:
        return (activator){SNN_ACTIVATION_CLIP, 0, INFINITY};
    case SNN_ACTIVATION_CLIP:
        return *a;
    default:
        if (snni_sums_in_f64(p) || a->alpha == 0)
            return *a;
        /* A slope that rounded to 0 or to infinity would make NaN of an infinite or a zero input. */
        return (activator){a->kind, copysign(fmin(fmax(fabs(a->alpha), FLT_MIN), FLT_MAX), a->alpha), a->beta};
    }
}

epilogue snni_host_epilogue(const problem *p, const binding args[SLOT_COUNT]) {
    return (epilogue){.output = cursor_of(p, args, SLOT_OUTPUT),
                      .bias = cursor_of(p, args, SLOT_BIAS),
                      .residual = cursor_of(p, args, SLOT_RESIDUAL),
                      .output_step = last_step(&p->tensors[SLOT_OUTPUT]),
                      .bias_step = last_step(&p->tensors[SLOT_BIAS]),
                      .residual_step = last_step(&p->tensors[SLOT_RESIDUAL]),
                      .alpha = p->alpha,
                      .beta = p->beta,
                      .activation = snni_host_activator(p)};
}
