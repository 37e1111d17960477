#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_up_to(FILE *file, size_t most, file_bytes *held) {
    do {
        const size_t step = held->size + 4096, wanted = step < most - held->size ? step : most - held->size;
        uint8_t *grown = realloc(held->data, held->size + wanted + 1);
        if (!grown)
            return false;
        held->data = grown;
        held->size += fread(grown + held->size, 1, wanted, file);
        grown[held->size] = '\0';
    } while (held->size < most && !feof(file) && !ferror(file));
    return !ferror(file);
}

bool file_load(const char *path, size_t most, file_bytes *held) {
    *held = (file_bytes){0};
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return false;
    struct stat facts;
    const bool large = fstat(fileno(file), &facts) == 0 && (uint64_t)facts.st_size > most;
    const int cause = large ? EFBIG : !file_read_up_to(file, most + 1, held) ? errno : held->size > most ? EFBIG : 0;
    if (file != stdin)
        fclose(file);
    errno = cause;
    return !cause;
}

bool file_starts_with(const file_bytes *held, const char *text) {
    return strncmp((const char *)held->data, text, strlen(text)) == 0;
}

static bool write_and_close(FILE *file, file_writer *writer, const void *subject) {
    if (!file)
        return false;
    const bool written = writer(file, subject) && !ferror(file);
    return fclose(file) == 0 && written;
}

/* Writes beside the destination, and renames. `old` describes the file that is there, if one is. */
static bool replace(const char *path, const struct stat *old, file_writer *writer, const void *subject) {
    char *draft = NULL;
    if (asprintf(&draft, "%s.%ld.tmp", path, (long)getpid()) < 0)
        return false;
    FILE *file = fopen(draft, "wbx");
    const bool created = file != NULL;
    if (created && old)
        fchmod(fileno(file), old->st_mode & ACCESSPERMS);
    const bool done = write_and_close(file, writer, subject) && rename(draft, path) == 0;
    const int cause = errno;
    if (created && !done)
        remove(draft);
    free(draft);
    errno = cause;
    return done;
}

bool file_replace(const char *path, file_writer *writer, const void *subject) {
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(path, NULL, writer, subject);
    if (!S_ISREG(old.st_mode)) /* A pipe or a device holds nothing to lose, and must not be replaced. */
        return write_and_close(fopen(path, "wb"), writer, subject);
    char target[PATH_MAX]; /* A link stays a link. */
    return realpath(path, target) && access(target, W_OK) == 0 && replace(target, &old, writer, subject);
}

bool file_make_folder(const char *path) {
    char *part = NULL;
    if (asprintf(&part, "%s/", path) < 0)
        return false;
    bool made = true;
    for (char *slash = part; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = mkdir(part, ACCESSPERMS) == 0 || errno == EEXIST;
        *slash = '/';
    }
    made = made && access(part, W_OK | X_OK) == 0;
    free(part);
    return made;
}
