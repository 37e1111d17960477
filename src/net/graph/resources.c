#include "net/graph/resources.h"

#include <search.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"

content_key snni_hash(content_key key, const void *bytes, size_t size) {
    const XXH128_hash_t both[] = {{key.low, key.high}, XXH3_128bits(bytes, size)};
    const XXH128_hash_t hash = XXH3_128bits(both, sizeof both);
    return (content_key){hash.low64, hash.high64};
}

static int by_key(const void *left, const void *right) {
    const content_key *a = left, *b = right;
    return a->low != b->low ? (a->low < b->low ? -1 : 1) : (a->high > b->high) - (a->high < b->high);
}

snn_status snni_hold(resource_list *list, content_key key, resource **result) {
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 64;
        resource **held = reallocarray(list->held, capacity, sizeof(resource *));
        if (!held)
            return NO_HOST_MEMORY();
        list->held = held;
        list->capacity = capacity;
    }
    resource *const *found = tfind(&key, list->all, by_key);
    resource *r = found ? *found : malloc(sizeof *r);
    if (r && !found)
        *r = (resource){.key = key};
    if (!found && (!r || !tsearch(r, list->all, by_key))) {
        free(r);
        return NO_HOST_MEMORY();
    }
    r->holders++;
    *result = list->held[list->count++] = r;
    return SNN_OK;
}

void snni_release_resources(resource_list *list) {
    while (list->count) {
        resource *r = list->held[--list->count];
        if (--r->holders)
            continue;
        tdelete(r, list->all, by_key);
        snn_op_release(r->op);
        snn_buffer_release(r->buffer);
        free(r->data);
        free(r);
    }
    free(list->held);
}
