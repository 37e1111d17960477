#include "tune/data.h"

#include <math.h>
#include <string.h>

#include "base/arith.h"

/* In elements of any type, a multiple of every alignment that matters. */
enum { ORIGIN_MULTIPLE = 256 };

int64_t snni_data_origin(const view *v) {
    int64_t low, high;
    snni_view_reach(v, &low, &high);
    return round_up(-low, ORIGIN_MULTIPLE);
}

int64_t snni_data_length(const view *v) {
    int64_t low, high;
    snni_view_reach(v, &low, &high);
    return snni_data_origin(v) + high + 1;
}

void snni_data_position(const view *v, int64_t number, int64_t at[SNN_MAX_RANK]) {
    memset(at, 0, SNN_MAX_RANK * sizeof *at);
    for (int axis = v->rank - 1; axis >= 0; number /= v->sizes[axis--])
        at[axis] = number % v->sizes[axis];
}

int64_t snni_data_offset(const view *v, const int64_t at[SNN_MAX_RANK]) {
    int64_t offset = snni_data_origin(v);
    for (int axis = 0; axis < v->rank; axis++)
        offset += at[axis] * v->strides[axis];
    return offset;
}

uint64_t snni_data_hash(uint64_t counter) {
    uint64_t bits = (counter + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

/* Odd multiples of a power of two: never 0, and with no drift in a long sum. */
static float datum(const problem *p, slot i, int64_t offset) {
    const snn_type type = p->tensors[i].type;
    const int digits = type == SNN_BF16 ? 8 : type == SNN_F16 ? 11 : 24;
    const uint64_t bits = snni_data_hash((uint64_t)offset % DATA_PERIOD * SLOT_COUNT + i);
    return (float)(((int32_t)(bits >> (63 - digits)) | 1) - (1 << digits)) / (float)(1 << digits);
}

void snni_data_generate(const problem *p, slot i, void *memory, int64_t count) {
    const snn_type type = p->tensors[i].type;
    for (int64_t n = 0; n < count; n++) {
        const float value = datum(p, i, n);
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        if (type == SNN_F64)
            ((double *)memory)[n] = value;
        else if (type == SNN_F32)
            ((float *)memory)[n] = value;
        else if (type == SNN_BF16)
            ((uint16_t *)memory)[n] = (uint16_t)(bits >> 16);
        else /* the value is normal in f16, so only the exponent's bias changes */
            ((uint16_t *)memory)[n] = (uint16_t)(bits >> 31 << 15 | ((bits << 1 >> 14) - ((127 - 15) << 10)));
    }
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float half_of(uint32_t bits) {
    const float value = float_of(bits >> 15 << 31 | (bits & 0x7fff) << 13) * 0x1p112F;
    return (bits & 0x7c00) == 0x7c00 ? NAN : value;
}

void snni_data_load(snn_type type, const void *memory, int64_t first, int64_t step, int count, double *values) {
    if (type == SNN_F64)
        for (int n = 0; n < count; n++)
            values[n] = ((const double *)memory)[first + n * step];
    else if (type == SNN_F32)
        for (int n = 0; n < count; n++)
            values[n] = ((const float *)memory)[first + n * step];
    else if (type == SNN_BF16)
        for (int n = 0; n < count; n++)
            values[n] = float_of((uint32_t)((const uint16_t *)memory)[first + n * step] << 16);
    else
        for (int n = 0; n < count; n++)
            values[n] = half_of(((const uint16_t *)memory)[first + n * step]);
}

/* A line of a tensor, from an element along an axis. */
typedef struct strand {
    slot slot;
    int64_t first, step;
} strand;

static strand strand_of(const problem *p, slot i, int axis, const int64_t at[SNN_MAX_RANK]) {
    return (strand){i, snni_data_offset(&p->tensors[i], at), p->tensors[i].strides[axis]};
}

#define STRAND(slot, axis, ...) strand_of(p, slot, axis, (const int64_t[SNN_MAX_RANK]){__VA_ARGS__})

static double strand_at(const problem *p, strand s, int64_t index, double absent) {
    return p->tensors[s.slot].type == SNN_TYPE_NONE ? absent : datum(p, s.slot, s.first + index * s.step);
}

static void add_term(definition *d, double term) {
    d->value += term;
    d->squares += term * term;
    d->terms++;
}

/* The input that a tap of an output reads, or -1 for padding. */
static int64_t source(const problem *p, int axis, int64_t output, int64_t tap) {
    const window_axis *w = axis == AXIS_H ? &p->rows : &p->columns;
    const int64_t at = output * w->stride + tap * w->dilation - w->pad_begin;
    return at >= 0 && at < p->tensors[SLOT_INPUT].sizes[axis] ? at : -1;
}

static void add_products(const problem *p, strand a, strand b, int64_t count, definition *d) {
    for (int64_t i = 0; i < count; i++)
        add_term(d, strand_at(p, a, i, 0) * strand_at(p, b, i, 0));
}

static void define_convolution(const problem *p, const int64_t *at, definition *d) {
    const int64_t *filter = p->tensors[SLOT_FILTER].sizes, channels = filter[FILTER_C];
    const int64_t group = at[AXIS_C] / filter[FILTER_F], feature = at[AXIS_C] % filter[FILTER_F];
    for (int64_t row = 0; row < p->rows.taps; row++)
        for (int64_t column = 0; column < p->columns.taps; column++) {
            const int64_t y = source(p, AXIS_H, at[AXIS_H], row), x = source(p, AXIS_W, at[AXIS_W], column);
            if (y >= 0 && x >= 0)
                add_products(p, STRAND(SLOT_INPUT, AXIS_C, at[AXIS_N], y, x, group * channels),
                             STRAND(SLOT_FILTER, FILTER_C, group, row, column, 0, feature), channels, d);
        }
}

static void define_filter_gradient(const problem *p, const int64_t *at, definition *d) {
    const int64_t *filter = p->tensors[SLOT_OUTPUT].sizes, *pixels = p->tensors[SLOT_OTHER].sizes;
    const int64_t channel = at[FILTER_G] * filter[FILTER_C] + at[FILTER_C];
    const int64_t feature = at[FILTER_G] * filter[FILTER_F] + at[FILTER_F];
    for (int64_t image = 0; image < pixels[AXIS_N]; image++)
        for (int64_t row = 0; row < pixels[AXIS_H]; row++) {
            const int64_t y = source(p, AXIS_H, row, at[FILTER_H]);
            if (y < 0)
                continue;
            const strand inputs = STRAND(SLOT_INPUT, AXIS_W, image, y, 0, channel);
            const strand gradients = STRAND(SLOT_OTHER, AXIS_W, image, row, 0, feature);
            for (int64_t column = 0; column < pixels[AXIS_W]; column++) {
                const int64_t x = source(p, AXIS_W, column, at[FILTER_W]);
                if (x >= 0)
                    add_term(d, strand_at(p, inputs, x, 0) * strand_at(p, gradients, column, 0));
            }
        }
}

/* The terms lie along the axes on which the output is shorter than the input. A copy is a sum of one. */
static void define_reduction(const problem *p, reduce_formula formula, const int64_t *at, definition *d) {
    view terms = p->tensors[SLOT_INPUT];
    int along = 0;
    for (int axis = 0; axis < terms.rank; axis++) {
        terms.sizes[axis] /= p->tensors[SLOT_OUTPUT].sizes[axis];
        along = terms.sizes[axis] > terms.sizes[along] ? axis : along;
    }
    const int64_t length = terms.sizes[along];
    terms.sizes[along] = 1;
    for (int64_t line = 0, lines = snni_view_elements(&terms); line < lines; line++) {
        int64_t start[SNN_MAX_RANK];
        snni_data_position(&terms, line, start);
        for (int axis = 0; axis < terms.rank; axis++)
            start[axis] += at[axis];
        const strand inputs = strand_of(p, SLOT_INPUT, along, start), factors = strand_of(p, SLOT_OTHER, along, start);
        const double mean = strand_at(p, strand_of(p, SLOT_MEAN, along, start), 0, 0);
        const double pivot = snni_has_pivot(p) ? strand_at(p, factors, 0, 0) : 0;
        for (int64_t i = 0; i < length; i++) {
            const double x = strand_at(p, inputs, i, 0) - pivot - mean, before = d->terms ? d->value : x;
            if (formula == REDUCE_LARGEST || formula == REDUCE_SMALLEST)
                *d = (definition){formula == REDUCE_LARGEST ? fmax(before, x) : fmin(before, x), 0, d->terms + 1};
            else
                add_term(d, x * (formula == REDUCE_SQUARES    ? x
                                 : formula == REDUCE_PRODUCTS ? strand_at(p, factors, i, 1)
                                                              : 1));
        }
    }
}

definition snni_data_define(const problem *p, const int64_t at[SNN_MAX_RANK]) {
    definition d = {0};
    if (p->kind == PROBLEM_CONV)
        define_convolution(p, at, &d);
    else if (p->kind == PROBLEM_FILTER_GRADIENT)
        define_filter_gradient(p, at, &d);
    else if (p->kind == PROBLEM_MATMUL)
        add_products(p, STRAND(SLOT_INPUT, MATRIX_COLUMN, at[MATRIX_BATCH], at[MATRIX_ROW], 0),
                     STRAND(SLOT_FILTER, MATRIX_ROW, at[MATRIX_BATCH], 0, at[MATRIX_COLUMN]),
                     p->tensors[SLOT_INPUT].sizes[MATRIX_COLUMN], &d);
    else
        define_reduction(p, p->kind == PROBLEM_COPY ? REDUCE_SUM : p->reduce, at, &d);
    return d;
}
