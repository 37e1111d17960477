#include "core/tensor.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/arith.h"
#include "core/error.h"
#include "core/structs.h"

/* Low enough that offsets in bytes, and sums of a few of them, fit in 64 bits. */
#define MOST_ELEMENTS (INT64_C(1) << 58)

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [SNN_TYPE_NONE] = {"none", 0}, [SNN_F32] = {"f32", 4}, [SNN_F16] = {"f16", 2}, [SNN_BF16] = {"bf16", 2},
    [SNN_F64] = {"f64", 8},        [SNN_U8] = {"u8", 1},   [SNN_I32] = {"i32", 4}, [SNN_I64] = {"i64", 8},
};

size_t snn_type_size(snn_type type) {
    return (size_t)type < COUNT_OF(types) ? types[type].size : 0;
}

const char *snn_type_name(snn_type type) {
    return (size_t)type < COUNT_OF(types) ? types[type].name : "unknown";
}

snn_tensor snn_tensor_nd(snn_type type, uint32_t rank, const int64_t *sizes, const int64_t *strides) {
    snn_tensor tensor = {.type = type, .rank = rank, .strided = strides != NULL};
    for (uint32_t axis = 0; axis < rank && axis < SNN_MAX_RANK; axis++) {
        tensor.sizes[axis] = sizes ? sizes[axis] : -1;
        tensor.strides[axis] = strides ? strides[axis] : 0;
    }
    return tensor;
}

snn_tensor snn_tensor_1d(snn_type type, int64_t size0) {
    return snn_tensor_nd(type, 1, &size0, NULL);
}

snn_tensor snn_tensor_2d(snn_type type, int64_t size0, int64_t size1) {
    return snn_tensor_nd(type, 2, (const int64_t[]){size0, size1}, NULL);
}

snn_tensor snn_tensor_3d(snn_type type, int64_t size0, int64_t size1, int64_t size2) {
    return snn_tensor_nd(type, 3, (const int64_t[]){size0, size1, size2}, NULL);
}

snn_tensor snn_tensor_4d(snn_type type, int64_t size0, int64_t size1, int64_t size2, int64_t size3) {
    return snn_tensor_nd(type, 4, (const int64_t[]){size0, size1, size2, size3}, NULL);
}

shape_text snni_shape_text(const snn_tensor *tensor) {
    shape_text shape = {"["};
    size_t used = 1;
    for (uint32_t axis = 0; axis < tensor->rank && axis < SNN_MAX_RANK; axis++)
        used += (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%s%" PRId64, axis ? ", " : "",
                                 tensor->sizes[axis]);
    shape.text[used] = ']';
    return shape;
}

static snn_status check_fields(const snn_tensor *t, const char *name) {
    TRY(CHECK_RESERVED(name, t, reserved));
    if (t->type == SNN_TYPE_NONE)
        return INVALID("%s is not set: its type is SNN_TYPE_NONE", name);
    const size_t element = snn_type_size(t->type);
    if (element == 0)
        return INVALID("%s.type is %d, which is not a type", name, (int)t->type);
    if (t->rank > SNN_MAX_RANK)
        return INVALID("%s.rank is %" PRIu32 ", more than %d", name, t->rank, SNN_MAX_RANK);
    if (t->strided > 1)
        return INVALID("%s.strided is %" PRIu32 ", not 0 or 1", name, t->strided);
    if (t->alignment &&
        (t->alignment < element || t->alignment > SNN_DEFAULT_ALIGNMENT || (t->alignment & (t->alignment - 1))))
        return INVALID("%s.alignment is %" PRIu32 ", not a power of two from %zu to %d", name, t->alignment, element,
                       SNN_DEFAULT_ALIGNMENT);
    for (uint32_t axis = 0; axis < t->rank; axis++) {
        if (t->sizes[axis] < 0)
            return INVALID("%s.sizes[%" PRIu32 "] is negative: %" PRId64, name, axis, t->sizes[axis]);
        if (t->strides[axis] && !t->strided)
            return INVALID("%s.strides[%" PRIu32 "] is %" PRId64 ", but %s.strided is 0", name, axis, t->strides[axis],
                           name);
    }
    return SNN_OK;
}

snn_status snni_tensor_view(const snn_tensor *tensor, const char *name, view *result) {
    TRY(check_fields(tensor, name));
    view v = {.type = tensor->type,
              .rank = (int)tensor->rank,
              .alignment = tensor->alignment ? tensor->alignment : SNN_DEFAULT_ALIGNMENT};
    bool empty = false;
    int64_t elements = 1, span = 0;
    for (int axis = v.rank - 1; axis >= 0; axis--) {
        const int64_t size = v.sizes[axis] = tensor->sizes[axis];
        empty |= size == 0;
        if (size <= 1)
            continue;
        const int64_t stride = v.strides[axis] = tensor->strided ? tensor->strides[axis] : elements;
        elements = size_mul(elements, size);
        span = size_add(span, size_mul(size - 1, stride == INT64_MIN ? INT64_MAX : llabs(stride)));
    }
    if (elements > MOST_ELEMENTS || span > MOST_ELEMENTS)
        return INVALID("%s is too large: its sizes %s%s span more than 2^58 elements", name,
                       snni_shape_text(tensor).text, tensor->strided ? " and strides" : "");
    for (int axis = 0; empty && axis < v.rank; axis++)
        v.strides[axis] = 0;
    *result = v;
    return SNN_OK;
}

byte_reach snni_view_bytes(const view *v) {
    if (v->type == SNN_TYPE_NONE || snni_view_elements(v) == 0)
        return (byte_reach){0, 0};
    int64_t low, high;
    snni_view_reach(v, &low, &high);
    const size_t element = snn_type_size(v->type);
    return (byte_reach){(uint64_t)-low * element, (uint64_t)(high + 1) * element};
}

static snn_status tensor_bytes(const snn_tensor *tensor, uint64_t *bytes) {
    REQUIRE(tensor);
    REQUIRE(bytes);
    view v;
    TRY(snni_tensor_view(tensor, "tensor", &v));
    *bytes = snni_view_bytes(&v).after;
    return SNN_OK;
}

static snn_status cut(const snn_tensor *whole, int32_t axis, int64_t start, int64_t count, snn_tensor *slice,
                      int64_t *offset) {
    REQUIRE(whole);
    REQUIRE(slice);
    REQUIRE(offset);
    view v;
    TRY(snni_tensor_view(whole, "whole", &v));
    if (axis < -v.rank || axis >= v.rank)
        return INVALID("axis is %" PRId32 ", but the tensor has rank %d", axis, v.rank);
    axis += axis < 0 ? v.rank : 0;
    if (start < 0 || count < 0 || count > v.sizes[axis] - start)
        return INVALID("start %" PRId64 " and count %" PRId64 " do not fit an axis of size %" PRId64, start, count,
                       v.sizes[axis]);

    v.sizes[axis] = count;
    *offset = count ? start * v.strides[axis] * (int64_t)snn_type_size(v.type) : 0;
    *slice = snn_tensor_nd(v.type, whole->rank, v.sizes, v.strides);
    for (slice->alignment = v.alignment; *offset % slice->alignment;)
        slice->alignment /= 2;
    return SNN_OK;
}

snn_status snn_tensor_bytes(const snn_tensor *tensor, uint64_t *bytes) {
    return snni_within(__func__, tensor_bytes(tensor, bytes));
}

snn_status snn_tensor_slice(const snn_tensor *whole, int32_t axis, int64_t start, int64_t count, snn_tensor *slice,
                            int64_t *offset) {
    return snni_within(__func__, cut(whole, axis, start, count, slice, offset));
}
