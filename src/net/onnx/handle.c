/* A model's memory, lifetime and queries. */
#include <search.h>
#include <stddef.h>
#include <stdlib.h>

#include "net/onnx/import.h"

typedef struct model_block {
    struct model_block *next;
    max_align_t bytes[];
} model_block;

void *snni_storage_take(model_storage *storage, uint64_t count, size_t size) {
    if (count > (PTRDIFF_MAX - sizeof(model_block)) / size)
        return NULL;
    model_block *block = calloc(1, sizeof *block + (size_t)count * size);
    if (!block)
        return NULL;
    block->next = storage->blocks;
    storage->blocks = block;
    return block->bytes;
}

static void keep_entry(void *entry) {
    (void)entry;
}

void snni_drop_tree(void *tree) {
    tdestroy(tree, keep_entry);
}

snn_status snni_model_create(snn_model **model) {
    struct {
        snn_model model;
        model_storage storage;
    } *both = calloc(1, sizeof *both);
    if (!both)
        return NO_HOST_MEMORY();
    atomic_init(&both->model.references, 1);
    both->model.storage = &both->storage;
    *model = &both->model;
    return SNN_OK;
}

void snn_model_retain(snn_model *model) {
    if (model)
        atomic_fetch_add(&model->references, 1);
}

void snn_model_release(snn_model *model) {
    if (!model || atomic_fetch_sub(&model->references, 1) != 1)
        return;
    for (model_block *block = model->storage->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    snni__model_proto__free_unpacked(model->storage->message, NULL);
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
