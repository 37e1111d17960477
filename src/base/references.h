/* Reference counts. */
#ifndef SNN_BASE_REFERENCES_H
#define SNN_BASE_REFERENCES_H

#include <stdatomic.h>
#include <stdbool.h>

static inline void add_reference(atomic_long *references) {
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* True if that was the last one. */
static inline bool drop_reference(atomic_long *references) {
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

#endif
