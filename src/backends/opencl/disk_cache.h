/* Compiled programs on disk. The cache is disposable, so a failure is only ever a miss. */
#ifndef SNN_BACKENDS_OPENCL_DISK_CACHE_H
#define SNN_BACKENDS_OPENCL_DISK_CACHE_H

#include <stdatomic.h>
#include <stdbool.h>

#include <snn/status.h>

typedef struct disk_cache {
    char *folder;       /* NULL: there is none */
    bool named;         /* the user gave the folder */
    uint64_t megabytes; /* the most that its files may take; 0 for no limit */
    atomic_bool warned;
} disk_cache;

/* `cache_dir` is as in snn_device_options. It touches no file. Close the cache even after a failure. */
snn_status snni_cache_open(disk_cache *cache, const char *cache_dir);
void snni_cache_close(disk_cache *cache);

typedef struct cache_key {
    uint64_t high, low;
} cache_key;

/* The key that a list of texts has. */
cache_key snni_cache_key(const char *const *texts, size_t count);

/* The bytes stored under a key, which the caller frees; NULL unless they are there and whole, and only this user or
 * root can have written them. */
unsigned char *snni_cache_load(disk_cache *cache, cache_key key, size_t *size);

/* Safe against crashes, and against other processes that store the same key. It then deletes what is over the limit. */
void snni_cache_store(disk_cache *cache, cache_key key, const unsigned char *bytes, size_t size);

#endif
