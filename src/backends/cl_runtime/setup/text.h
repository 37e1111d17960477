/* Text in arrays of a fixed size, and text inside libraries. */
#ifndef SNN_BACKENDS_CL_RUNTIME_SETUP_TEXT_H
#define SNN_BACKENDS_CL_RUNTIME_SETUP_TEXT_H

#include <stdbool.h>

#include "backends/cl_runtime/setup/survey.h"
#include "base/error.h"

/* Adds as much as fits to the text in `to`, with control characters as spaces, so that it stays one line. */
void snni_append(char *to, size_t room, const char *format, ...) PRINTF_LIKE(3);

#define APPEND(array, ...) snni_append(array, sizeof(array), __VA_ARGS__)
#define SET_TEXT(array, ...) ((array)[0] = '\0', APPEND(array, __VA_ARGS__))

/* A variable's value, or NULL if it is unset or empty. */
const char *snni_setting(const char *name);

typedef struct shell_word {
    char text[2 * TEXT_SIZE];
} shell_word;

/* The text as one word of a shell command. */
shell_word snni_quote(const char *text);

/* Whether a file holds the text. If so, and unless `whole` is NULL, gives the C string that the text is part of. */
bool snni_file_holds(const char *path, const char *text, char whole[TEXT_SIZE]);

#endif
