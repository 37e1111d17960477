/** @file
 * Choosing between two tensors, element by element.
 */
#ifndef SNN_WHERE_H
#define SNN_WHERE_H

#include <snn/op.h>

/** `output = condition != 0 ? a : b`, where all three broadcast as in NumPy.
 *
 * If `a`, `b` and the output have one type, every bit of the chosen element is kept. They may also be any mix of the
 * floating-point types, which rounds to the nearest, or any mix of the integers, of which the output takes the low
 * bits. The element that is not chosen has no effect, even if it is NaN.
 *
 * Runs with ::SNN_ARG_CONDITION, ::SNN_ARG_A, ::SNN_ARG_B and ::SNN_ARG_OUTPUT. The output may be exactly any of the
 * others.
 */
typedef struct snn_where_params {
    uint64_t struct_size;   /**< Set by ::SNN_WHERE_PARAMS_INIT. */
    snn_tensor condition;   /**< Of u8, and any rank. */
    snn_tensor a;           /**< Any rank. */
    snn_tensor b;           /**< Any rank. */
    snn_tensor output;      /**< If absent: dense, of the type of `a`. */
    snn_op_options options; /**< How to plan. */
} snn_where_params;

// clang-format off
/** The defaults of ::snn_where_params. */
#define SNN_WHERE_PARAMS_INIT \
    {sizeof(snn_where_params), SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_TENSOR_INIT, SNN_OP_OPTIONS_INIT}
// clang-format on

/** Validates the parameters and gives the output's descriptor, with no device. */
SNN_API snn_status snn_where_infer(const snn_where_params *params, snn_tensor *output);

/** Plans the choice. */
SNN_API snn_status snn_where_create(snn_device *device, const snn_where_params *params, snn_op **op);

#endif
