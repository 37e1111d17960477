#include "npz.h"

#include "cli/cli.h"
#include "npy.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define SUFFIX ".npy"

bool npz_supported(const char *path) {
    (void)path;
    return true;
}

/* Takes over `source`, which is NULL if making it set `error`. */
static zip_t *open_archive(const char *path, zip_source_t *source, int flags, zip_error_t *error) {
    zip_t *archive = source ? zip_open_from_source(source, flags, error) : NULL;
    if (!archive) {
        const bool damaged = zip_error_code_zip(error) == ZIP_ER_NOZIP;
        cli_fail("%s: %s", path, damaged ? "truncated or damaged .npz file" : zip_error_strerror(error));
        zip_source_free(source);
    }
    zip_error_fini(error);
    return archive;
}

static bool unpack(const char *path, zip_t *archive, const zip_stat_t *entry, file_bytes *npy) {
    if (entry->size > LARGEST_ARRAY_FILE)
        return !cli_fail("%s: %s has 2 GiB or more", path, entry->name);
    *npy = (file_bytes){calloc((size_t)entry->size + 1, 1), (size_t)entry->size};
    if (!npy->data)
        return !cli_fail("out of memory");
    zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
    if (!file)
        return !cli_fail("%s: cannot unpack %s: %s", path, entry->name, zip_strerror(archive));
    /* libzip checks the CRC only when a read meets the end. */
    char extra;
    const bool done = zip_fread(file, npy->data, npy->size) == (zip_int64_t)npy->size && !zip_fread(file, &extra, 1);
    if (!done)
        cli_fail("%s: %s is damaged: %s", path, entry->name,
                 zip_error_code_zip(zip_file_get_error(file)) ? zip_file_strerror(file) : "it has the wrong length");
    zip_fclose(file);
    return done;
}

static bool visit_entry(const char *path, zip_t *archive, zip_uint64_t index, npz_visitor *visit, void *context) {
    zip_stat_t entry;
    if (zip_stat_index(archive, index, 0, &entry) != 0)
        return !cli_fail("%s: %s", path, zip_strerror(archive));
    const char *suffix = strrchr(entry.name, '.');
    if (!suffix || strcmp(suffix, SUFFIX) != 0)
        return !cli_fail("%s: this ZIP archive holds '%s', so it is not an .npz; save the arrays with numpy.savez",
                         path, entry.name);
    char *name = strndup(entry.name, (size_t)(suffix - entry.name));
    file_bytes npy = {0};
    const bool done =
        name ? unpack(path, archive, &entry, &npy) && visit(context, name, &npy) : !cli_fail("out of memory");
    free(npy.data);
    free(name);
    return done;
}

bool npz_read(const char *path, const file_bytes *loaded, npz_visitor *visit, void *context) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = loaded ? zip_source_buffer_create(loaded->data, loaded->size, 0, &error)
                                  : zip_source_file_create(path, 0, -1, &error);
    zip_t *archive = open_archive(path, source, ZIP_RDONLY, &error);
    if (!archive)
        return false;
    bool done = true;
    for (zip_int64_t i = 0; done && i < zip_get_num_entries(archive, 0); i++)
        done = visit_entry(path, archive, (zip_uint64_t)i, visit, context);
    zip_discard(archive);
    return done;
}

/* libzip reads the header and the elements only when the archive is closed. */
static bool add_entry(zip_t *archive, const char *name, const array *values, npy_header *header) {
    *header = npy_make_header(values);
    const zip_buffer_fragment_t parts[] = {{header->bytes, header->size}, {values->data, array_bytes(values)}};
    char *entry = NULL;
    if (asprintf(&entry, "%s" SUFFIX, name) < 0) {
        zip_error_set(zip_get_error(archive), ZIP_ER_MEMORY, 0);
        return false;
    }
    /* A model may list an output twice. */
    zip_source_t *source = zip_source_buffer_fragment(archive, parts, parts[1].length ? 2 : 1, 0);
    const zip_int64_t index = source ? zip_file_add(archive, entry, source, ZIP_FL_OVERWRITE) : -1;
    free(entry);
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0;
}

bool npz_write(const char *path, char *const *names, const array *arrays, size_t count) {
    npy_header *headers = calloc(count + 1, sizeof *headers);
    if (!headers)
        return !cli_fail("out of memory");
    zip_error_t error;
    zip_error_init(&error);
    zip_t *archive = open_archive(path, zip_source_file_create(path, 0, -1, &error), ZIP_CREATE | ZIP_TRUNCATE, &error);
    bool done = archive != NULL;
    for (size_t i = 0; done && i < count; i++)
        done = add_entry(archive, names[i], &arrays[i], &headers[i]);
    done = done && zip_close(archive) == 0;
    if (archive && !done) {
        cli_fail("%s: cannot write: %s", path, zip_strerror(archive));
        zip_discard(archive);
    }
    free(headers);
    return done;
}
