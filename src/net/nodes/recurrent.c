/* RNN, GRU and LSTM, unrolled. One product takes the inputs of all time steps, and each step adds that of its state.
 *
 * With sequence_lens, every sequence still runs to the end, and gathers pick the states that count. So nothing that
 * lies past a sequence's end, even NaN, reaches a result. */
#include <string.h>
#include <strings.h>

#include "net/nodes/compose.h"

/* Each takes some ten steps, and a few kilobytes for each of those while compiling. */
enum { MOST_TIME_STEPS = 4096 };

enum { IN_X, IN_W, IN_R, IN_B, IN_LENGTHS, IN_H, IN_C, IN_P, INPUT_COUNT };

typedef struct layer {
    graph *g;
    const model_node *source;
    int gates;
    int64_t time_steps, batch, hidden, directions;
    view inputs[INPUT_COUNT]; /* With time or the direction first. Only the lengths and P may be absent. */
    snn_activation functions[2][3];
    view time, remaining; /* [time, 1], and [time, batch]: the steps from each to its sequence's end, or 0. */
} layer;

/* One direction, at one time. */
typedef struct cell {
    const layer *layer;
    const snn_activation *functions;
    view r, state_bias, peepholes; /* R is transposed. */
    view h, c;
} cell;

/* One with a default for alpha takes the next number of activation_alpha. */
static const struct {
    const char *name;
    snn_activation_kind kind;
    float alpha;
} known_functions[] = {{"Sigmoid", SNN_ACTIVATION_SIGMOID, 0},
                       {"Tanh", SNN_ACTIVATION_TANH, 0},
                       {"Relu", SNN_ACTIVATION_RELU, 0},
                       {"Softplus", SNN_ACTIVATION_SOFTPLUS, 0},
                       {"Elu", SNN_ACTIVATION_ELU, 1},
                       {"LeakyRelu", SNN_ACTIVATION_LEAKY_RELU, 0.01F},
                       {"HardSigmoid", SNN_ACTIVATION_HARD_SIGMOID, 0.2F}};

static double next_coefficient(const layer *l, const char *name, size_t *used, double otherwise) {
    const model_attribute *a = snni_attribute(l->source, name);
    return a && *used < a->count ? a->floats[(*used)++] : otherwise;
}

/* Takes the first name off a list that is parted by commas. */
static snn_status read_function(const layer *l, const char **names, size_t used[2], snn_activation *f) {
    const size_t length = strcspn(*names, ",");
    for (size_t i = 0; i < COUNT_OF(known_functions); i++) {
        if (strlen(known_functions[i].name) != length || strncasecmp(known_functions[i].name, *names, length) != 0)
            continue;
        *f = (snn_activation){.kind = known_functions[i].kind};
        if (known_functions[i].alpha != 0)
            f->alpha = next_coefficient(l, "activation_alpha", &used[0], known_functions[i].alpha);
        if (f->kind == SNN_ACTIVATION_HARD_SIGMOID)
            f->beta = next_coefficient(l, "activation_beta", &used[1], 0.5);
        if (f->kind == SNN_ACTIVATION_ELU && f->alpha == 0)
            f->kind = SNN_ACTIVATION_RELU;
        *names += length + ((*names)[length] == ',');
        return SNN_OK;
    }
    return length ? UNSUPPORTED("snn lacks the activation %.*s", (int)length, *names)
                  : INVALID("activations has too few names");
}

static snn_status read_functions(layer *l) {
    const model_attribute *given = snni_attribute(l->source, "activations");
    const char *usual = l->gates == CELL_RNN ? "Tanh" : "Sigmoid,Tanh,Tanh", *names = given ? given->string : NULL;
    size_t used[2] = {0, 0};
    for (int direction = 0; direction < l->directions; direction++) {
        names = given ? names : usual;
        for (int i = 0; i < max64(l->gates - 1, 1); i++)
            TRY(read_function(l, &names, used, &l->functions[direction][i]));
    }
    return SNN_OK;
}

static view swapped_if(bool swap, view v) {
    return swap ? snni_permute(v, 3, (const int[]){1, 0, 2}) : v;
}

static snn_status read_inputs(const node *n, bool batch_first, layer *l) {
    static const char *const names[] = {"X", "W", "R", "B", "sequence_lens", "initial_h", "initial_c", "P"};
    const view r = snni_input(n, IN_R);
    TRY(snni_check_rank("X", &n->x, 3, 3));
    TRY(snni_check_rank("R", &r, 3, 3));
    if (!snni_type_is_float(n->x.type))
        return INVALID("X has the type %s, but must hold reals", snn_type_name(n->x.type));
    const view x = l->inputs[IN_X] = swapped_if(batch_first, n->x);
    const int64_t d = l->directions, h = l->hidden = r.sizes[2], rows = l->gates * h;
    l->time_steps = x.sizes[0];
    l->batch = x.sizes[1];
    if (snni_int(n->source, "hidden_size", h) != h)
        return INVALID("hidden_size does not match the sizes of R, %s", snni_sizes_text(&r).text);
    if (l->time_steps > MOST_TIME_STEPS)
        return UNSUPPORTED("its %" PRId64 " time steps pass the limit of %d", l->time_steps, MOST_TIME_STEPS);
    const view state = {x.type, 3, .sizes = {batch_first ? l->batch : d, batch_first ? d : l->batch, h}};
    const view shapes[] = {[IN_W] = {x.type, 3, .sizes = {d, rows, x.sizes[2]}},
                           [IN_R] = {x.type, 3, .sizes = {d, rows, h}},
                           [IN_B] = {x.type, 2, .sizes = {d, 2 * rows}},
                           [IN_LENGTHS] = {SNN_I32, 1, .sizes = {l->batch}},
                           [IN_H] = state,
                           [IN_C] = state,
                           [IN_P] = {x.type, 2, .sizes = {d, 3 * h}}};
    for (size_t i = IN_W; i < INPUT_COUNT; i++) {
        view v = snni_input(n, i);
        if (is_present(&v))
            TRY(snni_check_like(names[i], &v, shapes[i]));
        else if (i != IN_LENGTHS && i != IN_P)
            TRY(snni_zeros(n->g, shapes[i], &v));
        l->inputs[i] = swapped_if(batch_first && (i == IN_H || i == IN_C), v);
    }
    return SNN_OK;
}

static snn_status read_lengths(layer *l) {
    view *lengths = &l->inputs[IN_LENGTHS];
    double length;
    if (snni_is_scalar(l->g, lengths, &length) && length == (double)l->time_steps)
        *lengths = (view){0};
    if (!is_present(lengths))
        return SNN_OK;
    TRY(snni_within("sequence_lens", snni_require_indices(l->g, *lengths, 0, l->time_steps)));
    TRY(snni_cast(l->g, lengths, SNN_I64));
    TRY(snni_count_up(l->g, l->time_steps, &l->time));
    l->time = snni_insert_axis(l->time, 1);
    TRY(snni_combine(l->g, SNN_BINARY_SUB, *lengths, l->time, &l->remaining));
    return snni_combine_with(l->g, SNN_BINARY_MAX, 0, &l->remaining);
}

static view at(view v, int64_t index) {
    return snni_drop_axes(snni_slice(v, 0, index, 1, 1), 1);
}

static view transposed(view v) {
    return snni_permute(v, 2, (const int[]){1, 0});
}

/* Some of the gates, which lie along the last axis. */
static view gates_of(const layer *l, view v, int first, int count) {
    return snni_slice(v, v.rank - 1, first * l->hidden, count * l->hidden, 1);
}

/* Replaces [time, batch, element] with each sequence's rows at `times`, which is [..., batch]. */
static snn_status pick(const layer *l, view times, view *v) {
    view sequences;
    TRY(snni_count_up(l->g, l->batch, &sequences));
    TRY(snni_combine_with(l->g, SNN_BINARY_MUL, (double)l->batch, &times));
    TRY(snni_combine(l->g, SNN_BINARY_ADD, times, sequences, &times));
    TRY(snni_reshape(l->g, v, (view){.rank = 2, .sizes = {v->sizes[0] * l->batch, v->sizes[2]}}));
    return snni_take(l->g, *v, 0, times, v);
}

/* a b + term, where the term is a bias or a residual. */
static snn_status product(graph *g, view a, view b, slot which, view term, view *y) {
    TRY(snni_arrange(g, &a, NEW_AXIS));
    step s = snni_new_step(STEP_MATMUL, a);
    s.slots[OTHER] = b;
    s.slots[which] = term;
    s.params.matmul.beta = which == RESIDUAL;
    return snni_compute(g, &s, NULL, y);
}

static snn_status activate(const cell *c, int function, view *v) {
    const double clip = snni_float(c->layer->source, "clip", INFINITY);
    if (clip != INFINITY)
        TRY(snni_within("clip", snni_clamp(c->layer->g, -clip, clip, v)));
    return snni_apply_with(c->layer->g, c->functions[function], v);
}

static snn_status complement(graph *g, view gate, view *y) {
    TRY(snni_scalar(g, gate.type, 1, y));
    return snni_combine(g, SNN_BINARY_SUB, *y, gate, y);
}

/* A cell's state is a long sum, whose small terms 16 bits would lose. */
static void keep_wide(const view *v) {
    if (v->block->kind == BLOCK_INNER && snn_type_size(v->block->type) < sizeof(float))
        v->block->type = SNN_F32;
}

/* state = keep state + admit candidate */
static snn_status update(graph *g, view keep, view admit, view candidate, view *state) {
    TRY(snni_combine(g, SNN_BINARY_MUL, keep, *state, state));
    keep_wide(state);
    TRY(snni_combine(g, SNN_BINARY_MUL, admit, candidate, &candidate));
    return snni_combine(g, SNN_BINARY_ADD, *state, candidate, state);
}

static snn_status advance_rnn(cell *c, view x) {
    TRY(product(c->layer->g, c->h, c->r, RESIDUAL, x, &c->h));
    return activate(c, 0, &c->h);
}

/* The gates are update, reset and candidate. */
static snn_status advance_gru(cell *c, view x) {
    const layer *l = c->layer;
    view gates, candidate, admit;
    TRY(product(l->g, c->h, gates_of(l, c->r, 0, 2), RESIDUAL, gates_of(l, x, 0, 2), &gates));
    TRY(activate(c, 0, &gates));
    const view keep = gates_of(l, gates, 0, 1), reset = gates_of(l, gates, 1, 1), r = gates_of(l, c->r, 2, 1);
    if (is_present(&c->state_bias)) {
        TRY(product(l->g, c->h, r, BIAS, c->state_bias, &candidate));
        TRY(snni_combine(l->g, SNN_BINARY_MUL, candidate, reset, &candidate));
        TRY(snni_combine(l->g, SNN_BINARY_ADD, candidate, gates_of(l, x, 2, 1), &candidate));
    } else {
        TRY(snni_combine(l->g, SNN_BINARY_MUL, c->h, reset, &candidate));
        TRY(product(l->g, candidate, r, RESIDUAL, gates_of(l, x, 2, 1), &candidate));
    }
    TRY(activate(c, 1, &candidate));
    TRY(complement(l->g, keep, &admit));
    return update(l->g, keep, admit, candidate, &c->h);
}

/* One of an LSTM's first three gates. With no peepholes, those have been activated together. */
static snn_status lstm_gate(const cell *c, view gates, int index, view *gate) {
    const layer *l = c->layer;
    *gate = gates_of(l, gates, index, 1);
    if (!is_present(&c->peepholes))
        return SNN_OK;
    view seen;
    TRY(snni_combine(l->g, SNN_BINARY_MUL, c->c, gates_of(l, c->peepholes, index, 1), &seen));
    TRY(snni_combine(l->g, SNN_BINARY_ADD, *gate, seen, gate));
    return activate(c, 0, gate);
}

/* The gates are input, output, forget and candidate. */
static snn_status advance_lstm(cell *c, view x) {
    const layer *l = c->layer;
    view sums, admit, keep, show;
    TRY(product(l->g, c->h, c->r, RESIDUAL, x, &sums));
    view gates = gates_of(l, sums, 0, 3), candidate = gates_of(l, sums, 3, 1);
    if (!is_present(&c->peepholes))
        TRY(activate(c, 0, &gates));
    TRY(activate(c, 1, &candidate));
    TRY(lstm_gate(c, gates, 0, &admit));
    TRY(snni_int(l->source, "input_forget", 0) ? complement(l->g, admit, &keep) : lstm_gate(c, gates, 2, &keep));
    TRY(update(l->g, keep, admit, candidate, &c->c));
    keep_wide(&c->c);
    TRY(lstm_gate(c, gates, 1, &show));
    c->h = c->c;
    TRY(snni_apply_with(l->g, c->functions[2], &c->h));
    return snni_combine(l->g, SNN_BINARY_MUL, show, c->h, &c->h);
}

/* Gives the inputs' share of every gate, in the order that the steps are taken. */
static snn_status begin(const layer *l, int direction, bool backward, cell *c, view *shares) {
    const view *in = l->inputs, biases = at(in[IN_B], direction);
    *c = (cell){l, l->functions[direction], transposed(at(in[IN_R], direction)), .h = at(in[IN_H], direction),
                .c = at(in[IN_C], direction)};
    TRY(snni_arrange(l->g, &c->r, NEW_AXIS));
    if (is_present(&in[IN_P]))
        c->peepholes = at(in[IN_P], direction);
    const bool apart = l->gates == CELL_GRU && snni_int(l->source, "linear_before_reset", 0);
    view bias[] = {gates_of(l, biases, 0, l->gates - apart), gates_of(l, biases, 2, 1)};
    TRY(snni_combine(l->g, SNN_BINARY_ADD, bias[0], gates_of(l, biases, l->gates, l->gates - apart), &bias[0]));
    if (apart)
        c->state_bias = gates_of(l, biases, 5, 1);
    view x = in[IN_X], w = transposed(at(in[IN_W], direction)), joined;
    TRY(snni_concatenate(l->g, bias, 1 + apart, 0, &joined));
    if (backward && is_present(&in[IN_LENGTHS])) {
        view times = l->remaining;
        TRY(snni_combine_with(l->g, SNN_BINARY_SUB, 1, &times));
        TRY(pick(l, times, &x));
    }
    TRY(snni_arrange(l->g, &w, NEW_AXIS));
    TRY(product(l->g, x, w, BIAS, joined, shares));
    *shares = backward && !is_present(&in[IN_LENGTHS]) ? reversed(*shares, 0) : *shares;
    return SNN_OK;
}

/* Row 0 of a history is zeros, and row t + 1 is the state after step t. */
static snn_status pick_results(const layer *l, bool backward, const view *cells, view results[3]) {
    view times = l->remaining, next = l->time;
    if (!backward) {
        TRY(snni_combine_with(l->g, SNN_BINARY_MIN, 1, &times));
        TRY(snni_combine_with(l->g, SNN_BINARY_ADD, 1, &next));
        TRY(snni_combine(l->g, SNN_BINARY_MUL, times, next, &times));
    }
    results[1] = results[0];
    TRY(pick(l, times, &results[0]));
    TRY(pick(l, l->inputs[IN_LENGTHS], &results[1]));
    if (l->gates != CELL_LSTM)
        return SNN_OK;
    TRY(snni_concatenate(l->g, cells, (size_t)l->time_steps + 1, 0, &results[2]));
    return pick(l, l->inputs[IN_LENGTHS], &results[2]);
}

/* Gives one direction's part of each of the node's outputs. */
static snn_status run_direction(const layer *l, int direction, bool backward, view results[3]) {
    const size_t rows = (size_t)l->time_steps + 1;
    view shares, *states = snni_scratch(l->g, 2 * rows, sizeof *states);
    if (!states)
        return NO_HOST_MEMORY();
    view *cells = states + rows;
    cell c;
    TRY(begin(l, direction, backward, &c, &shares));
    TRY(snni_zeros(l->g, snni_insert_axis(c.h, 0), &states[0]));
    cells[0] = states[0];
    for (int64_t t = 0; t < l->time_steps; t++) {
        TRY((l->gates == CELL_LSTM  ? advance_lstm
             : l->gates == CELL_GRU ? advance_gru
                                    : advance_rnn)(&c, at(shares, t)));
        states[t + 1] = snni_insert_axis(c.h, 0);
        cells[t + 1] = snni_insert_axis(c.c, 0);
    }
    TRY(snni_concatenate(l->g, states, rows, 0, &results[0]));
    results[1] = c.h;
    results[2] = c.c;
    if (is_present(&l->inputs[IN_LENGTHS]))
        return pick_results(l, backward, cells, results);
    results[0] = snni_slice(results[0], 0, backward ? l->time_steps : 1, l->time_steps, backward ? -1 : 1);
    return SNN_OK;
}

snn_status snni_node_recurrent(const node *n, view *y) {
    enum { FORWARD, REVERSE, BIDIRECTIONAL };
    int way;
    TRY(snni_choice(n, "direction", "forward, reverse, bidirectional", &way));
    const bool batch_first = snni_int(n->source, "layout", 0);
    layer l = {n->g, n->source, n->code, .directions = way == BIDIRECTIONAL ? 2 : 1};
    TRY(read_functions(&l));
    TRY(read_inputs(n, batch_first, &l));
    TRY(read_lengths(&l));
    view results[2][3];
    for (int direction = 0; direction < l.directions; direction++)
        TRY(run_direction(&l, direction, direction || way == REVERSE, results[direction]));
    for (size_t output = 0; output < 3; output++) {
        const int axis = output == 0;
        view parts[2], joined;
        for (int direction = 0; direction < l.directions; direction++)
            parts[direction] = snni_insert_axis(results[direction][output], axis);
        TRY(snni_concatenate(n->g, parts, (size_t)l.directions, axis, &joined));
        if (output == 0)
            *y = batch_first ? snni_permute(joined, 4, (const int[]){2, 0, 1, 3}) : joined;
        else
            snni_set_output(n, output, swapped_if(batch_first, joined));
    }
    return SNN_OK;
}
