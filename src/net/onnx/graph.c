/* The graph's values, and the names that join nodes, weights, inputs and outputs. */
#include <search.h>

#include "net/onnx/import.h"

typedef struct {
    snn_model *model;
    const Snni__GraphProto *proto;
    const snn_model_options *options;
    external_source *source;
    void *names; /* A search tree of the values. A hash table would let a file choose its collisions. */
} graph;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const model_value *)a)->name, ((const model_value *)b)->name);
}

static model_value *find(const graph *g, const char *name) {
    model_value **found = tfind(&(model_value){.name = name}, &g->names, compare_names);
    return found ? *found : NULL;
}

static snn_status define(graph *g, const char *name, size_t producer, size_t *index) {
    if (!*name)
        return INVALID("an input or a weight has no name");
    *index = g->model->value_count++;
    model_value *value = &g->model->values[*index];
    *value = (model_value){.name = name, .producer = producer};
    model_value **found = tsearch(value, &g->names, compare_names);
    if (!found)
        return NO_HOST_MEMORY();
    return *found == value ? SNN_OK : INVALID("two values are named \"%s\"", name);
}

static snn_status use(graph *g, const char *name, size_t *index) {
    model_value *value = find(g, name);
    if (!value)
        return INVALID("no input, weight or node gives \"%s\"", name);
    value->readers++;
    *index = (size_t)(value - g->model->values);
    return SNN_OK;
}

static snn_status import_weights(graph *g) {
    size_t index;
    for (size_t i = 0; i < g->proto->n_initializer; i++) {
        Snni__TensorProto *proto = g->proto->initializer[i];
        TRY(define(g, printable(proto->name), NO_VALUE, &index));
        model_value *value = &g->model->values[index];
        TRY(about("weight", value->name,
                  snni_import_tensor(proto, g->model->storage, g->source, &value->weight, &value->bad_type)));
    }
    for (size_t i = 0; i < g->proto->n_sparse_initializer; i++) {
        const Snni__TensorProto *elements = g->proto->sparse_initializer[i]->values;
        TRY(define(g, printable(elements ? elements->name : NULL), NO_VALUE, &index));
        g->model->values[index].bad_type = "sparse tensor";
    }
    return SNN_OK;
}

static snn_status describe_shape(const Snni__TensorShapeProto *shape, snn_model_port *port) {
    port->rank = (int32_t)shape->n_dim;
    for (size_t i = 0; i < shape->n_dim; i++) {
        const Snni__TensorShapeProto__Dimension *size = shape->dim[i];
        /* Some exporters write -1 for an open size. */
        const bool stated = size->value_case == SNNI__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        port->sizes[i] = stated ? max64(size->dim_value, -1) : -1;
        if (size->value_case == SNNI__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
            port->symbols[i] = printable(size->dim_param);
    }
    return snni_check_sizes(port->sizes, shape->n_dim);
}

static snn_status describe(const Snni__TypeProto *type, model_value *value, snn_model_port *port) {
    *port = (snn_model_port)SNN_MODEL_PORT_INIT;
    port->name = value->name;
    port->rank = -1;
    for (size_t i = 0; i < SNN_MAX_RANK; i++)
        port->symbols[i] = "";
    if (!type || type->value_case == SNNI__TYPE_PROTO__VALUE__NOT_SET)
        return SNN_OK;
    if (type->value_case != SNNI__TYPE_PROTO__VALUE_TENSOR_TYPE) {
        value->bad_type = type->value_case == SNNI__TYPE_PROTO__VALUE_SEQUENCE_TYPE   ? "sequence"
                          : type->value_case == SNNI__TYPE_PROTO__VALUE_MAP_TYPE      ? "map"
                          : type->value_case == SNNI__TYPE_PROTO__VALUE_OPTIONAL_TYPE ? "optional"
                                                                                      : "sparse tensor";
        return SNN_OK;
    }
    const Snni__TypeProto__Tensor *tensor = type->tensor_type;
    if (tensor->elem_type != SNNI__TENSOR_PROTO__DATA_TYPE__UNDEFINED)
        port->type = snni_onnx_type(tensor->elem_type, &value->bad_type);
    port->is_bool = tensor->elem_type == SNNI__TENSOR_PROTO__DATA_TYPE__BOOL;
    if (tensor->shape && tensor->shape->n_dim > SNN_MAX_RANK)
        value->bad_type = TOO_MANY_AXES;
    else if (tensor->shape)
        return describe_shape(tensor->shape, port);
    return SNN_OK;
}

static snn_status import_inputs(graph *g) {
    snn_model *model = g->model;
    const model_value *after_weights = model->values + model->value_count;
    for (size_t i = 0; i < g->proto->n_input; i++) {
        const char *name = printable(g->proto->input[i]->name);
        /* Older models list every weight as an input too. */
        const model_value *weight = find(g, name);
        if (weight && weight < after_weights)
            continue;
        model_port *input = &model->inputs[model->input_count++];
        TRY(define(g, name, NO_VALUE, &input->value));
        model_value *value = &model->values[input->value];
        TRY(about("input", name, describe(g->proto->input[i]->type, value, &input->port)));
        if (input->port.type == SNN_TYPE_NONE && !value->bad_type)
            return INVALID("input \"%s\" has no type", name);
    }
    return SNN_OK;
}

static const Snni__TypeProto *declared_type(const graph *g, const char *name) {
    for (size_t i = 0; i < g->proto->n_output; i++)
        if (strcmp(printable(g->proto->output[i]->name), name) == 0)
            return g->proto->output[i]->type;
    return NULL;
}

static snn_status import_outputs(graph *g) {
    const size_t chosen = g->options->output_count, count = chosen ? chosen : g->proto->n_output;
    g->model->outputs = snni_storage_take(g->model->storage, count, sizeof *g->model->outputs);
    if (!g->model->outputs)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < count; i++) {
        const char *name = chosen ? g->options->output_names[i] : printable(g->proto->output[i]->name);
        const Snni__TypeProto *type = chosen ? declared_type(g, name) : g->proto->output[i]->type;
        model_port *output = &g->model->outputs[g->model->output_count++];
        TRY(about("output", name, use(g, name, &output->value)));
        TRY(about("output", name, describe(type, &g->model->values[output->value], &output->port)));
    }
    return count ? SNN_OK : INVALID("its graph has no outputs");
}

/* Turns a node's names into values: new ones that `producer` writes, or with NO_VALUE those that it reads. */
static snn_status join(graph *g, char **names, size_t count, size_t producer, const size_t **result) {
    size_t *indices = snni_storage_take(g->model->storage, count, sizeof *indices);
    if (!indices)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < count; i++) {
        const char *name = printable(names[i]);
        indices[i] = NO_VALUE;
        if (*name)
            TRY(producer == NO_VALUE ? use(g, name, &indices[i]) : define(g, name, producer, &indices[i]));
    }
    *result = indices;
    return SNN_OK;
}

/* Counts the values before node `reader` that its graphs read. Unless `names` is NULL, lists them from `count` on. */
// NOLINTNEXTLINE(misc-no-recursion): snni_unpack() has limited the depth
static size_t find_captured(const graph *g, const Snni__NodeProto *proto, size_t reader, char **names, size_t count) {
    for (size_t a = 0; a < proto->n_attribute; a++)
        for (size_t n = 0; proto->attribute[a]->g && n < proto->attribute[a]->g->n_node; n++) {
            const Snni__NodeProto *inner = proto->attribute[a]->g->node[n];
            for (size_t i = 0; i < inner->n_input; i++) {
                const model_value *value = find(g, printable(inner->input[i]));
                if (value && value->producer < reader && names)
                    names[count] = inner->input[i];
                count += value && value->producer < reader;
            }
            count = find_captured(g, inner, reader, names, count);
        }
    return count;
}

/* What a node's graphs capture counts among its inputs, so that the nodes that compute it are seen to be needed. */
static snn_status join_inputs(graph *g, const Snni__NodeProto *proto, size_t index) {
    model_node *node = &g->model->nodes[index];
    char **names = proto->input;
    node->input_count = find_captured(g, proto, index, NULL, proto->n_input);
    if (node->input_count > proto->n_input) {
        names = snni_storage_take(g->model->storage, node->input_count, sizeof *names);
        if (!names)
            return NO_HOST_MEMORY();
        for (size_t i = 0; i < proto->n_input; i++)
            names[i] = proto->input[i];
        find_captured(g, proto, index, names, proto->n_input);
    }
    return join(g, names, node->input_count, NO_VALUE, &node->inputs);
}

static snn_status import_nodes(graph *g) {
    model_node *nodes = g->model->nodes;
    Snni__NodeProto **protos = g->proto->node;
    g->model->node_count = g->proto->n_node;
    for (size_t i = 0; i < g->proto->n_node; i++) {
        TRY(snni_import_node(protos[i], g->model->storage, g->source, &nodes[i]));
        nodes[i].output_count = protos[i]->n_output;
        TRY(about("node", nodes[i].name, join(g, protos[i]->output, protos[i]->n_output, i, &nodes[i].outputs)));
    }
    for (size_t i = 0; i < g->proto->n_node; i++)
        TRY(about("node", nodes[i].name, join_inputs(g, protos[i], i)));
    return SNN_OK;
}

static snn_status import_all(graph *g) {
    snn_model *model = g->model;
    size_t values = g->proto->n_initializer + g->proto->n_sparse_initializer + g->proto->n_input;
    for (size_t i = 0; i < g->proto->n_node; i++)
        values += g->proto->node[i]->n_output;
    if (values > MOST_VALUES)
        return UNSUPPORTED("its values pass the limit of %d", MOST_VALUES);
    model->values = snni_storage_take(model->storage, values, sizeof *model->values);
    model->nodes = snni_storage_take(model->storage, g->proto->n_node, sizeof *model->nodes);
    model->inputs = snni_storage_take(model->storage, g->proto->n_input, sizeof *model->inputs);
    if (!model->values || !model->nodes || !model->inputs)
        return NO_HOST_MEMORY();
    TRY(import_weights(g));
    TRY(import_inputs(g));
    TRY(import_nodes(g));
    return import_outputs(g);
}

snn_status snni_import_graph(snn_model *model, const snn_model_options *options, external_source *source) {
    graph g = {model, model->storage->message->graph, options, source, NULL};
    const snn_status status = import_all(&g);
    snni_drop_tree(g.names);
    return status;
}
