/* printf for errors and the log. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

enum { USUAL_LENGTH = 1024 };

/* Writes into `usual`, and needs the heap only for a longer text, which it then returns. */
__attribute__((format(printf, 2, 0))) static char *print(char usual[USUAL_LENGTH], const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    char *whole;
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track of a list that has been copied.
    if (vsnprintf(usual, USUAL_LENGTH, format, args) < USUAL_LENGTH || vasprintf(&whole, format, again) < 0)
        whole = NULL;
    va_end(again);
    return whole;
}

IN_BOTH_LIBRARIES void snni_set_error(const char *format, ...) {
    char usual[USUAL_LENGTH];
    va_list args;
    va_start(args, format);
    char *whole = print(usual, format, args);
    va_end(args);
    snn_set_last_error(whole ? whole : usual);
    free(whole);
}

IN_BOTH_LIBRARIES void snni_log(snn_log_level level, const char *format, ...) {
    char usual[USUAL_LENGTH];
    va_list args;
    va_start(args, format);
    char *whole = print(usual, format, args);
    va_end(args);
    snn_log_message(level, whole ? whole : usual);
    free(whole);
}
