/* What the host and the kernels agree on: the arguments of each kernel, and their meaning.
 *
 * Users keep xclbins for years, so nothing in version 1 may change. A change is a new version, beside this one.
 *
 * Every kernel walks over an output [batch, groups, rows, columns, features] in tiles, and over the sum behind each
 * tile in blocks of taps and channels. One block of one tile is a step. The host chooses the sizes, within the rooms
 * that a kernel's name states. With w(n) for n floats rounded up to words, and
 *
 *     pixels = rows.tile * columns.tile,  taps = rows.tile_taps * columns.tile_taps,
 *     patch = the product over both axes of (tile - 1) * stride + (tile_taps - 1) * dilation + 1
 *
 * every kernel needs pixels * w(tile_features) <= TILE_WORDS, and
 *
 *     conv, matmul  patch * w(tile_channels) <= PATCH_WORDS,
 *                   taps * w(tile_channels) * w(tile_features) <= FILTER_BLOCKS
 *     winograd      even tiles; as conv with 16 taps; 2 * pixels * w(tile_channels) <= PATCH_WORDS,
 *                   2 * pixels * w(tile_features) <= TILE_WORDS
 *     depthwise     patch * w(tile_features) <= PATCH_WORDS, taps * w(tile_features) <= FILTER_BLOCKS
 *     pool          patch * w(tile_features) <= PATCH_WORDS
 *     copy, turned  rows.tile * tile_features * w(columns.tile) <= TILE_WORDS
 *
 * No tensor has a packed form: each is floats at an offset with signed steps, all counted in floats. A kernel reads
 * whole aligned words, but writes nothing except its output's elements. */
#ifndef SNN_HLS_SIGNATURE_H
#define SNN_HLS_SIGNATURE_H

/* Each role has its own version. Version 2 of winograd has the arguments and the rooms of version 1, and also gives
 * what conv gives for infinities, NaN and huge values, where version 1 may give NaN. */
#define VERSION_conv 1
#define VERSION_winograd 2
#define VERSION_depthwise 1
#define VERSION_matmul 1
#define VERSION_pool 1
#define VERSION_map 1
#define VERSION_copy 1

/* Tap t of output o reads input o * stride + t * dilation - pad. */
typedef struct job_axis {
    int outputs, tile, inputs, taps, tile_taps, stride, dilation, pad;
    int counted_from, counted_to; /* a mean divides by the taps in this range of inputs */
} job_axis;

typedef struct job_image {
    int offset, batch, group, row, column, channel;
} job_image;

/* Feature f lies at f / tile_features * panel + f % tile_features * feature. */
typedef struct job_filter {
    int offset, group, panel, row, column, channel, feature;
} job_filter;

/* output = activation(alpha * result + bias + beta * residual) */
typedef struct job {
    int steps;
    int batch, groups, features, tile_features, channels, tile_channels;
    job_axis rows, columns;
    job_image input, other, residual, bias, output;
    job_filter filter;
    int has_bias, has_residual, activation;
    float alpha, beta, activation_alpha, activation_beta;
    int formula; /* of a map */
    int average; /* of a pooling; else it takes the maximum */
    int turned;  /* a copy reads along the columns, and not along the features */
} job;

/* What a kernel takes for the fields that are not its arguments. */
#define PLAIN_AXIS \
    { .outputs = 1, .tile = 1, .inputs = 1, .taps = 1, .tile_taps = 1, .stride = 1, .dilation = 1 }
#define PLAIN_JOB \
    { .batch = 1, .groups = 1, .channels = 1, .tile_channels = 1, .rows = PLAIN_AXIS, .columns = PLAIN_AXIS }

/* The numbers of snn_activation_kind. */
enum {
    JOB_NONE,
    JOB_RELU,
    JOB_CLIP,
    JOB_LEAKY_RELU,
    JOB_TANH,
    JOB_SIGMOID,
    JOB_HARD_SIGMOID,
    JOB_HARD_SWISH,
    JOB_SILU,
    JOB_GELU,
    JOB_GELU_TANH,
    JOB_ELU,
    JOB_SOFTPLUS,
    JOB_EXP,
    JOB_LOG,
    JOB_SQRT,
    JOB_FLOOR,
    JOB_NEG,
    JOB_ABS,
    JOB_ERF,
};

/* The formulas of a map: the numbers of snn_binary_kind, then two with fewer operands. */
enum { JOB_ADD, JOB_SUB, JOB_MUL, JOB_DIV, JOB_POW, JOB_MIN, JOB_MAX, JOB_PRELU, JOB_ZERO, JOB_IDENTITY };

/* An argument list calls P(type, name, port, tensor) for each pointer, and then S(type, name, field) for each scalar.
 * The output comes twice, since C writes part of a word only through a narrower pointer. No name is a keyword of VHDL
 * or Verilog, which Vitis would rename. */
// clang-format off
#define INPUT_POINTER(P) P(const word, input_words, source, INPUT)
#define OUTPUT_POINTERS(P) P(word, output_words, sink, OUTPUT) P(float, output_floats, sink, OUTPUT)
#define RESIDUAL_POINTER(P) P(const word, residual_words, sink, RESIDUAL)
#define LAYER_POINTERS(P) \
    INPUT_POINTER(P) P(const word, filter_words, source, FILTER) P(const word, bias_words, sink, BIAS) \
    RESIDUAL_POINTER(P) OUTPUT_POINTERS(P)

#define TOP(S, field) S(int, field, field)
#define PART(S, whole, field) S(int, whole##_##field, whole.field) // NOLINT(bugprone-macro-parentheses)
#define BOTH_AXES(S, field) PART(S, rows, field) PART(S, columns, field)
#define MATRIX(S, t) PART(S, t, offset) PART(S, t, group) PART(S, t, column) PART(S, t, channel)
#define IMAGE(S, t) MATRIX(S, t) PART(S, t, batch) PART(S, t, row)
#define FEATURES(S) TOP(S, steps) TOP(S, groups) TOP(S, features) TOP(S, tile_features)
#define TILES(S) FEATURES(S) TOP(S, batch) BOTH_AXES(S, outputs) BOTH_AXES(S, tile) IMAGE(S, input) IMAGE(S, output)
#define PADDING(S) BOTH_AXES(S, inputs) BOTH_AXES(S, pad)
#define WINDOW(S) PADDING(S) BOTH_AXES(S, taps) BOTH_AXES(S, tile_taps) BOTH_AXES(S, stride) BOTH_AXES(S, dilation)
#define DEPTH(S) TOP(S, channels) TOP(S, tile_channels) PART(S, filter, channel)
#define FILTER_TAPS(S) PART(S, filter, row) PART(S, filter, column)
#define WEIGHTS(S) \
    PART(S, filter, offset) PART(S, filter, group) PART(S, filter, panel) PART(S, filter, feature) \
    TOP(S, has_bias) PART(S, bias, offset) PART(S, bias, group) PART(S, bias, channel)
#define BLEND(S) \
    TOP(S, has_residual) S(float, alpha, alpha) S(float, beta, beta) TOP(S, activation) \
    S(float, activation_alpha, activation_alpha) S(float, activation_beta, activation_beta)
#define LAYER(P, S) LAYER_POINTERS(P) TILES(S) IMAGE(S, residual) WEIGHTS(S) FILTER_TAPS(S) BLEND(S)

#define ARGUMENTS_conv(P, S) LAYER(P, S) WINDOW(S) DEPTH(S)
#define ARGUMENTS_winograd(P, S) LAYER(P, S) PADDING(S) DEPTH(S)
#define ARGUMENTS_depthwise(P, S) LAYER(P, S) WINDOW(S)
#define ARGUMENTS_matmul(P, S) \
    LAYER_POINTERS(P) FEATURES(S) PART(S, columns, outputs) PART(S, columns, tile) MATRIX(S, input) \
    MATRIX(S, output) MATRIX(S, residual) WEIGHTS(S) BLEND(S) DEPTH(S)
#define ARGUMENTS_pool(P, S) \
    INPUT_POINTER(P) OUTPUT_POINTERS(P) TILES(S) WINDOW(S) TOP(S, average) BOTH_AXES(S, counted_from) \
    BOTH_AXES(S, counted_to)
#define ARGUMENTS_map(P, S) \
    INPUT_POINTER(P) P(const word, other_words, source, OTHER) RESIDUAL_POINTER(P) OUTPUT_POINTERS(P) TILES(S) \
    IMAGE(S, other) IMAGE(S, residual) BLEND(S) TOP(S, formula)
#define ARGUMENTS_copy(P, S) INPUT_POINTER(P) OUTPUT_POINTERS(P) TILES(S) TOP(S, turned)

#define KERNEL_ROLES(X) X(conv) X(winograd) X(depthwise) X(matmul) X(pool) X(map) X(copy)
// clang-format on

#endif
