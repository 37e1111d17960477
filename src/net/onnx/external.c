/* Weights in a file beside the model. A model must not be able to make us read any other file. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "net/onnx/import.h"

enum { UNSTATED = -1 };

typedef struct {
    const char *location;
    int64_t offset, length;
} extent;

static snn_status read_number(const char *key, const char *text, int64_t *number) {
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return *text && !*end && !errno && *number >= 0 ? SNN_OK : INVALID("its external %s is \"%s\"", key, text);
}

static snn_status read_extent(const Snni__TensorProto *proto, extent *e) {
    *e = (extent){"", 0, UNSTATED};
    for (size_t i = 0; i < proto->n_external_data; i++) {
        const char *key = printable(proto->external_data[i]->key), *value = printable(proto->external_data[i]->value);
        if (strcmp(key, "location") == 0)
            e->location = value;
        else if (strcmp(key, "offset") == 0)
            TRY(read_number(key, value, &e->offset));
        else if (strcmp(key, "length") == 0)
            TRY(read_number(key, value, &e->length));
    }
    return *e->location ? SNN_OK : INVALID("its external data has no location");
}

static bool climbs(const char *location) {
    for (const char *at = location; (at = strstr(at, "..")); at += 2)
        if ((at == location || at[-1] == '/') && (!at[2] || at[2] == '/'))
            return true;
    return *location == '/';
}

/* Both paths are free of links. */
static bool lies_in(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || length == 1);
}

static snn_status resolve(const external_source *source, const char *location, char path[PATH_MAX]) {
    if (climbs(location))
        return INVALID("the path leaves the model's folder");
    if (!source->folder)
        return INVALID("only a model that is read from a file, or has a data_folder, can have external data");
    char other[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(other, sizeof other, "%s/%s", source->folder, location) >= PATH_MAX || !realpath(other, path))
        return FAIL(SNN_ERROR_FILE, "cannot find it in \"%s\": %s", source->folder, strerror(errno));
    if (realpath(source->folder, other) && lies_in(path, other))
        return SNN_OK;
    /* A download cache holds the model and its data as links into one other folder. */
    if (source->model_path && realpath(source->model_path, other) && lies_in(path, dirname(other)))
        return SNN_OK;
    return INVALID("it is a link that leaves the model's folder");
}

typedef struct {
    dev_t device;
    ino_t inode;
    int64_t taken;
} file_account;

static int compare_files(const void *first, const void *second) {
    const file_account *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* A small model could else fill the memory, by naming the same bytes over and over. */
static snn_status account(const struct stat *facts, int64_t size, model_storage *storage, external_source *source) {
    file_account *fresh = snni_storage_take(storage, 1, sizeof *fresh), **found = NULL;
    if (fresh) {
        *fresh = (file_account){facts->st_dev, facts->st_ino, 0};
        found = tsearch(fresh, &source->files, compare_files);
    }
    if (!found)
        return NO_HOST_MEMORY();
    (*found)->taken = size_add((*found)->taken, size);
    if ((*found)->taken > size_mul(facts->st_size, MOST_READINGS))
        return UNSUPPORTED("the tensors in it add up to more than the limit of %d times its size", MOST_READINGS);
    return SNN_OK;
}

static snn_status read_open(int file, int64_t offset, int64_t size, model_storage *storage, external_source *source,
                            void **data) {
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        return FAIL(SNN_ERROR_FILE, "it is not an ordinary file");
    char start[sizeof LFS_POINTER - 1];
    if (read(file, start, sizeof start) == sizeof start && memcmp(start, LFS_POINTER, sizeof start) == 0)
        return INVALID("it is a Git LFS pointer: run `git lfs pull` to fetch the data");
    if (size_add(offset, size) > facts.st_size)
        return INVALID("it is truncated: it has %" PRId64 " bytes, and the tensor takes %" PRId64 " from byte %" PRId64,
                       (int64_t)facts.st_size, size, offset);
    TRY(account(&facts, size, storage, source));

    char *bytes = *data = snni_storage_take(storage, (uint64_t)size, 1);
    if (!bytes)
        return NO_HOST_MEMORY();
    for (int64_t done = 0; done < size;) {
        const ssize_t got = TEMP_FAILURE_RETRY(pread(file, bytes + done, (size_t)(size - done), offset + done));
        if (got <= 0)
            return got ? snni_file_error("cannot read it") : FAIL(SNN_ERROR_FILE, "cannot read it: it has shrunk");
        done += got;
    }
    return SNN_OK;
}

static snn_status read_file(const extent *e, int64_t size, model_storage *storage, external_source *source,
                            void **data) {
    char path[PATH_MAX];
    TRY(resolve(source, e->location, path));
    /* Opening a pipe would else wait for a writer. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return snni_file_error("cannot open it");
    const snn_status status = read_open(file, e->offset, size, storage, source, data);
    close(file);
    return status;
}

snn_status snni_read_external(const Snni__TensorProto *proto, uint64_t size, model_storage *storage,
                              external_source *source, void **data) {
    extent e;
    TRY(read_extent(proto, &e));
    if (e.length != UNSTATED && (uint64_t)e.length != size)
        return INVALID("its shape needs %" PRIu64 " bytes, but its external data has %" PRId64, size, e.length);
    return about("external file", e.location, read_file(&e, (int64_t)size, storage, source, data));
}
