/* Einsum. Each axis has a label: a letter, or a place in the ellipsis. Operands are multiplied two at a time, and a
 * label is summed as soon as neither the output nor another operand has it. */
#include <string.h>

#include "net/nodes/compose.h"

/* The ellipsis has the first labels, and the letters follow in ASCII's order, which is that of an implicit output. */
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LABEL_COUNT = SNN_MAX_RANK + sizeof letters - 1, MOST_OPERANDS = 32 };

typedef uint64_t label_set;
#define ONLY(label) (UINT64_C(1) << (label))
#define ELLIPSIS (ONLY(SNN_MAX_RANK) - 1)

typedef struct term {
    int count, labels[SNN_MAX_RANK];
} term;

/* It has each label once, and none whose axis had size 1. */
typedef struct operand {
    view v;
    term axes;
    label_set set;
} operand;

typedef struct equation {
    graph *g;
    operand operands[MOST_OPERANDS];
    size_t operand_count;
    term output;
    label_set seen, repeated, kept;
    int64_t sizes[LABEL_COUNT];
} equation;

static snn_status append(term *t, int label) {
    if (t->count == SNN_MAX_RANK)
        return UNSUPPORTED("a tensor would have more than %d axes", SNN_MAX_RANK);
    t->labels[t->count++] = label;
    return SNN_OK;
}

static snn_status append_all(term *t, label_set set) {
    for (; set; set &= set - 1)
        TRY(append(t, __builtin_ctzll(set)));
    return SNN_OK;
}

static label_set set_of(const term *t) {
    label_set set = 0;
    for (int i = 0; i < t->count; i++)
        set |= ONLY(t->labels[i]);
    return set;
}

static int axis_of(const term *t, int label) {
    for (int axis = 0; axis < t->count; axis++)
        if (t->labels[axis] == label)
            return axis;
    return NEW_AXIS;
}

/* Reads letters, spaces and at most one ellipsis, which stands for `hidden` axes. */
static snn_status read_term(const char **text, int hidden, term *t) {
    *t = (term){0};
    for (bool dotted = false; **text; ++*text) {
        const char *letter = strchr(letters, **text);
        if (letter) {
            TRY(append(t, SNN_MAX_RANK + (int)(letter - letters)));
        } else if (!dotted && strncmp(*text, "...", 3) == 0) {
            TRY(append_all(t, ELLIPSIS & ~(ELLIPSIS >> hidden)));
            dotted = true;
            *text += 2;
        } else if (**text != ' ') {
            break;
        }
    }
    return SNN_OK;
}

/* A label that an operand repeats takes its diagonal. */
static snn_status add_operand(equation *e, view v, const term *t) {
    operand *o = &e->operands[e->operand_count++];
    *o = (operand){.v = v};
    for (int axis = 0; axis < v.rank; axis++) {
        const int label = t->labels[axis], first = axis_of(t, label);
        const int64_t size = v.sizes[axis], known = e->seen & ONLY(label) ? e->sizes[label] : 1;
        if (size != v.sizes[first] || (size != known && size != 1 && known != 1))
            return INVALID("axis %d of input %zu has size %" PRId64 ", but its label has %" PRId64 " elsewhere", axis,
                           e->operand_count - 1, size, size != v.sizes[first] ? v.sizes[first] : known);
        e->sizes[label] = size == 1 ? known : size;
        e->repeated |= e->seen & ONLY(label);
        e->seen |= ONLY(label);
        if (first < axis && size != 1) {
            o->v.strides[axis_of(&o->axes, label)] += v.strides[axis];
        } else if (size != 1) {
            o->v.sizes[o->axes.count] = size;
            o->v.strides[o->axes.count] = v.strides[axis];
            TRY(append(&o->axes, label));
        }
    }
    o->v.rank = o->axes.count;
    o->v = snni_tidy(o->v);
    o->set = set_of(&o->axes);
    return SNN_OK;
}

static snn_status read_inputs(const node *n, const char **text, equation *e) {
    for (size_t i = 0; i < n->source->input_count; i++) {
        const view v = snni_input(n, i);
        if (v.type != n->x.type)
            return INVALID("input %zu has the type %s, but must be %s", i, snn_type_name(v.type),
                           snn_type_name(n->x.type));
        if (i > 0 && **text != ',')
            return INVALID("it has no term for input %zu", i);
        *text += i > 0;
        term t;
        const char *ahead = *text;
        TRY(read_term(&ahead, 0, &t));
        TRY(read_term(text, (int)max64(v.rank - t.count, 0), &t));
        if (t.count != v.rank)
            return INVALID("term %zu has %d axes, but its input has the sizes %s", i, t.count,
                           snni_sizes_text(&v).text);
        TRY(add_operand(e, v, &t));
    }
    return SNN_OK;
}

static snn_status read_equation(const node *n, const char *text, equation *e) {
    TRY(read_inputs(n, &text, e));
    if (strncmp(text, "->", 2) == 0) {
        text += 2;
        TRY(read_term(&text, __builtin_popcountll(e->seen & ELLIPSIS), &e->output));
    } else {
        TRY(append_all(&e->output, e->seen & (ELLIPSIS | ~e->repeated)));
    }
    if (*text)
        return INVALID("'%s' is left over", text);
    e->kept = set_of(&e->output);
    if (e->kept & ~e->seen || __builtin_popcountll(e->kept) != e->output.count)
        return INVALID("the output repeats a label, or has one that no input has");
    return SNN_OK;
}

/* With an axis for each label of the term, of size 1 if the operand lacks it. It must have no others. */
static view in_order(const operand *o, const term *t) {
    int order[SNN_MAX_RANK];
    for (int i = 0; i < t->count; i++)
        order[i] = axis_of(&o->axes, t->labels[i]);
    return snni_permute(o->v, t->count, order);
}

/* Appends those of an operand's labels that are in the set, in its own order, which is most often that of memory. */
static snn_status append_from(term *t, const operand *o, label_set set) {
    for (int axis = 0; axis < o->axes.count; axis++)
        if (set & ONLY(o->axes.labels[axis]))
            TRY(append(t, o->axes.labels[axis]));
    return SNN_OK;
}

static int64_t elements_of(const equation *e, label_set set) {
    int64_t elements = 1;
    for (; set; set &= set - 1)
        elements = size_mul(elements, e->sizes[__builtin_ctzll(set)]);
    return elements;
}

static snn_status sum_all_but(graph *g, label_set kept, operand *o) {
    unsigned axes = 0;
    term rest = {0};
    for (int axis = 0; axis < o->axes.count; axis++)
        axes |= kept & ONLY(o->axes.labels[axis]) ? 0 : 1U << axis;
    if (axes)
        TRY(snni_reduce(g, SNN_REDUCE_SUM, axes, &o->v));
    TRY(append_from(&rest, o, kept));
    *o = (operand){snni_drop_axes(o->v, axes), rest, o->set & kept};
    return SNN_OK;
}

/* As [batch, rows, columns]. The labels that both factors have are in the order of `a`. */
static snn_status as_matrices(const equation *e, const operand *o, const operand *a, const label_set sets[3], view *v) {
    term t = {0};
    view shape = {.rank = 3};
    for (int i = 0; i < 3; i++) {
        TRY(append_from(&t, sets[i] & a->set ? a : o, sets[i]));
        shape.sizes[i] = elements_of(e, sets[i]);
    }
    *v = in_order(o, &t);
    TRY(snni_reshape(e->g, v, shape));
    return snni_arrange(e->g, v, NEW_AXIS);
}

/* Replaces `a` with the product, summed over the labels that are not `kept`. */
static snn_status contract(const equation *e, label_set kept, operand *a, operand b) {
    TRY(sum_all_but(e->g, kept | b.set, a));
    TRY(sum_all_but(e->g, kept | a->set, &b));
    const label_set both = a->set & b.set, batch = both & kept, k = both & ~kept, m = a->set & ~both, n = b.set & ~both;
    operand result = {.set = batch | m | n};
    TRY(append_from(&result.axes, a, k ? batch : a->set));
    TRY(append_from(&result.axes, a, k ? m : 0));
    TRY(append_from(&result.axes, &b, n));
    if (k) {
        step s = snni_new_step(STEP_MATMUL, a->v);
        TRY(as_matrices(e, a, a, (const label_set[]){batch, m, k}, &s.slots[INPUT]));
        TRY(as_matrices(e, &b, a, (const label_set[]){batch, k, n}, &s.slots[OTHER]));
        TRY(snni_compute(e->g, &s, NULL, &result.v));
        view shape = {.rank = result.axes.count};
        for (int axis = 0; axis < shape.rank; axis++)
            shape.sizes[axis] = e->sizes[result.axes.labels[axis]];
        TRY(snni_reshape(e->g, &result.v, shape));
    } else {
        TRY(snni_combine(e->g, SNN_BINARY_MUL, in_order(a, &result.axes), in_order(&b, &result.axes), &result.v));
    }
    *a = result;
    return SNN_OK;
}

/* The labels that the output or an operand has, but for the first operand and one other. */
static label_set needed_without(const equation *e, size_t other) {
    label_set set = e->kept;
    for (size_t i = 1; i < e->operand_count; i++)
        set |= i == other ? 0 : e->operands[i].set;
    return set;
}

static int64_t product_size(const equation *e, size_t other) {
    return elements_of(e, (e->operands[0].set | e->operands[other].set) & needed_without(e, other));
}

snn_status snni_node_einsum(const node *n, view *y) {
    const model_attribute *text = snni_attribute(n->source, "equation");
    if (!text)
        return INVALID("equation is missing");
    if (n->source->input_count > MOST_OPERANDS)
        return UNSUPPORTED("its inputs pass the limit of %d", MOST_OPERANDS);
    equation e = {.g = n->g};
    TRY(snni_within("equation", read_equation(n, text->string, &e)));
    while (e.operand_count > 1) {
        size_t best = 1;
        for (size_t i = 2; i < e.operand_count; i++)
            best = product_size(&e, i) < product_size(&e, best) ? i : best;
        TRY(contract(&e, needed_without(&e, best), &e.operands[0], e.operands[best]));
        e.operands[best] = e.operands[--e.operand_count];
    }
    TRY(sum_all_but(n->g, e.kept, &e.operands[0]));
    *y = in_order(&e.operands[0], &e.output);
    return SNN_OK;
}
