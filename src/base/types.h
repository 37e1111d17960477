/* What the library knows of each element type. */
#ifndef SNN_BASE_TYPES_H
#define SNN_BASE_TYPES_H

#include <stdbool.h>

#include <snn/tensor.h>

typedef struct type_traits {
    const char *name;
    size_t size; /* bytes */
    bool is_float;
    int64_t min, max; /* of an integer type */
} type_traits;

/* Never NULL. A value that is not a type has the name "unknown" and, like SNN_TYPE_NONE, a size of 0. */
const type_traits *snni_type_traits(snn_type type);

static inline bool snni_type_is_float(snn_type type) {
    return snni_type_traits(type)->is_float;
}

/* A set of types is a mask of these. */
#define TYPE_BIT(type) (1U << (type))

#endif
