#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/arith.h"
#include "base/error.h"

static const char *const level_names[] = {"off", "warning", "info", "debug"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static snn_log_callback user_callback;
static void *user_callback_data;

static size_t default_threshold(void) {
    const char *setting = getenv("SNN_LOG");
    for (size_t level = 0; setting && level < COUNT_OF(level_names); level++)
        if (strcasecmp(setting, level_names[level]) == 0)
            return level;
    return SNN_LOG_WARNING;
}

void snn_set_log_callback(snn_log_callback callback, void *user_data) {
    pthread_mutex_lock(&lock);
    user_callback = callback;
    user_callback_data = user_data;
    pthread_mutex_unlock(&lock);
}

void snn_log_message(snn_log_level level, const char *message) {
    if (!message || level < SNN_LOG_WARNING || level > SNN_LOG_DEBUG)
        return;
    pthread_mutex_lock(&lock);
    if (user_callback)
        user_callback(level, message, user_callback_data);
    else if ((size_t)level <= default_threshold())
        fprintf(stderr, "snn: %s: %s\n", level_names[level], message);
    pthread_mutex_unlock(&lock);
}
