#include "backends/opencl/cache_limit.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, DRAFT_SECONDS = 3600 };

typedef struct entry {
    const char *name;
    uint64_t size;
    struct timespec used;
} entry;

static bool has_ending(const char *name, const char *pattern) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && fnmatch(pattern, name + KEY_DIGITS, 0) == 0;
}

static bool is_draft(const char *name) {
    return has_ending(name, ".bin.??????");
}

static int is_ours(const struct dirent *file) {
    return has_ending(file->d_name, ".bin") || is_draft(file->d_name);
}

static int latest_first(const void *left, const void *right) {
    const struct timespec *a = &((const entry *)left)->used, *b = &((const entry *)right)->used;
    return a->tv_sec != b->tv_sec ? (a->tv_sec < b->tv_sec ? 1 : -1) : (int)(b->tv_nsec - a->tv_nsec);
}

/* Another process may be at the same work, so any file may vanish meanwhile. */
static void trim(int folder, struct dirent **files, size_t file_count, entry *entries, uint64_t limit) {
    size_t count = 0;
    for (size_t i = 0; i < file_count; i++) {
        const char *name = files[i]->d_name;
        struct stat facts;
        if (fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (!is_draft(name))
            entries[count++] = (entry){name, (uint64_t)facts.st_size, facts.st_atim};
        else if (time(NULL) - facts.st_mtime > DRAFT_SECONDS)
            unlinkat(folder, name, 0);
    }
    qsort(entries, count, sizeof *entries, latest_first);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].size <= limit)
            limit -= entries[i].size;
        else
            unlinkat(folder, entries[i].name, 0);
    }
}

void snni_cache_trim(const char *path, int folder, uint64_t limit) {
    struct dirent **files;
    const int count = scandir(path, &files, is_ours, NULL);
    if (count < 0)
        return;
    entry *entries = calloc((size_t)count + 1, sizeof *entries);
    if (entries)
        trim(folder, files, (size_t)count, entries, limit);
    free(entries);
    for (int i = 0; i < count; i++)
        free(files[i]);
    free((void *)files);
}
