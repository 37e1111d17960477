#include "tune/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "store/key.h"

/* The sample ends early once it has cost so many terms. One element may be so many times further off than the bound
 * lets them be together. */
enum { FEWEST_SAMPLES = 24, SAMPLE_TERMS = 4000000, WORST_FACTOR = 16, BLOCK = 512 };

#define LARGEST_HALF 65504.0

/* The numeric contract. */
static double bound_of(const problem *p, snn_algorithm algorithm) {
    const snn_type type = p->tensors[SLOT_OUTPUT].type;
    if (p->kind == PROBLEM_COPY)
        return 0;
    if (type == SNN_F16 || type == SNN_BF16)
        return type == SNN_F16 ? 2e-3 : 1e-2;
    if (type == SNN_F64)
        return 1e-12;
    if (snni_may_round_factors(p))
        return 1e-3;
    return algorithm == SNN_ALGORITHM_WINOGRAD_2X2 || algorithm == SNN_ALGORITHM_WINOGRAD_4X4 ? 1e-4 : 1e-5;
}

static definition define_sample(const problem *p, int64_t number, sample *made) {
    int64_t at[SNN_MAX_RANK];
    snni_data_position(&p->tensors[SLOT_OUTPUT], number, at);
    const definition d = snni_data_define(p, at);
    *made = (sample){snni_data_offset(&p->tensors[SLOT_OUTPUT], at), d.value};
    return d;
}

snn_status snni_judge_open(judge *j, const problem *p) {
    const view *output = &p->tensors[SLOT_OUTPUT];
    const int64_t elements = snni_view_elements(output);
    *j = (judge){.problem = p, .witness_bound = -1};
    double values = 0, terms = 0;
    for (int64_t spent = 0;
         j->count < min64(elements, JUDGE_SAMPLES) && (j->count < FEWEST_SAMPLES || spent < SAMPLE_TERMS); j->count++) {
        /* Both ends, and then any. */
        const int64_t drawn = (int64_t)(snni_data_hash((uint64_t)j->count) % (uint64_t)elements);
        const int64_t number = j->count < 2 ? j->count * (elements - 1) : drawn;
        const definition d = define_sample(p, number, &j->samples[j->count]);
        values += d.value * d.value;
        terms += d.squares;
        spent += d.terms;
    }
    /* A few sums may all be small by chance, while their rounding errors are not. */
    j->scale = sqrt(fmax(values, terms) / j->count);
    if (output->type == SNN_F16 && 8 * j->scale > LARGEST_HALF)
        return UNSUPPORTED("sums of random data would overflow f16");
    const int64_t bytes = size_mul(snni_data_length(output), (int64_t)snn_type_size(output->type));
    if ((uint64_t)bytes > SIZE_MAX / 4)
        return NO_HOST_MEMORY();
    j->bytes = (size_t)bytes;
    j->output = malloc(j->bytes);
    j->witness = malloc(j->bytes);
    return j->output && j->witness ? SNN_OK : NO_HOST_MEMORY();
}

void snni_judge_close(judge *j) {
    free(j->output);
    free(j->witness);
}

static double value_at(const judge *j, const void *memory, const sample *s) {
    double value;
    snni_data_load(j->problem->tensors[SLOT_OUTPUT].type, memory, s->offset, 0, 1, &value);
    return value;
}

static bool is_near(const judge *j, const void *memory, const sample *s, double bound) {
    const double value = value_at(j, memory, s);
    if (fabs(value - s->value) <= WORST_FACTOR * bound * fmax(fabs(s->value), j->scale))
        return true;
    snni_set_error("an output is %g, not %g", value, s->value);
    return false;
}

static bool passes_sample(const judge *j, double bound) {
    double squares = 0;
    for (const sample *s = j->samples; s < j->samples + j->count; s++) {
        if (!is_near(j, j->output, s, bound))
            return false;
        squares += pow(value_at(j, j->output, s) - s->value, 2);
    }
    const double error = sqrt(squares / j->count);
    if (error <= bound * j->scale)
        return true;
    snni_set_error("the relative error is %.2g, over %g", error / j->scale, bound);
    return false;
}

/* Candidates that differ only in their tiles often give the same bits, and a witness is known to be finite. */
static bool repeats_witness(const judge *j, const void *other, int64_t offset, int count) {
    const size_t size = snn_type_size(j->problem->tensors[SLOT_OUTPUT].type), start = (size_t)offset * size;
    return other == j->witness &&
           memcmp((const char *)j->output + start, (const char *)other + start, (size_t)count * size) == 0;
}

/* The number of the element that differs most from the other output's, or of one that is not finite. */
static int64_t most_different(const judge *j, const void *other) {
    const view *v = &j->problem->tensors[SLOT_OUTPUT];
    /* The last axes, as far as they make one line in memory. */
    int64_t length = 1, step = 0;
    for (int axis = v->rank - 1; axis >= 0 && (length == 1 || v->sizes[axis] == 1 || v->strides[axis] == length * step);
         length *= v->sizes[axis--])
        step = length == 1 ? v->strides[axis] : step;

    const int64_t elements = snni_view_elements(v);
    int64_t worst = 0;
    double most = 0, ours[BLOCK], theirs[BLOCK];
    for (int64_t number = 0; number < elements;) {
        int64_t at[SNN_MAX_RANK];
        snni_data_position(v, number, at);
        const int count = (int)min64(BLOCK, length - number % length);
        const int64_t offset = snni_data_offset(v, at);
        if (step == 1 && repeats_witness(j, other, offset, count)) {
            number += count;
            continue;
        }
        snni_data_load(v->type, j->output, offset, step, count, ours);
        snni_data_load(v->type, other, offset, step, count, theirs);
        for (int i = 0; i < count; i++, number++) {
            const double difference = fabs(ours[i] - theirs[i]);
            if (difference <= most)
                continue;
            if (!isfinite(difference))
                return number;
            most = difference;
            worst = number;
        }
    }
    return worst;
}

bool snni_judge_accepts(judge *j, snn_algorithm algorithm, bool *overturned) {
    const double bound = bound_of(j->problem, algorithm);
    *overturned = false;
    if (!passes_sample(j, bound))
        return false;
    sample disputed;
    define_sample(j->problem, most_different(j, j->witness_bound < 0 ? j->output : j->witness), &disputed);
    *overturned = j->witness_bound >= 0 && !is_near(j, j->witness, &disputed, j->witness_bound);
    if (*overturned) {
        if (j->count < (int)COUNT_OF(j->samples))
            j->samples[j->count++] = disputed;
        j->witness_bound = -1;
    }
    if (!is_near(j, j->output, &disputed, bound))
        return false;
    if (j->witness_bound < 0) {
        void *spare = j->witness;
        j->witness = j->output;
        j->output = spare;
        j->witness_bound = bound;
    }
    return true;
}
