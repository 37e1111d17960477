/** @file
 * Statuses, error messages and the log.
 */
#ifndef SNN_STATUS_H
#define SNN_STATUS_H

#include <snn/base.h>

/** What a call returns. After anything but ::SNN_OK, snn_last_error() gives the cause.
 *
 * A flag or an enum value that this release does not have is invalid, and so is a `reserved` field that is not zero,
 * even if a later release gives it a meaning. */
typedef enum snn_status {
    SNN_OK = 0,                  /**< Done, or enqueued. */
    SNN_ERROR_INVALID = 1,       /**< The call is wrong on any device. Nothing was written. */
    SNN_ERROR_UNSUPPORTED = 2,   /**< The call is right, but this device, algorithm or release cannot do it. */
    SNN_ERROR_OUT_OF_MEMORY = 3, /**< The host or the device has too little memory. */
    SNN_ERROR_DEVICE_LOST = 4,   /**< The device has stopped for good. Release its handles. */
    SNN_ERROR_NO_DEVICE = 5,     /**< No device matches the selector. */
    SNN_ERROR_DRIVER = 6,        /**< The driver or the system failed in another way. */
    SNN_ERROR_FILE = 7,          /**< A file cannot be opened, read or written. */
    SNN_ERROR_CANCELLED = 8,     /**< The caller's callback ended the call. */
    SNN_ERROR_OUT_OF_RANGE = 9,  /**< Work met a value that it cannot take: see snn_queue_assert(). */
    SNN_STATUS_MAX_ENUM = 0x7fffffff
} snn_status;

/** A short name for a status, such as "invalid". Never NULL. */
SNN_API const char *snn_status_name(snn_status status);

/** The cause, straight after a call on this thread has failed. Never NULL.
 * The text is for people, and lasts until the thread's next call into the library. */
SNN_API const char *snn_last_error(void);

/** Makes a copy of `message`, of any length, this thread's snn_last_error(). It is for a library built on this one,
 * such as libsnn_net, whose users then have one place to look. NULL clears the text. */
SNN_API void snn_set_last_error(const char *message);

/** How much a log message matters. */
typedef enum snn_log_level {
    SNN_LOG_WARNING = 1, /**< The library carries on, but the user may want to act. */
    SNN_LOG_INFO = 2,    /**< Slow steps, such as compiling a kernel. */
    SNN_LOG_DEBUG = 3,   /**< Choices, and compiler output. */
    SNN_LOG_MAX_ENUM = 0x7fffffff
} snn_log_level;

/** Receives messages of every level, one call at a time, on any thread. It must not call into the library. */
typedef void (*snn_log_callback)(snn_log_level level, const char *message, void *user_data);

/** Replaces the process's log. Once this returns, the previous callback is not called again.
 *
 * NULL restores the default, which writes warnings to stderr. The environment variable `SNN_LOG` (`off`, `warning`,
 * `info` or `debug`) sets how much the default writes. */
SNN_API void snn_set_log_callback(snn_log_callback callback, void *user_data);

/** Writes to the process's log, for a library built on this one. NULL, or an unknown level, writes nothing. */
SNN_API void snn_log_message(snn_log_level level, const char *message);

#endif
