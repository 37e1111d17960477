/* An entry is one file, named after its key: the bytes, then a checksum of them that is seeded with the key. */
#include "backends/opencl/disk_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/error.h"
#include "core/folders.h"

enum { LARGEST_ENTRY = 1 << 28 };

cache_key snni_cache_key(const char *const *texts, size_t count) {
    cache_key key = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const XXH128_hash_t hash = XXH3_128bits_withSeed(texts[i], strlen(texts[i]), key.low);
        key = (cache_key){key.high ^ hash.high64, hash.low64};
    }
    return key;
}

static bool entry_path(char path[PATH_MAX], const char *folder, cache_key key, const char *suffix) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 ".bin%s", folder, key.high, key.low, suffix) <
           PATH_MAX;
}

static uint64_t checksum(cache_key key, const unsigned char *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, key.high ^ key.low);
}

static unsigned char *read_entry(FILE *file, cache_key key, size_t *size) {
    struct stat facts;
    uint64_t stored;
    if (fstat(fileno(file), &facts) != 0 || facts.st_size <= (off_t)sizeof stored || facts.st_size > LARGEST_ENTRY)
        return NULL;
    *size = (size_t)facts.st_size - sizeof stored;
    unsigned char *bytes = malloc(*size);
    if (bytes && fread(bytes, *size, 1, file) == 1 && fread(&stored, sizeof stored, 1, file) == 1 &&
        stored == checksum(key, bytes, *size))
        return bytes;
    free(bytes);
    return NULL;
}

unsigned char *snni_cache_load(const char *folder, cache_key key, size_t *size) {
    char path[PATH_MAX];
    FILE *file = entry_path(path, folder, key, "") ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    unsigned char *bytes = read_entry(file, key, size);
    fclose(file);
    if (!bytes)
        snni_log(SNN_LOG_INFO, "%s is damaged, and is rebuilt", path);
    return bytes;
}

static bool write_entry(int descriptor, cache_key key, const unsigned char *bytes, size_t size) {
    const uint64_t sum = checksum(key, bytes, size);
    /* Readable by all, so that a folder that one user fills can serve others. */
    const bool written = fchmod(descriptor, 0644) == 0 && write(descriptor, bytes, size) == (ssize_t)size &&
                         write(descriptor, &sum, sizeof sum) == (ssize_t)sizeof sum;
    return close(descriptor) == 0 && written;
}

void snni_cache_store(const char *folder, cache_key key, const unsigned char *bytes, size_t size) {
    char path[PATH_MAX], draft[PATH_MAX];
    int descriptor = -1;
    if (entry_path(path, folder, key, "") && entry_path(draft, folder, key, ".XXXXXX")) {
        snni_make_parents(path);
        descriptor = mkostemp(draft, O_CLOEXEC);
    }
    if (descriptor >= 0 && write_entry(descriptor, key, bytes, size) && rename(draft, path) == 0)
        return;
    snni_log(SNN_LOG_INFO, "a kernel cannot be cached in %s: %s", folder, strerror(errno));
    if (descriptor >= 0)
        unlink(draft);
}
