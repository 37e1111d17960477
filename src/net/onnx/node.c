/* A node's name, operator and attributes. */

#include "net/onnx/import.h"

#define TYPE(name) SNNI__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##name

static snn_status import_string(const ProtobufCBinaryData *bytes, model_storage *storage, model_attribute *attribute) {
    char *text = snni_storage_take(storage, bytes->len + 1, 1);
    if (!text)
        return NO_HOST_MEMORY();
    if (bytes->len)
        memcpy(text, bytes->data, bytes->len);
    attribute->kind = ATTRIBUTE_STRING;
    attribute->string = printable(text);
    return SNN_OK;
}

static snn_status import_attribute(Snni__AttributeProto *proto, model_storage *storage, external_source *source,
                                   model_attribute *attribute) {
    const char *lacked = NULL;
    attribute->kind = ATTRIBUTE_OTHER;
    attribute->count = 1;
    switch (proto->type) {
    case TYPE(UNDEFINED):
        return INVALID("it has no type");
    case TYPE(INT):
        attribute->kind = ATTRIBUTE_INT;
        attribute->ints = &proto->i;
        return SNN_OK;
    case TYPE(FLOAT):
        attribute->kind = ATTRIBUTE_FLOAT;
        attribute->floats = &proto->f;
        return SNN_OK;
    case TYPE(INTS):
        attribute->kind = ATTRIBUTE_INTS;
        attribute->count = proto->n_ints;
        attribute->ints = proto->n_ints ? proto->ints : &proto->i;
        return SNN_OK;
    case TYPE(FLOATS):
        attribute->kind = ATTRIBUTE_FLOATS;
        attribute->count = proto->n_floats;
        attribute->floats = proto->n_floats ? proto->floats : &proto->f;
        return SNN_OK;
    case TYPE(STRING):
        return import_string(&proto->s, storage, attribute);
    case TYPE(TENSOR):
        if (!proto->t)
            return INVALID("it has no tensor");
        TRY(snni_import_tensor(proto->t, storage, source, &attribute->tensor, &lacked));
        attribute->kind = lacked ? ATTRIBUTE_OTHER : ATTRIBUTE_TENSOR;
        return SNN_OK;
    default:
        return SNN_OK;
    }
}

static snn_status import_attributes(Snni__NodeProto *proto, model_storage *storage, external_source *source,
                                    model_node *node) {
    if (proto->n_attribute > MOST_ATTRIBUTES)
        return UNSUPPORTED("its attributes pass the limit of %d", MOST_ATTRIBUTES);
    model_attribute *attributes = snni_storage_take(storage, proto->n_attribute, sizeof *attributes);
    if (!attributes)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < proto->n_attribute; i++) {
        const char *name = attributes[i].name = printable(proto->attribute[i]->name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(attributes[earlier].name, name) == 0)
                return INVALID("it has two attributes named \"%s\"", name);
        TRY(about("attribute", name, import_attribute(proto->attribute[i], storage, source, &attributes[i])));
    }
    node->attributes = attributes;
    node->attribute_count = proto->n_attribute;
    return SNN_OK;
}

/* NOLINTBEGIN(misc-no-recursion): snni_unpack() has limited the depth */
static snn_status import_inner(Snni__NodeProto *proto, model_storage *storage, external_source *source,
                               model_node *node) {
    size_t count = 0;
    for (size_t i = 0; i < proto->n_attribute; i++)
        count += proto->attribute[i]->g ? proto->attribute[i]->g->n_node : 0;
    if (count == 0)
        return SNN_OK;
    model_node *inner = snni_storage_take(storage, count, sizeof *inner);
    if (!inner)
        return NO_HOST_MEMORY();
    node->inner = inner;
    for (size_t i = 0; i < proto->n_attribute; i++) {
        const Snni__GraphProto *graph = proto->attribute[i]->g;
        for (size_t n = 0; graph && n < graph->n_node; n++)
            TRY(snni_import_node(graph->node[n], storage, source, &inner[node->inner_count++]));
    }
    return SNN_OK;
}

snn_status snni_import_node(Snni__NodeProto *proto, model_storage *storage, external_source *source, model_node *node) {
    const char *output = "";
    for (size_t i = 0; i < proto->n_output && !*output; i++)
        output = printable(proto->output[i]);
    node->kind = printable(proto->op_type);
    node->name = *printable(proto->name) ? proto->name : *output ? output : node->kind;
    node->domain = onnx_domain(proto->domain);
    if (!*node->kind || !*output)
        return INVALID("node \"%s\" has no %s", node->name, *output ? "operator" : "output");
    TRY(about("node", node->name, import_attributes(proto, storage, source, node)));
    return about("node", node->name, import_inner(proto, storage, source, node));
}
/* NOLINTEND(misc-no-recursion) */
