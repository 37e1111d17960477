/* NodeProto, with its attributes and the graphs among them. `scratch` holds what only the builder's call needs. */
#include "net/onnx/import.h"

/* The builder has no lists of strings, so one becomes a string with commas. */
static snn_status join_strings(model_storage *scratch, const Snni__AttributeProto *proto, snn_attribute *a) {
    size_t size = 1;
    for (size_t i = 0; i < proto->n_strings; i++)
        size += proto->strings[i].len + 1;
    char *end = snni_storage_take(scratch, size, 1);
    if (!end)
        return NO_HOST_MEMORY();
    a->type = SNN_ATTRIBUTE_STRING;
    a->s = end;
    for (size_t i = 0; i < proto->n_strings; i++) {
        if (i > 0)
            *end++ = ',';
        if (proto->strings[i].len)
            memcpy(end, proto->strings[i].data, proto->strings[i].len);
        end += proto->strings[i].len;
    }
    return SNN_OK;
}

static snn_status describe_attribute(reader *r, model_storage *scratch, Snni__AttributeProto *proto, snn_attribute *a,
                                     model_tensor *tensor) {
    *a = (snn_attribute){.name = proto->name,
                         .type = (snn_attribute_type)proto->type,
                         .f = proto->f,
                         .i = proto->i,
                         .floats = proto->floats,
                         .ints = proto->ints};
    a->count = a->type == SNN_ATTRIBUTE_INTS ? proto->n_ints : proto->n_floats;
    if (a->type == SNN_ATTRIBUTE_STRING) {
        char *text = snni_storage_take(scratch, proto->s.len + 1, 1);
        if (!text)
            return NO_HOST_MEMORY();
        a->s = proto->s.len ? memcpy(text, proto->s.data, proto->s.len) : text;
    }
    if (proto->type == SNNI__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRINGS)
        return join_strings(scratch, proto, a);
    const char *lacked;
    if (a->type == SNN_ATTRIBUTE_TENSOR)
        return proto->t ? snni_import_tensor(r, proto->t, tensor, &lacked) : INVALID("it has no tensor");
    return SNN_OK;
}

/* NOLINTBEGIN(misc-no-recursion): snni_unpack() has limited the depth */
static snn_status describe(reader *r, model_storage *scratch, Snni__NodeProto *proto, snn_node *node,
                           node_extras *extras);

static snn_status import_inner(reader *r, model_storage *scratch, const Snni__NodeProto *proto, node_extras *extras) {
    size_t count = 0;
    for (size_t i = 0; i < proto->n_attribute; i++)
        count += proto->attribute[i]->g ? proto->attribute[i]->g->n_node : 0;
    if (count == 0)
        return SNN_OK;
    model_node *inner = snni_storage_take(r->storage, count, sizeof *inner);
    if (!inner)
        return NO_HOST_MEMORY();
    extras->inner = inner;
    extras->inner_count = count;
    for (size_t i = 0; i < proto->n_attribute; i++)
        for (size_t n = 0; proto->attribute[i]->g && n < proto->attribute[i]->g->n_node; n++, inner++) {
            snn_node node;
            node_extras its_extras;
            TRY(describe(r, scratch, proto->attribute[i]->g->node[n], &node, &its_extras));
            TRY(snni_copy_node(r->storage, &node, &its_extras, inner));
            inner->input_count = inner->output_count = 0;
        }
    return SNN_OK;
}

static snn_status describe(reader *r, model_storage *scratch, Snni__NodeProto *proto, snn_node *node,
                           node_extras *extras) {
    snn_attribute *attributes = snni_storage_take(scratch, proto->n_attribute, sizeof *attributes);
    model_tensor *tensors = snni_storage_take(scratch, proto->n_attribute, sizeof *tensors);
    if (!attributes || !tensors)
        return NO_HOST_MEMORY();
    *node = (snn_node){.kind = printable(proto->op_type),
                       .domain = proto->domain,
                       .name = proto->name,
                       .inputs = (const char *const *)proto->input,
                       .input_count = proto->n_input,
                       .outputs = (const char *const *)proto->output,
                       .output_count = proto->n_output,
                       .attributes = attributes,
                       .attribute_count = proto->n_attribute};
    *extras = (node_extras){.tensors = tensors};
    const char *name = snni_copy_text(scratch, snni_node_name(node));
    if (!name)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < proto->n_attribute; i++)
        TRY(about("node", name,
                  about("attribute", printable(proto->attribute[i]->name),
                        describe_attribute(r, scratch, proto->attribute[i], &attributes[i], &tensors[i]))));
    return about("node", name, import_inner(r, scratch, proto, extras));
}

/* Counts the results of earlier nodes that a node's graphs read. Unless `names` is NULL, lists them from `count` on. */
static size_t find_captured(const snn_graph *graph, const Snni__NodeProto *proto, const char **names, size_t count) {
    for (size_t a = 0; a < proto->n_attribute; a++)
        for (size_t n = 0; proto->attribute[a]->g && n < proto->attribute[a]->g->n_node; n++) {
            const Snni__NodeProto *inner = proto->attribute[a]->g->node[n];
            for (size_t i = 0; i < inner->n_input; i++) {
                const graph_value *value = snni_find_value(graph, inner->input[i]);
                if (value && value->origin == FROM_NODE && names)
                    names[count] = value->name;
                count += value && value->origin == FROM_NODE;
            }
            count = find_captured(graph, inner, names, count);
        }
    return count;
}
/* NOLINTEND(misc-no-recursion) */

static snn_status add_node(reader *r, model_storage *scratch, Snni__NodeProto *proto, snn_graph *graph) {
    snn_node node;
    node_extras extras;
    TRY(describe(r, scratch, proto, &node, &extras));
    /* What its graphs capture counts among its inputs, so that the nodes that compute it are seen to be needed. */
    node.input_count = find_captured(graph, proto, NULL, proto->n_input);
    if (node.input_count > proto->n_input) {
        const char **names = snni_storage_take(scratch, node.input_count, sizeof *names);
        if (!names)
            return NO_HOST_MEMORY();
        for (size_t i = 0; i < proto->n_input; i++)
            names[i] = proto->input[i];
        find_captured(graph, proto, names, proto->n_input);
        node.inputs = names;
    }
    return snni_graph_add_node(graph, &node, &extras);
}

snn_status snni_import_node(reader *r, Snni__NodeProto *proto, snn_graph *graph) {
    model_storage scratch = {0};
    const snn_status status = add_node(r, &scratch, proto, graph);
    snni_storage_free(&scratch);
    return status;
}
