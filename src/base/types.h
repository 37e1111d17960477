/* What the library knows of each element type. */
#ifndef SNN_BASE_TYPES_H
#define SNN_BASE_TYPES_H

#include <stdbool.h>

#include <snn/tensor.h>

static inline bool snni_type_is_float(snn_type type) {
    return type == SNN_F32 || type == SNN_F16 || type == SNN_BF16 || type == SNN_F64;
}

#endif
