/* protobuf-c recurses without bound, allocates whatever a file asks for, and gives no reason when it fails. So this
 * walks the encoding first, guided by the same descriptors. protobuf-c would also copy every weight. So the walk makes
 * the copy that is unpacked, with a raw_extent in place of each tensor's raw data. */
#include <stdlib.h>

#include "net/onnx/import.h"

typedef struct {
    const ProtobufCMessageDescriptor *type;
    size_t end;
    uint64_t seen;           /* A bit for each field that holds a single message. */
    size_t length_at, start; /* In the copy: where its length lies, and its first field. */
} level;

typedef struct {
    const char *what;
    const reader *from;
    size_t size, at, field_start;
    unsigned char *copy; /* It is never longer than the original. */
    size_t copied, room;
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

static snn_status append(walk *w, size_t count, unsigned char **to) {
    if (count > w->room - w->copied) {
        const size_t room = (size_t)min64(2 * (int64_t)(w->copied + count) + 4096, (int64_t)w->size);
        unsigned char *larger = realloc(w->copy, room);
        if (!larger)
            return NO_HOST_MEMORY();
        w->copy = larger;
        w->room = room;
    }
    *to = w->copy + w->copied;
    w->copied += count;
    return SNN_OK;
}

/* Moves on by `count` bytes, which go into the copy. */
static snn_status take(walk *w, size_t count) {
    unsigned char *to;
    TRY(append(w, count, &to));
    FILE *stream = w->from->stream;
    if (!stream)
        memcpy(to, w->from->bytes + w->at, count);
    else if (fread(to, 1, count, stream) != count)
        return ferror(stream) ? snni_file_error("cannot read it") : FAIL(SNN_ERROR_FILE, "it has been truncated");
    w->at += count;
    return SNN_OK;
}

/* Rewrites a length in the copy with a smaller one. A varint may have leading zeros, so it keeps its width. */
static void shorten(walk *w, size_t length_at, size_t start) {
    size_t length = w->copied - start;
    for (size_t at = length_at; at < start; at++, length >>= 7)
        w->copy[at] = (unsigned char)((length & 0x7f) | (at + 1 < start ? 0x80 : 0));
}

static snn_status set_aside(walk *w, size_t length_at, size_t length) {
    const raw_extent extent = {w->at, length};
    unsigned char *to;
    TRY(append(w, sizeof extent, &to));
    memcpy(to, &extent, sizeof extent);
    shorten(w, length_at, w->copied - sizeof extent);
    w->at += length;
    if (w->from->stream && fseeko(w->from->stream, (off_t)w->at, SEEK_SET) != 0)
        return snni_file_error("cannot read it");
    return SNN_OK;
}

static snn_status read_varint(walk *w, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        TRY(need(w, 1));
        TRY(take(w, 1));
        const unsigned char byte = w->copy[w->copied - 1];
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

static snn_status enter(walk *w, const ProtobufCFieldDescriptor *field, size_t length_at, size_t length) {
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
    w->levels[++w->depth] = (level){field->descriptor, w->at + length, 0, length_at, w->copied};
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

    const size_t length_at = w->copied;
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
        return enter(w, field, length_at, (size_t)length);
    if (field && w->levels[w->depth].type == &snni__tensor_proto__descriptor &&
        field->offset == offsetof(Snni__TensorProto, raw_data) && length >= sizeof(raw_extent))
        return set_aside(w, length_at, (size_t)length);
    return take(w, (size_t)length);
}

static snn_status pass_fields(walk *w) {
    while (w->at < w->size) {
        TRY(pass_field(w));
        for (; w->depth > 0 && w->at == w->levels[w->depth].end; w->depth--)
            shorten(w, w->levels[w->depth].length_at, w->levels[w->depth].start);
    }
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

static snn_status unpack_copy(const walk *w, ProtobufCMessage **message) {
    bool out_of_memory = false;
    *message = protobuf_c_message_unpack(w->levels[0].type, &(ProtobufCAllocator){allocate, release, &out_of_memory},
                                         w->copied, w->copy);
    if (*message)
        return SNN_OK;
    return out_of_memory ? NO_HOST_MEMORY() : INVALID("it is corrupt: a number, or a list of them, is malformed");
}

snn_status snni_unpack(const reader *r, const ProtobufCMessageDescriptor *type, const char *what,
                       ProtobufCMessage **message) {
    if (r->size == 0)
        return INVALID("it is empty");
    if (r->size > MOST_FILE_BYTES)
        return UNSUPPORTED("it is past protobuf's limit of 2 GiB: save the model with its weights as external data");
    walk w = {.what = what, .from = r, .size = (size_t)r->size, .levels = {{.type = type, .end = (size_t)r->size}}};
    snn_status status = pass_fields(&w);
    if (status == SNN_OK)
        status = unpack_copy(&w, message);
    free(w.copy);
    return status;
}
