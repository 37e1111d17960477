/* Stands in for npz.c in a build without libzip. */
#include "cli/cli.h"
#include "npz.h"

bool npz_supported(const char *path) {
    return !cli_fail("%s: this snn was built without libzip, which .npz files need; use .npy files", path);
}

bool npz_read(const char *path, const file_bytes *loaded, npz_visitor *visit, void *context) {
    (void)loaded;
    (void)visit;
    (void)context;
    return npz_supported(path);
}

bool npz_write(const char *path, char *const *names, const array *arrays, size_t count) {
    (void)names;
    (void)arrays;
    (void)count;
    return npz_supported(path);
}
