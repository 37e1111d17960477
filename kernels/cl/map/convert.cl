/* Conversion between any two types, with a scale and a bias.
 *
 * EXACT  1 if both types are integers and there is no scale or bias, so that values pass through the widest. */
#include "map/halves.h"

#if EXACT
#define ITEM WIDEST
#else
#define ITEM REAL
#endif
typedef ITEM item;
typedef VECTOR_OF(ITEM) pack;
#define pack_of(value) (pack)(value)

/* A value of `n` lanes as the nearest integer of a type, whose range is from `low` to just below `end`. */
#if EXACT
#define SATURATED(type, n, value, low, end, largest) convert_##type##n##_sat(value)
#else
#define SATURATED(type, n, value, low, end, largest)                         \
    (convert_##type##n(value >= (real)(end)) != (type)0 ? (type##n)(largest) \
                                                        : convert_##type##n(CLAMPED(n, value, low, end)))
#define CLAMPED(n, value, low, end) \
    (value < (real)(low) ? (JOIN(REAL, n))(low) : value < (real)(end) ? value : (JOIN(REAL, n))0)
#endif

#define INTEGERS_AT(type, name, e, index) ((global name##_##type *)((global type *)(e).at + (index)))->value

/* Defines load_NAME() and store_NAME() for `n` neighbours, on top of those called `floats`. */
#define DEFINE_ANY_ACCESS(name, n, floats, i64)                                                         \
    typedef STORED(uchar, n) name##_uchar;                                                              \
    typedef STORED(int, n) name##_int;                                                                  \
    typedef STORED(i64, n) name##_long;                                                                 \
    INLINE name load_##name(elements e, int index) {                                                    \
        if (HAS_TYPE(e, U8))                                                                            \
            return JOIN(convert_, JOIN(ITEM, n))(INTEGERS_AT(uchar, name, e, index));                   \
        if (HAS_TYPE(e, I32))                                                                           \
            return JOIN(convert_, JOIN(ITEM, n))(INTEGERS_AT(int, name, e, index));                     \
        if (HAS_TYPE(e, I64))                                                                           \
            return JOIN(convert_, JOIN(ITEM, n))(INTEGERS_AT(i64, name, e, index));                     \
        return JOIN(convert_, JOIN(ITEM, n))(load_##floats(e, index));                                  \
    }                                                                                                   \
    INLINE void store_##name(elements e, int index, name value) {                                       \
        if (output_TYPE == U8)                                                                          \
            INTEGERS_AT(uchar, name, e, index) = SATURATED(uchar, n, value, 0, 0x1p8F, UCHAR_MAX);      \
        else if (output_TYPE == I32)                                                                    \
            INTEGERS_AT(int, name, e, index) = SATURATED(int, n, value, -0x1p31F, 0x1p31F, INT_MAX);    \
        else if (output_TYPE == I64)                                                                    \
            INTEGERS_AT(i64, name, e, index) = SATURATED(i64, n, value, -0x1p63F, 0x1p63F, WIDEST_MAX); \
        else                                                                                            \
            store_##floats(e, index, JOIN(convert_, JOIN(REAL, n))(value));                             \
    }
#define DEFINE_PACK_ACCESS(n) DEFINE_ANY_ACCESS(pack, n, vector, WIDEST)

DEFINE_ANY_ACCESS(item, , real, WIDEST)
DEFINE_PACK_ACCESS(WIDTH)

#include "map/cursor.h"

#if !EXACT
/* Does the part of the rounding that a store does not. */
INLINE vec rounded(vec x, bool truncate) {
#if output_TYPE >= U8
    if (truncate)
        return trunc(x);
    return rint(x);
#else
    return x;
#endif
}
#endif

kernel void convert(const convert_shape s, OFFSETS, BUFFER(input), BUFFER(output), BUFFER(scale), BUFFER(bias)) {
    RETURN_IF_TRIAL(input);
    if (get_global_id(0) >= s.sweep.items)
        return;
    run r;
    EACH_RUN (r, &s.sweep, get_global_id(0)) {
        const cursor input = open_to_read(OPERAND(s, input), r), output = open_to_write(OPERAND(s, output), r);
#if EXACT
        EACH_STEP (i, r) {
            write_pack(output, r, i, read_pack(input, i));
        }
#else
        const cursor scale = open_optional(OPERAND(s, scale), r, 1), bias = open_optional(OPERAND(s, bias), r, -R(0.0));
        EACH_STEP (i, r) {
            const vec x = read_pack(input, i) * read_pack(scale, i) + read_pack(bias, i);
            write_pack(output, r, i, rounded(x, s.truncate));
        }
#endif
    }
}
