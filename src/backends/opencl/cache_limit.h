/* Keeping the disk cache within its limit. */
#ifndef SNN_BACKENDS_OPENCL_CACHE_LIMIT_H
#define SNN_BACKENDS_OPENCL_CACHE_LIMIT_H

#include <stdint.h>

/* Deletes the drafts that killed writers have left in the folder, which is open, and then the entries that were read
 * longest ago, until `limit` bytes hold the rest. It leaves alone every file that is not named as those are. */
void snni_cache_trim(const char *path, int folder, uint64_t limit);

#endif
