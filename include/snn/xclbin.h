/** @file
 * Looking into an xclbin, with no card and no driver. To run one, open the device `xclbin:PATH`.
 */
#ifndef SNN_XCLBIN_H
#define SNN_XCLBIN_H

#include <snn/status.h>

/** What has been read from an xclbin file. */
typedef struct snn_xclbin snn_xclbin;

/** Facts about an xclbin. The strings are never NULL, and last as long as the handle. */
typedef struct snn_xclbin_info {
    uint64_t struct_size;  /**< Set by ::SNN_XCLBIN_INFO_INIT. */
    uint64_t kernel_count; /**< All its kernels, snn's or not. */
    uint64_t memory_size;  /**< Bytes of the memory that snn's kernels reach; 0 if snn cannot use it. */
    const char *platform;  /**< What it was built for; "" if it does not say. */
    const char *uuid;      /**< In the usual 36 characters. */
    const char *target;    /**< "hw", "hw_emu" or "sw_emu". */
    const void *reserved;  /**< NULL. */
} snn_xclbin_info;

/** Facts about one kernel. The strings are never NULL, and last as long as the handle. */
typedef struct snn_xclbin_kernel {
    uint64_t struct_size;    /**< Set by ::SNN_XCLBIN_KERNEL_INIT. */
    uint32_t argument_count; /**< Its arguments. */
    uint32_t version;        /**< Of its signature, from 1; 0 if the kernel is not one of snn's. */
    const char *name;        /**< As Vitis knows it. */
    const char *role;        /**< What snn uses it for, such as "conv"; else "". */
    const char *profile;     /**< Its parallelism and tile sizes, for people; "" if this release cannot tell. */
    const void *reserved;    /**< NULL. */
} snn_xclbin_kernel;

// clang-format off
/** An empty ::snn_xclbin_info, ready to be filled. */
#define SNN_XCLBIN_INFO_INIT {sizeof(snn_xclbin_info), 0, 0, "", "", "", NULL}

/** An empty ::snn_xclbin_kernel, ready to be filled. */
#define SNN_XCLBIN_KERNEL_INIT {sizeof(snn_xclbin_kernel), 0, 0, "", "", "", NULL}
// clang-format on

/** Reads any xclbin. A file that cannot be opened or read is ::SNN_ERROR_FILE, and one that is damaged or of another
 * format is ::SNN_ERROR_INVALID. */
SNN_API snn_status snn_xclbin_read(const char *path, snn_xclbin **xclbin);

/** Describes the whole. */
SNN_API snn_status snn_xclbin_get_info(const snn_xclbin *xclbin, snn_xclbin_info *info);

/** Describes the kernel at `index`, which is less than snn_xclbin_info::kernel_count. */
SNN_API snn_status snn_xclbin_get_kernel(const snn_xclbin *xclbin, size_t index, snn_xclbin_kernel *kernel);

/** ::SNN_OK if this release can run it on a card of its platform; else ::SNN_ERROR_UNSUPPORTED, with the reason. */
SNN_API snn_status snn_xclbin_check(const snn_xclbin *xclbin);

SNN_API void snn_xclbin_retain(snn_xclbin *xclbin);  /**< Adds a reference. */
SNN_API void snn_xclbin_release(snn_xclbin *xclbin); /**< Drops a reference. */

#endif
