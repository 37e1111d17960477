/** @file
 * Version, handle types, and the rules that every call follows.
 *
 * **Handles** are reference-counted. Each may be used from any thread and released in any order, with work in
 * flight. Retaining or releasing NULL does nothing. A call that fails sets the handle it would have made to NULL.
 *
 * **Structs that start with `struct_size`** grow at their end in later releases. Start each from its `_INIT` macro.
 * One that sets a field past the end that the loaded release knows is ::SNN_ERROR_UNSUPPORTED. Structs that are nested
 * or passed in arrays never grow. A `reserved` field that is not zero is ::SNN_ERROR_INVALID, in an absent tensor too.
 *
 * **Enums** gain values in later releases. Each ends with a `_MAX_ENUM` value that only fixes its size. A value or
 * a flag that the loaded release does not have is ::SNN_ERROR_INVALID.
 */
#ifndef SNN_BASE_H
#define SNN_BASE_H

#include <stddef.h>
#include <stdint.h>

#define SNN_VERSION_MAJOR 1 /**< Changes only if the ABI breaks. */
#define SNN_VERSION_MINOR 1 /**< Changes when the API grows. */
#define SNN_VERSION_PATCH 0 /**< Changes with fixes. */

/** Marks a function that the library exports, with C linkage. */
#ifdef __cplusplus
#define SNN_API extern "C" __attribute__((visibility("default")))
#else
#define SNN_API __attribute__((visibility("default")))
#endif

typedef struct snn_device snn_device; /**< Something that computes: an OpenCL device, or the bare CPU. */
typedef struct snn_queue snn_queue;   /**< An in-order stream of work on one device. */
typedef struct snn_buffer snn_buffer; /**< Bytes that one device can reach. */
typedef struct snn_event snn_event;   /**< The completion of one submission to a queue. */
typedef struct snn_op snn_op;         /**< An operator, planned for one device and one set of shapes. */

/** The version of the library that is loaded, as "MAJOR.MINOR.PATCH". */
SNN_API const char *snn_version(void);

#endif
