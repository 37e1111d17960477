/* NumPy's .npy files. */
#ifndef SNN_TOOLS_NPY_H
#define SNN_TOOLS_NPY_H

#include "array.h"
#include "cli/files.h"

#include <stdio.h>

#define NPY_MAGIC "\x93NUMPY"

/* Why a call returned false. The caller adds the file's name. */
typedef struct npy_error {
    char message[256];
} npy_error;

/* Reads formats 1 to 3, in either byte order and either order of axes. Bool becomes u8, and an integer type that snn
 * lacks becomes i64. */
bool npy_parse(const uint8_t *bytes, size_t size, array *values, npy_error *error);

/* Likewise, but if the elements need no conversion, it takes the file's memory and leaves `file` as all zeros. */
bool npy_take(file_bytes *file, array *values, npy_error *error);

/* What comes before the elements. */
typedef struct npy_header {
    uint8_t bytes[320];
    size_t size;
} npy_header;

/* For an array of any type but bf16. */
npy_header npy_make_header(const array *values);

/* A file_writer, for an array of any type but bf16. */
bool npy_write(FILE *file, const void *subject);

#endif
