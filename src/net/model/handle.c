/* A model's lifetime and queries. */
#include <stdlib.h>

#include "net/model/builder.h"

void snn_model_retain(snn_model *model) {
    if (model)
        atomic_fetch_add(&model->references, 1);
}

void snn_model_release(snn_model *model) {
    if (!model || atomic_fetch_sub(&model->references, 1) != 1)
        return;
    snni_storage_free(model->storage);
    snn_graph_release(model->graph);
    free(model);
}

size_t snn_model_input_count(const snn_model *model) {
    return model ? model->input_count : 0;
}

size_t snn_model_output_count(const snn_model *model) {
    return model ? model->output_count : 0;
}

static snn_status get_port(const snn_model *model, bool is_input, size_t index, snn_model_port *port) {
    REQUIRE(model);
    const size_t count = is_input ? model->input_count : model->output_count;
    if (index >= count)
        return INVALID("index is %zu, but the model has %zu %s%s", index, count, is_input ? "input" : "output",
                       count == 1 ? "" : "s");
    return WRITE_STRUCT(port, &(is_input ? model->inputs : model->outputs)[index].port, is_bool, "port");
}

snn_status snn_model_get_input(const snn_model *model, size_t index, snn_model_port *port) {
    return snni_within(__func__, get_port(model, true, index, port));
}

snn_status snn_model_get_output(const snn_model *model, size_t index, snn_model_port *port) {
    return snni_within(__func__, get_port(model, false, index, port));
}

static snn_status find_port(const snn_model *model, bool is_input, const char *name, size_t *index) {
    REQUIRE(model);
    REQUIRE(name);
    REQUIRE(index);
    const model_port *ports = is_input ? model->inputs : model->outputs;
    const size_t count = is_input ? model->input_count : model->output_count;
    for (size_t i = 0; i < count; i++)
        if (strcmp(ports[i].port.name, name) == 0) {
            *index = i;
            return SNN_OK;
        }
    enum { MOST_LISTED = 8 };
    snni_set_error("the model has no %s named \"%s\"", is_input ? "input" : "output", name);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        snni_set_error("%s%s \"%s\"", snn_last_error(), i ? "," : "; it has", ports[i].port.name);
    return count > MOST_LISTED ? INVALID("%s and %zu more", snn_last_error(), count - MOST_LISTED) : SNN_ERROR_INVALID;
}

snn_status snn_model_find_input(const snn_model *model, const char *name, size_t *index) {
    return snni_within(__func__, find_port(model, true, name, index));
}

snn_status snn_model_find_output(const snn_model *model, const char *name, size_t *index) {
    return snni_within(__func__, find_port(model, false, name, index));
}
