#include "base/error.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A message that does not fit here lies on the heap. If that fails too, its start is still told. */
static _Thread_local char start[1024];
static _Thread_local bool on_heap;
static pthread_key_t heap_key;
static bool have_key;

static void create_key(void) {
    /* The destructor is the C library's, so a thread may outlive this library. */
    have_key = pthread_key_create(&heap_key, free) == 0;
}

void snn_set_last_error(const char *message) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!message)
        message = "";
    char *earlier = on_heap ? pthread_getspecific(heap_key) : NULL, *whole = NULL;
    const size_t kept = strnlen(message, sizeof start - 1);
    if (message[kept] && pthread_once(&once, create_key) == 0 && have_key)
        whole = strdup(message);
    memmove(start, message, kept);
    start[kept] = '\0';
    on_heap = (whole || earlier) && pthread_setspecific(heap_key, whole) == 0 && whole;
    if (!on_heap)
        free(whole);
    free(earlier);
}

const char *snn_last_error(void) {
    const char *whole = on_heap ? pthread_getspecific(heap_key) : NULL;
    return whole ? whole : start;
}

const char *snn_status_name(snn_status status) {
    switch (status) {
    case SNN_OK:
        return "ok";
    case SNN_ERROR_INVALID:
        return "invalid";
    case SNN_ERROR_UNSUPPORTED:
        return "unsupported";
    case SNN_ERROR_OUT_OF_MEMORY:
        return "out of memory";
    case SNN_ERROR_DEVICE_LOST:
        return "device lost";
    case SNN_ERROR_NO_DEVICE:
        return "no device";
    case SNN_ERROR_DRIVER:
        return "driver error";
    case SNN_ERROR_FILE:
        return "file error";
    case SNN_ERROR_CANCELLED:
        return "cancelled";
    case SNN_ERROR_OUT_OF_RANGE:
        return "out of range";
    default:
        return "unknown";
    }
}
