/* From a file or from bytes to a checked model. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "net/onnx/import.h"

typedef struct {
    char *bytes;
    size_t size;
} contents;

/* A pipe's size is known only at its end. */
static snn_status read_stream(FILE *stream, contents *file) {
    struct stat facts;
    const int64_t expected = fstat(fileno(stream), &facts) == 0 ? facts.st_size : 0;
    for (int64_t room = SIGNATURE_BYTES;; room = min64(max64(2 * room, expected + 1), MOST_FILE_BYTES + INT64_C(1))) {
        char *larger = realloc(file->bytes, (size_t)room);
        if (!larger)
            return NO_HOST_MEMORY();
        file->bytes = larger;
        file->size += fread(larger + file->size, 1, (size_t)room - file->size, stream);
        if (ferror(stream))
            return snni_file_error("cannot read it");
        TRY(snni_check_signature(larger, file->size));
        if (expected > MOST_FILE_BYTES || file->size > MOST_FILE_BYTES)
            return UNSUPPORTED(
                "it is past protobuf's limit of 2 GiB: save the model with its weights as external data");
        if (feof(stream))
            return SNN_OK;
    }
}

static snn_status unpack(const void *bytes, uint64_t size, snn_model *model) {
    TRY(snni_check_signature(bytes, size < SIGNATURE_BYTES ? (size_t)size : SIGNATURE_BYTES));
    ProtobufCMessage *message;
    TRY(snni_unpack(&snni__model_proto__descriptor, "model", bytes, size, &message));
    model->storage->message = (Snni__ModelProto *)message;
    return SNN_OK;
}

static snn_status unpack_file(const char *path, snn_model *model) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return snni_file_error("cannot open it");
    contents file = {0};
    snn_status status = read_stream(stream, &file);
    fclose(stream);
    if (status == SNN_OK)
        status = unpack(file.bytes, file.size, model);
    free(file.bytes);
    return status;
}

static snn_status find_opset(const Snni__ModelProto *proto, int64_t *opset) {
    /* Opsets came with the third IR version. */
    const bool before_opsets = proto->ir_version == 1 || proto->ir_version == 2;
    if (!proto->n_opset_import && !before_opsets)
        return INVALID("it is truncated or corrupt: it names no opset");
    *opset = before_opsets ? 1 : 0;
    for (size_t i = 0; i < proto->n_opset_import; i++)
        if (!*onnx_domain(proto->opset_import[i]->domain))
            *opset = max64(*opset, proto->opset_import[i]->version);
    for (size_t i = 0; !*opset && i < proto->graph->n_node; i++)
        if (!*onnx_domain(proto->graph->node[i]->domain))
            return INVALID("it uses ONNX's operators, but names no opset for them");
    /* With none, all its nodes are foreign, and that is all that the list of what is missing should say. */
    if (!*opset)
        *opset = LAST_OPSET;
    return SNN_OK;
}

static snn_status import(snn_model *model, const snn_model_options *options, external_source source) {
    const Snni__ModelProto *proto = model->storage->message;
    if (!proto->graph)
        return INVALID("it is truncated, or not an ONNX model: it holds no graph");
    TRY(find_opset(proto, &model->opset));
    const snn_status status = snni_import_graph(model, options, &source);
    snni_drop_tree(source.files);
    TRY(status);
    TRY(snni_order_nodes(model));
    return snni_check_coverage(model);
}

static snn_status import_file(const char *path, const snn_model_options *options, snn_model *model) {
    TRY(unpack_file(path, model));
    if (options->data_folder)
        return import(model, options, (external_source){.folder = options->data_folder});
    char copy[PATH_MAX]; /* The path fits, since it could be opened. */
    snprintf(copy, sizeof copy, "%s", path);
    return import(model, options, (external_source){.folder = dirname(copy), .model_path = path});
}

static snn_status import_bytes(const void *bytes, uint64_t size, const snn_model_options *options, snn_model *model) {
    TRY(unpack(bytes, size, model));
    return import(model, options, (external_source){.folder = options->data_folder});
}

/* From `path`, or from the bytes if it is NULL. */
static snn_status make_model(const char *path, const void *bytes, uint64_t size, const snn_model_options *options,
                             snn_model **result) {
    snn_model_options ours = SNN_MODEL_OPTIONS_INIT;
    if (options)
        TRY(READ_STRUCT(&ours, reserved, options, "options"));
    _Static_assert(sizeof ours == offsetof(snn_model_options, output_count) + sizeof ours.output_count,
                   "a later field must not fall into padding, where struct_size would not tell of it");
    TRY(CHECK_RESERVED("options", &ours, reserved));
    if (ours.data_folder && !*ours.data_folder)
        return INVALID("options.data_folder is empty");
    for (size_t i = 0; i < ours.output_count; i++)
        if (!ours.output_names || !ours.output_names[i])
            return INVALID("options.output_count is %zu, but options.output_names has no entry %zu", ours.output_count,
                           i);
    snn_model *model;
    TRY(snni_model_create(&model));
    const snn_status status = path ? import_file(path, &ours, model) : import_bytes(bytes, size, &ours, model);
    if (status == SNN_OK)
        *result = model;
    else
        snn_model_release(model);
    return snni_within(path ? path : "the model", status);
}

snn_status snn_model_load(const char *path, const snn_model_options *options, snn_model **model) {
    REQUIRE(model);
    *model = NULL;
    REQUIRE(path);
    return make_model(path, NULL, 0, options, model);
}

snn_status snn_model_parse(const void *bytes, uint64_t size, const snn_model_options *options, snn_model **model) {
    REQUIRE(model);
    *model = NULL;
    if (size)
        REQUIRE(bytes);
    return make_model(NULL, bytes, size, options, model);
}
