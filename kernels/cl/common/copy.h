/* Copies from global to local memory that overlap with arithmetic. WIDTH is 4.
 *
 * Start a copy, compute, land it, await all copies, and then pass a barrier. With ASYNC_COPIES, floats
 * pass through no register; elsewhere the value waits in one. A copy that is not `valid` reads nothing and gives
 * zeros. */
#ifndef COPY_H
#define COPY_H

#include "common/vector.h"

#if ASYNC_COPIES && !WIDE
#define IS_DIRECT(from) HAS_TYPE(from, F32)
#define COPY_DIRECTLY(caching, bytes, to, from, valid)                                                         \
    __asm__ volatile("cp.async." caching ".shared.global [%0], [%1], " #bytes ", %2;" ::"r"((uint)(size_t)to), \
                     "l"(from), "r"(valid ? bytes : 0))
#define await_copies() __asm__ volatile("cp.async.wait_all;" ::: "memory")
#else
#define IS_DIRECT(from) false
#define COPY_DIRECTLY(caching, bytes, to, from, valid)
#define await_copies()
#endif

#define DEFINE_COPY(type, load, caching, bytes)                                           \
    INLINE type start_copy_##type(local type *to, elements from, int index, bool valid) { \
        if (!IS_DIRECT(from))                                                             \
            return valid ? load(from, index) : (type)0;                                   \
        COPY_DIRECTLY(caching, bytes, to, shifted(from, index).at, valid);                \
        return 0;                                                                         \
    }

DEFINE_COPY(real, load_real, "ca", 4)
DEFINE_COPY(vec, load_whole, "cg", 16)

#define land_copy(to, from, value) (IS_DIRECT(from) ? (void)0 : (void)(*(to) = (value)))

#endif
