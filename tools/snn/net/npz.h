/* NumPy's .npz files: ZIP archives with a NAME.npy for each array. A call that fails says why on stderr. */
#ifndef SNN_TOOLS_NPZ_H
#define SNN_TOOLS_NPZ_H

#include "array.h"
#include "cli/files.h"

#define NPZ_MAGIC "PK"

/* Fails in a build without libzip. The message starts with `path`. */
bool npz_supported(const char *path);

/* Receives one array's name and its .npy file. It may take the bytes, if it leaves `npy` as all zeros. */
typedef bool npz_visitor(void *context, const char *name, file_bytes *npy);

/* Visits each array of the file at `path`, or of `loaded` if that is not NULL. */
bool npz_read(const char *path, const file_bytes *loaded, npz_visitor *visit, void *context);

/* Writes arrays of any type but bf16, uncompressed. A file that is there stays as it was after a failure. */
bool npz_write(const char *path, char *const *names, const array *arrays, size_t count);

#endif
