/* Drawing extreme arguments for the public calls, and judging the answers. */
#ifndef SNN_TESTS_EXTREME_CALLS_H
#define SNN_TESTS_EXTREME_CALLS_H

#include "support/extremes.h"
#include "support/test.h"

/* Seed it in each test. */
static rng r;

#define MAYBE(pointer) (one_in(&r, 8) ? NULL : (pointer))

/* Half are small, so that some calls are right. */
static inline uint64_t number(void) {
    return (uint64_t)(one_in(&r, 2) ? between(&r, 0, 33) * 8 : extreme(&r));
}

static inline uint32_t enumerator(void) {
    return (uint32_t)(one_in(&r, 2) ? between(&r, 0, 8) : extreme(&r));
}

/* A refusal names the call, or the operator. */
#define TRIED(function, ...) judge(#function, function(__VA_ARGS__))

static inline bool judge(const char *function, snn_status status) {
    const bool named = strstr(snn_last_error(), function) || strstr(snn_last_error(), "activation: ");
    if (status == SNN_ERROR_DEVICE_LOST || status >= SNN_ERROR_DRIVER || (status && !named))
        FAIL("%s: %s: %s", function, snn_status_name(status), snn_last_error());
    return status == SNN_OK;
}

/* Gives a sound struct a size that is right, too short, longer or absurd. It has room for any that may be read. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `init` is a list in braces
#define RESIZED(type, init) ((type *)resized(&(type)init, sizeof(type)))

static inline void *resized(const void *sound, size_t size) {
    static uint64_t room[LARGEST_STRUCT / 8];
    memset(room, 0, sizeof room);
    memcpy(room, sound, size);
    room[0] = one_in(&r, 2) ? size + (uint64_t)between(&r, -1, 1) * 8 : number();
    return MAYBE(room);
}

#endif
