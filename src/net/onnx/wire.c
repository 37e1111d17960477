/* protobuf-c recurses without bound, allocates whatever a file asks for, and gives no reason when it fails. So this
 * walks the encoding first, guided by the same descriptors, and allocates nothing. */
#include <stdlib.h>

#include "net/onnx/import.h"

typedef struct {
    const ProtobufCMessageDescriptor *type;
    size_t end;
    uint64_t seen; /* A bit for each field that holds a single message. */
} level;

typedef struct {
    const char *what;
    const unsigned char *bytes;
    size_t size, at, field_start;
    size_t depth, messages, fields;
    level levels[MOST_DEPTH];
} walk;

static snn_status corrupt(const walk *w, const char *fault) {
    return INVALID("it is corrupt, or not an ONNX %s: at byte %zu, a field of %s %s", w->what, w->field_start,
                   w->levels[w->depth].type->short_name, fault);
}

/* Checks that the current message has `count` more bytes. */
static snn_status need(const walk *w, uint64_t count) {
    if (count <= w->levels[w->depth].end - w->at)
        return SNN_OK;
    if (w->depth > 0 || count > MOST_FILE_BYTES)
        return corrupt(w, "runs past its end");
    return INVALID("it is truncated, or not an ONNX %s: it has %zu bytes, and needs at least %" PRIu64, w->what,
                   w->size, w->at + count);
}

static snn_status read_varint(walk *w, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        TRY(need(w, 1));
        const unsigned char byte = w->bytes[w->at++];
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return SNN_OK;
    }
    return corrupt(w, "holds a number of over ten bytes");
}

static bool encoding_fits(const ProtobufCFieldDescriptor *field, unsigned encoding) {
    const bool packed = field->label == PROTOBUF_C_LABEL_REPEATED && encoding == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return encoding == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    case PROTOBUF_C_TYPE_FLOAT:
        return packed || encoding == PROTOBUF_C_WIRE_TYPE_32BIT;
    case PROTOBUF_C_TYPE_DOUBLE:
        return packed || encoding == PROTOBUF_C_WIRE_TYPE_64BIT;
    default: /* ONNX has no integers of a fixed width. */
        return packed || encoding == PROTOBUF_C_WIRE_TYPE_VARINT;
    }
}

static snn_status enter(walk *w, const ProtobufCFieldDescriptor *field, size_t length) {
    level *outer = &w->levels[w->depth];
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        /* protobuf-c would merge the two, in time that grows with the square of their number. */
        const uint64_t bit = UINT64_C(1) << (field - outer->type->fields) % 64;
        if (outer->seen & bit)
            return corrupt(w, "is given twice");
        outer->seen |= bit;
    }
    if (w->depth + 1 == MOST_DEPTH)
        return UNSUPPORTED("its graphs or types are nested past the limit of %d messages", MOST_DEPTH);
    if (++w->messages > MOST_MESSAGES)
        return UNSUPPORTED("its nodes, attributes and other parts pass the limit of %d", MOST_MESSAGES);
    w->levels[++w->depth] = (level){field->descriptor, w->at + length, 0};
    return SNN_OK;
}

static snn_status pass_field(walk *w) {
    w->field_start = w->at;
    if (++w->fields > MOST_FIELDS)
        return UNSUPPORTED("its fields pass the limit of %d", MOST_FIELDS);
    uint64_t key, length = 0;
    TRY(read_varint(w, &key));
    /* protobuf-c drops a key's upper bits, and would then see another field than this walk does. */
    if (key < 8 || key > UINT32_MAX)
        return corrupt(w, "has an impossible number");
    const unsigned encoding = key & 7;
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(w->levels[w->depth].type, (unsigned)(key >> 3));
    if (field && !encoding_fits(field, encoding))
        return corrupt(w, "has the wrong encoding");

    if (encoding == PROTOBUF_C_WIRE_TYPE_VARINT)
        return read_varint(w, &length);
    if (encoding == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        TRY(read_varint(w, &length));
    else if (encoding == PROTOBUF_C_WIRE_TYPE_32BIT || encoding == PROTOBUF_C_WIRE_TYPE_64BIT)
        length = encoding == PROTOBUF_C_WIRE_TYPE_32BIT ? 4 : 8;
    else
        return corrupt(w, "has an unknown encoding");
    TRY(need(w, length));
    if (field && field->type == PROTOBUF_C_TYPE_MESSAGE)
        return enter(w, field, (size_t)length);
    w->at += (size_t)length;
    return SNN_OK;
}

static void *allocate(void *failed, size_t size) {
    void *memory = malloc(size);
    *(bool *)failed |= !memory;
    return memory;
}

static void release(void *failed, void *memory) {
    (void)failed;
    free(memory);
}

snn_status snni_unpack(const ProtobufCMessageDescriptor *type, const char *what, const void *bytes, uint64_t size,
                       ProtobufCMessage **message) {
    if (size == 0)
        return INVALID("it is empty");
    if (size > MOST_FILE_BYTES)
        return UNSUPPORTED("it is past protobuf's limit of 2 GiB");
    walk w = {.what = what, .bytes = bytes, .size = (size_t)size, .levels = {{type, (size_t)size, 0}}};
    while (w.at < w.size) {
        while (w.at == w.levels[w.depth].end)
            w.depth--;
        TRY(pass_field(&w));
    }

    bool out_of_memory = false;
    *message = protobuf_c_message_unpack(type, &(ProtobufCAllocator){allocate, release, &out_of_memory}, w.size, bytes);
    if (*message)
        return SNN_OK;
    return out_of_memory ? NO_HOST_MEMORY() : INVALID("it is corrupt: a number, or a list of them, is malformed");
}
