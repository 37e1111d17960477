/* Compiled programs on disk. The cache is disposable, so a failure is only ever a miss. */
#ifndef SNN_BACKENDS_OPENCL_DISK_CACHE_H
#define SNN_BACKENDS_OPENCL_DISK_CACHE_H

#include <snn/status.h>

typedef struct cache_key {
    uint64_t high, low;
} cache_key;

/* The key that a list of texts has. */
cache_key snni_cache_key(const char *const *texts, size_t count);

/* The bytes stored under a key, which the caller frees; NULL unless they are there and whole. */
unsigned char *snni_cache_load(const char *folder, cache_key key, size_t *size);

/* Safe against crashes, and against other processes that store the same key. */
void snni_cache_store(const char *folder, cache_key key, const unsigned char *bytes, size_t size);

#endif
