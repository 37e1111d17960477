/* What a model needs that snn lacks, found before there is any device or shape. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/nodes/node.h"

typedef struct survey {
    snn_model *model;
    FILE *list;
    size_t count;
    bool *known; /* For each value, whether it is known at compile time. */
} survey;

__attribute__((format(printf, 3, 4))) static void lacks(survey *s, const model_node *source, const char *format, ...) {
    s->count++;
    fputs("\n  ", s->list);
    if (source)
        fprintf(s->list, "node '%s' (%s): ", source->name, source->kind);
    va_list args;
    va_start(args, format);
    vfprintf(s->list, format, args);
    va_end(args);
}

static snn_status check_counts(const model_node *source, const onnx_operator *op) {
    const bool any = op->most_inputs == ANY_COUNT;
    if (source->input_count < op->least_inputs || (!any && source->input_count > op->most_inputs))
        return INVALID("it has %zu inputs, which is too %s", source->input_count,
                       source->input_count < op->least_inputs ? "few" : "many");
    if (source->output_count == 0 || (op->most_outputs != ANY_COUNT && source->output_count > op->most_outputs))
        return INVALID("it has %zu outputs, which is too %s", source->output_count,
                       source->output_count ? "many" : "few");
    for (size_t i = 0; i < (any ? source->input_count : op->least_inputs); i++)
        if (source->inputs[i] == NO_VALUE)
            return INVALID("input %zu is left out, but is not optional", i);
    return SNN_OK;
}

/* The letter of an attribute's kind in its operator's entry; 0 if it has no such attribute. */
static char letter_of(const onnx_operator *op, const char *name) {
    for (const char *word = op->attributes; *word;) {
        const size_t length = strcspn(word, " ");
        if (strlen(name) == length - 2 && memcmp(name, word + 2, length - 2) == 0)
            return *word;
        word += length + strspn(word + length, " ");
    }
    return 0;
}

static snn_status check_attributes(survey *s, const model_node *source, const onnx_operator *op) {
    static const char letters[] = {
        [ATTRIBUTE_INT] = 'i',    [ATTRIBUTE_FLOAT] = 'f',  [ATTRIBUTE_STRING] = 's', [ATTRIBUTE_INTS] = 'I',
        [ATTRIBUTE_FLOATS] = 'F', [ATTRIBUTE_TENSOR] = 't', [ATTRIBUTE_OTHER] = '?'};
    for (size_t i = 0; i < source->attribute_count; i++) {
        const model_attribute *a = &source->attributes[i];
        const char wanted = letter_of(op, a->name);
        if (!wanted)
            lacks(s, source, "the attribute %s", a->name);
        else if (wanted == 't' && a->kind == ATTRIBUTE_OTHER)
            lacks(s, source, "the type of its %s", a->name);
        else if (wanted != letters[a->kind])
            return INVALID("the attribute %s has the wrong type", a->name);
    }
    return SNN_OK;
}

static bool is(const model_node *source, const char *kind) {
    return strcmp(source->kind, kind) == 0;
}

/* A weight, or a Constant's tensor; else it has no type. */
static const model_tensor *tensor_of(const snn_model *model, size_t value) {
    const model_value *v = &model->values[value];
    const model_node *writer = v->producer == NO_VALUE ? NULL : &model->nodes[v->producer];
    const model_attribute *a = writer && is(writer, "Constant") ? snni_attribute(writer, "value") : NULL;
    return a && a->kind == ATTRIBUTE_TENSOR ? &a->tensor : &v->weight;
}

/* As far as the model says; else 0. */
static int64_t rank_of(const snn_model *model, size_t value) {
    const size_t input = model->input_count ? value - model->inputs[0].value : 0;
    return input < model->input_count ? (int64_t)model->inputs[input].port.rank : tensor_of(model, value)->tensor.rank;
}

static bool is_set(const model_tensor *flag) {
    uint64_t bytes;
    return flag->tensor.type == SNN_U8 && snn_tensor_bytes(&flag->tensor, &bytes) == SNN_OK && bytes == 1 &&
           *(const uint8_t *)flag->data;
}

static bool trains(const snn_model *model, const model_node *source) {
    if (is(source, "Dropout") && source->input_count == 3 && source->inputs[2] != NO_VALUE)
        return is_set(tensor_of(model, source->inputs[2]));
    bool training = snni_int(source, "training_mode", 0);
    for (size_t i = 1; is(source, "BatchNormalization") && i < source->output_count; i++)
        training |= snni_is_read(model, source, i);
    return training;
}

static bool casts_to_bool(const model_node *source) {
    return is(source, "Cast") && snni_int(source, "to", 0) == CAST_TO_BOOL;
}

static void check_features(survey *s, const model_node *source) {
    const snn_model *model = s->model;
    const model_attribute *taps = snni_attribute(source, "kernel_shape");
    if ((taps && taps->count > 2) ||
        ((is(source, "Conv") || is(source, "ConvTranspose")) && rank_of(model, source->inputs[1]) > 4))
        lacks(s, source, "windows of more than two axes");
    if (is(source, "MaxPool") && snni_is_read(model, source, 1))
        lacks(s, source, "the indices");
    if (is(source, "Dropout") && snni_is_read(model, source, 1))
        lacks(s, source, "the mask");
    if (trains(model, source))
        lacks(s, source, "training mode");
    if (snni_string_is(source, "mode", "cubic"))
        lacks(s, source, "cubic interpolation");
    if (snni_int(source, "antialias", 0))
        lacks(s, source, "antialiasing");
    if (snni_string_is(source, "coordinate_transformation_mode", "tf_crop_and_resize"))
        lacks(s, source, "cropping");
    if (is(source, "Cast") && !casts_to_bool(source) && snni_cast_target(snni_int(source, "to", 0)) == SNN_TYPE_NONE)
        lacks(s, source, "casts to ONNX's type %" PRId64, snni_int(source, "to", 0));
}

static snn_status check_node(survey *s, const model_node *source) {
    const onnx_operator *op = snni_find_operator(source);
    if (!op) {
        lacks(s, source, "the operator%s%s", *source->domain ? ", of the domain " : "", source->domain);
        return SNN_OK;
    }
    TRY(check_counts(source, op));
    TRY(check_attributes(s, source, op));
    check_features(s, source);
    bool known = true;
    for (size_t i = 0; i < source->input_count; i++) {
        if (source->inputs[i] == NO_VALUE)
            continue;
        const model_value *v = &s->model->values[source->inputs[i]];
        known &= s->known[source->inputs[i]];
        if (v->bad_type && v->producer == NO_VALUE)
            lacks(s, source, "the type %s, of '%s'", v->bad_type, v->name);
    }
    if (!known && op->flags & ONLY_FOLDS)
        lacks(s, source, "the operator, but for constants and sizes");
    if (!known && casts_to_bool(source))
        lacks(s, source, "casts to bool, but for constants and sizes");
    for (size_t i = 0; i < source->output_count; i++)
        if (source->outputs[i] != NO_VALUE)
            s->known[source->outputs[i]] = known || op->flags & READS_SIZES;
    return SNN_OK;
}

/* Marks the weights, and the values that a shape or a setting comes from. */
static void find_settings(survey *s) {
    snn_model *model = s->model;
    for (size_t n = model->node_count; n-- > 0;) {
        const model_node *source = &model->nodes[n];
        const onnx_operator *op = snni_find_operator(source);
        bool wanted = false;
        for (size_t i = 0; i < source->output_count; i++)
            wanted |= source->outputs[i] != NO_VALUE && s->known[source->outputs[i]];
        for (size_t i = 0; op && !(op->flags & READS_SIZES) && i < source->input_count; i++)
            if (source->inputs[i] != NO_VALUE && (wanted || (i < 8 && op->settings >> i & 1)))
                s->known[source->inputs[i]] = true;
    }
    for (size_t i = 0; i < model->input_count; i++)
        model->inputs[i].port.needs_value = s->known[model->inputs[i].value];
    for (size_t i = 0; i < model->value_count; i++)
        s->known[i] |= model->values[i].weight.tensor.type != SNN_TYPE_NONE;
}

static void check_port(survey *s, const char *side, const model_port *port) {
    const model_value *v = &s->model->values[port->value];
    if (v->bad_type)
        lacks(s, NULL, "%s '%s': the type %s", side, v->name, v->bad_type);
}

static snn_status check_model(survey *s) {
    const snn_model *model = s->model;
    const bool in_range = model->opset >= FIRST_OPSET && model->opset <= LAST_OPSET;
    if (!in_range)
        lacks(s, NULL, "opset %" PRId64 "; snn has %d to %d, and onnx.version_converter changes a model's",
              model->opset, FIRST_OPSET, LAST_OPSET);
    find_settings(s);
    /* The others are listed with the nodes that read them. */
    for (size_t i = 0; i < model->input_count; i++)
        if (model->values[model->inputs[i].value].readers == 0)
            check_port(s, "input", &model->inputs[i]);
    for (size_t i = 0; i < model->node_count; i++) {
        /* In another opset, an operator may rightly have another form. */
        const model_node *source = &model->nodes[i];
        if (in_range || !snni_find_operator(source))
            TRY(snni_in_node(source->name, source->kind, check_node(s, source)));
    }
    for (size_t i = 0; i < model->output_count; i++)
        check_port(s, "output", &model->outputs[i]);
    return SNN_OK;
}

snn_status snni_check_coverage(snn_model *model) {
    char *text = NULL;
    size_t length;
    survey s = {model, open_memstream(&text, &length), 0, calloc(model->value_count + 1, sizeof(bool))};
    snn_status status = s.list && s.known ? check_model(&s) : NO_HOST_MEMORY();
    if (s.list && fclose(s.list) != 0 && status == SNN_OK)
        status = NO_HOST_MEMORY();
    if (status == SNN_OK && s.count)
        status = text ? UNSUPPORTED("it needs what snn lacks:%s", text) : NO_HOST_MEMORY();
    free(text);
    free(s.known);
    return status;
}
