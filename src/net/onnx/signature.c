/* The files that people have in hand when they believe that they have an ONNX model. A model starts with none of these.
 */

#include "net/onnx/import.h"

#define BYTES(text) text, sizeof(text) - 1
#define EXPORT ": export the model to ONNX"
#define UNPACK ": unpack it first"
#define FETCH ": if it was downloaded, fetch the raw file instead"
#define ORDER ": the model comes first, and then its inputs"

static const struct {
    size_t offset;
    const char *bytes;
    size_t size;
    const char *verdict;
} signatures[] = {
    {0, BYTES(LFS_POINTER), "a Git LFS pointer: run `git lfs pull` to fetch the model"},
    {0, BYTES("/annex/objects/"), "a git-annex pointer: run `git annex get` to fetch the model"},
    {0, BYTES("PK\3\4"), "a zip archive, such as a PyTorch checkpoint: unpack it, or export the model to ONNX"},
    {0, BYTES("\x1f\x8b"), "a gzip file" UNPACK},
    {0, BYTES("BZh"), "a bzip2 file" UNPACK},
    {0, BYTES("\xfd\x37zXZ"), "an xz file" UNPACK},
    {0, BYTES("\x28\xb5\x2f\xfd"), "a zstd file" UNPACK},
    {257, BYTES("ustar"), "a tar archive" UNPACK},
    {0, BYTES("\x80\2"), "a Python pickle, such as a PyTorch checkpoint" EXPORT},
    {0, BYTES("\x80\4"), "a Python pickle" EXPORT},
    {0, BYTES("\x89HDF"), "an HDF5 file, such as a Keras model" EXPORT},
    {0, BYTES("GGUF"), "a GGUF file" EXPORT},
    {4, BYTES("TFL3"), "a TensorFlow Lite model" EXPORT},
    {4, BYTES("ORTM"), "in ONNX Runtime's own format: use the model that it was made from"},
    {4, BYTES("\0\0\0\0{\""), "a safetensors file, which holds weights alone" EXPORT},
    {0, BYTES("\x89PNG"), "a PNG image" ORDER},
    {0, BYTES("\xff\xd8\xff"), "a JPEG image" ORDER},
    {0, BYTES("\x93NUMPY"), "a NumPy array" ORDER},
    {0, BYTES("<\n   ir_version:"), "ONNX's text form: save the model in binary"},
    {0, BYTES("ir_version:"), "protobuf's text form: save the model in binary"},
    {0, BYTES("\0\0\0\0\0\0\0\0"), "zeros at its start, as an unfinished download leaves"},
};

static const char *verdict_on(const char *bytes, size_t size) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (size >= signatures[i].offset + signatures[i].size &&
            memcmp(bytes + signatures[i].offset, signatures[i].bytes, signatures[i].size) == 0)
            return signatures[i].verdict;
    size_t at = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < size && (bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == ' ' || bytes[at] == '\t'))
        at++;
    if (at < size && bytes[at] == '<')
        return "an HTML or XML page" FETCH;
    return at < size && bytes[at] == '{' ? "JSON text" FETCH : NULL;
}

snn_status snni_check_signature(const void *bytes, size_t size) {
    /* Writers put the IR version first. A text in such a model may then spell any signature. */
    const unsigned char *start = bytes;
    if (size >= 3 && start[0] == 8 && start[1] != 0 && start[2] != 0)
        return SNN_OK;
    const char *verdict = verdict_on(bytes, size < SIGNATURE_BYTES ? size : SIGNATURE_BYTES);
    return verdict ? INVALID("it is not an ONNX model, but %s", verdict) : SNN_OK;
}
