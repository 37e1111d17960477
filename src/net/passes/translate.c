/* The model's inputs, nodes and outputs, in turn. */
#include <stdio.h>
#include <string.h>

#include "net/nodes/node.h"
#include "net/passes/passes.h"

static const snn_net_input *given_input(const graph *g, size_t index) {
    static const snn_net_input nothing;
    return index < g->options.input_count ? &g->options.inputs[index] : &nothing;
}

static snn_status refuse_input(const snn_model_port *port, const view *given) {
    char sizes[SNN_MAX_RANK * 36] = "";
    size_t used = 0;
    for (int axis = 0; axis < port->rank; axis++) {
        char number[24];
        snprintf(number, sizeof number, "%" PRId64, port->sizes[axis]);
        const char *size = port->sizes[axis] >= 0 ? number : *port->symbols[axis] ? port->symbols[axis] : "?";
        used += (size_t)snprintf(sizes + used, sizeof sizes - used, "%s%.32s", axis ? ", " : "", size);
    }
    return INVALID("it is %s %s, but the model expects %s [%s]", snn_type_name(given->type),
                   snni_sizes_text(given).text, snn_type_name(port->type), port->rank < 0 ? "..." : sizes);
}

static snn_status check_given(const snn_model_port *port, const snn_net_input *given) {
    TRY(CHECK_RESERVED("snn_net_input", given, reserved));
    if (port->needs_value && !given->value)
        return INVALID("it decides a shape or a setting, so its value must be given at compile time");
    TRY(CHECK_RESERVED("tensor", &given->tensor, reserved));
    if (given->tensor.type == SNN_TYPE_NONE)
        return given->tensor.rank || given->tensor.strided || given->tensor.alignment
                   ? INVALID("its tensor has no type, so its rank, strided and alignment must be 0")
                   : SNN_OK;
    uint64_t bytes;
    TRY(snn_tensor_bytes(&given->tensor, &bytes));
    if (given->tensor.strided)
        return INVALID("its tensor is strided, but must be dense");
    if (given->tensor.alignment % SNN_DEFAULT_ALIGNMENT)
        return INVALID("its tensor's alignment is %" PRIu32 ", but must be 0 or %d", given->tensor.alignment,
                       SNN_DEFAULT_ALIGNMENT);
    const view shape = snni_shape_of(&given->tensor);
    bool fits =
        (shape.type == port->type || port->type == SNN_TYPE_NONE) && (port->rank < 0 || port->rank == shape.rank);
    for (int axis = 0; fits && axis < port->rank; axis++)
        fits = port->sizes[axis] < 0 || port->sizes[axis] == shape.sizes[axis];
    return fits ? SNN_OK : refuse_input(port, &shape);
}

/* The size that another input gives a symbol; else `otherwise`. */
static int64_t size_of_symbol(const graph *g, const char *symbol, int64_t otherwise) {
    for (size_t i = 0; *symbol && i < g->options.input_count; i++) {
        const snn_model_port *port = &g->model->inputs[i].port;
        for (int axis = 0; g->options.inputs[i].tensor.type != SNN_TYPE_NONE && axis < port->rank; axis++)
            if (strcmp(port->symbols[axis], symbol) == 0)
                return g->options.inputs[i].tensor.sizes[axis];
    }
    return otherwise;
}

static snn_status declared_shape(const graph *g, const snn_model_port *port, view *shape) {
    if (port->rank < 0 || port->type == SNN_TYPE_NONE)
        return INVALID("the model does not declare its type and sizes, so they must be given");
    *shape = (view){.type = port->type, .rank = port->rank};
    for (int axis = 0; axis < port->rank; axis++) {
        const char *symbol = port->symbols[axis];
        shape->sizes[axis] = port->sizes[axis] >= 0 ? port->sizes[axis] : size_of_symbol(g, symbol, axis ? -1 : 1);
        if (shape->sizes[axis] < 0)
            return INVALID("the model leaves axis %d%s%s%s open, so the sizes must be given", axis, *symbol ? " (" : "",
                           symbol, *symbol ? ")" : "");
    }
    return SNN_OK;
}

static snn_status add_port(graph *g, view *v, block_kind kind, size_t index) {
    const uint64_t nhwc = kind == BLOCK_INPUT ? SNN_NET_NHWC_INPUTS : SNN_NET_NHWC_OUTPUTS;
    TRY(snni_check_shape(v));
    *v = g->options.flags & nhwc ? snni_channels_last(*v) : snni_dense(*v, NULL);
    TRY(snni_add_block(g, v, kind, v->type));
    v->block->buffer = index;
    return SNN_OK;
}

static snn_status add_input(graph *g, size_t index) {
    const snn_net_input *given = given_input(g, index);
    view *v = &g->inputs[index];
    if (given->tensor.type == SNN_TYPE_NONE)
        TRY(declared_shape(g, &g->model->inputs[index].port, v));
    else
        *v = snni_shape_of(&given->tensor);
    TRY(given->value ? snni_constant(g, *v, given->value, v) : add_port(g, v, BLOCK_INPUT, index));
    g->values[g->model->inputs[index].value] = *v;
    return SNN_OK;
}

static snn_status in_input(const graph *g, size_t index, snn_status status) {
    return status == SNN_OK ? status
                            : FAIL(status, "input '%s': %s", g->model->inputs[index].port.name, snn_last_error());
}

static snn_status add_node(graph *g, const model_node *source) {
    const onnx_operator *op = snni_find_operator(source);
    node n = {.g = g, .source = source, .opset = g->model->opset, .code = op->code};
    n.x = snni_input(&n, 0);
    g->name = source->name;
    g->kind = source->kind;
    view y;
    TRY(op->translate(&n, &y));
    snni_set_output(&n, 0, y);
    return SNN_OK;
}

static snn_status add_output(graph *g, size_t index) {
    const model_port *output = &g->model->outputs[index];
    g->name = output->port.name;
    g->kind = "Copy";
    g->outputs[index] = g->values[output->value];
    TRY(add_port(g, &g->outputs[index], BLOCK_OUTPUT, index));
    return snni_copy(g, g->values[output->value], g->outputs[index]);
}

snn_status snni_translate(graph *g) {
    const snn_model *model = g->model;
    g->values = snni_scrap(g, model->value_count + model->input_count + model->output_count, sizeof(view));
    if (!g->values)
        return NO_HOST_MEMORY();
    g->inputs = g->values + model->value_count;
    g->outputs = g->inputs + model->input_count;
    for (size_t i = 0; i < model->value_count; i++) {
        const model_tensor *weight = &model->values[i].weight;
        if (weight->tensor.type != SNN_TYPE_NONE)
            TRY(snni_within(model->values[i].name, snni_model_constant(g, weight, &g->values[i])));
    }
    for (size_t i = 0; i < model->input_count; i++)
        TRY(in_input(g, i, check_given(&model->inputs[i].port, given_input(g, i))));
    for (size_t i = 0; i < model->input_count; i++)
        TRY(in_input(g, i, add_input(g, i)));
    for (size_t i = 0; i < model->node_count; i++)
        TRY(snni_in_node(model->nodes[i].name, model->nodes[i].kind, add_node(g, &model->nodes[i])));
    for (size_t i = 0; i < model->output_count; i++)
        TRY(add_output(g, i));
    return SNN_OK;
}
