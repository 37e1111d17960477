/* What the parts of the ONNX importer share. docs/networks.md states the limits. */
#ifndef SNNI_NET_ONNX_IMPORT_H
#define SNNI_NET_ONNX_IMPORT_H

#include <limits.h>
#include <onnx.pb-c.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "base/structs.h"
#include "net/model.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "weights are used as ONNX stores them");

enum {
    MOST_FILE_BYTES = INT32_MAX, /* protobuf's own limit */
    MOST_DEPTH = 100,            /* of messages within messages; a nested graph takes three */
    MOST_MESSAGES = 1 << 20,     /* Two bytes of a file can unpack to a few hundred. */
    MOST_FIELDS = 1 << 23,
    MOST_VALUES = 1 << 20,
    MOST_ATTRIBUTES = 256, /* of one node */
    MOST_ELEMENTS_LOG2 = 40,
    MOST_READINGS = 4, /* of an external file, since tensors may share its bytes */
};

#define TOO_MANY_AXES "tensor of over 8 axes"
#define LFS_POINTER "version https://git-lfs"

/* A model points into its unpacked message, so each weight is held once. */
typedef struct model_storage {
    Snni__ModelProto *message;
    struct model_block *blocks;
} model_storage;

/* handle.c: an empty model. */
snn_status snni_model_create(snn_model **model);

/* Zeroed memory that lasts as long as the storage; NULL if there is none. `count` may be 0. */
void *snni_storage_take(model_storage *storage, uint64_t count, size_t size);

/* Frees a tree of <search.h>'s whose entries are the storage's. */
void snni_drop_tree(void *tree);

/* Where external data may lie. */
typedef struct {
    const char *folder;     /* NULL if nowhere */
    const char *model_path; /* Unless NULL, links may also lead to the folder that this file really lies in. */
    void *files;            /* A search tree of those read so far. */
} external_source;

/* wire.c: unpacks a message, once it has been found whole and within the limits. `what` is "model" or "tensor". */
snn_status snni_unpack(const ProtobufCMessageDescriptor *type, const char *what, const void *bytes, uint64_t size,
                       ProtobufCMessage **message);

/* signature.c: refuses the other kinds of file that get taken for a model, by name. It reads SIGNATURE_BYTES at most.
 */
enum { SIGNATURE_BYTES = 512 };
snn_status snni_check_signature(const void *bytes, size_t size);

/* tensor.c: the type for one of ONNX's. If snn has none, `lacked` receives a name for it. */
snn_type snni_onnx_type(int64_t data_type, const char **lacked);

/* tensor.c: refuses sizes that hold too many elements. Open ones, and zeros, count as 1. */
snn_status snni_check_sizes(const int64_t *sizes, size_t rank);

/* tensor.c: the result points into `proto`, which may be rewritten, or into the storage. For a tensor that snn cannot
 * hold, it has no type, and `lacked` says what it is. */
snn_status snni_import_tensor(Snni__TensorProto *proto, model_storage *storage, external_source *source,
                              model_tensor *result, const char **lacked);

/* external.c */
snn_status snni_read_external(const Snni__TensorProto *proto, uint64_t size, model_storage *storage,
                              external_source *source, void **data);

/* node.c: all of a node but its inputs and outputs. */
snn_status snni_import_node(Snni__NodeProto *proto, model_storage *storage, external_source *source, model_node *node);

/* graph.c: fills the model from its storage's message, with the nodes in the file's order. */
snn_status snni_import_graph(snn_model *model, const snn_model_options *options, external_source *source);

/* order.c: puts the nodes in running order and drops those that no output needs, or refuses a cycle. */
snn_status snni_order_nodes(snn_model *model);

/* A string of the file's, made fit for a terminal in place. An absent one is "". */
static inline const char *printable(char *text) {
    for (char *at = text; at && *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    return text ? text : "";
}

/* ONNX's own domain has two spellings, and this gives "" for both. */
static inline const char *onnx_domain(char *domain) {
    return strcmp(printable(domain), "ai.onnx") == 0 ? "" : printable(domain);
}

/* Passes a status on. If it is a failure, its message gains the prefix "`noun` "`name`": ". */
static inline snn_status about(const char *noun, const char *name, snn_status status) {
    if (status != SNN_OK)
        snni_set_error("%s \"%s\": %s", noun, name, snn_last_error());
    return status;
}

#endif
