/* The C library's calls that allocate. The linker's --wrap sends this program's own here, and not the drivers'. */
#include <dirent.h>
#include <errno.h>
#include <pthread.h>

#include "faults/faults.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): --wrap's names
#define WRAP(type, name, failure, parameters, arguments)                 \
    type __real_##name parameters;                                       \
    type __wrap_##name parameters {                                      \
        return allocation_fails() ? (failure) : __real_##name arguments; \
    }

typedef int entry_filter(const struct dirent *);

// clang-format off
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(int, posix_memalign, ENOMEM, (void **memory, size_t alignment, size_t size), (memory, alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list list), (text, format, list))
WRAP(FILE *, open_memstream, NULL, (char **text, size_t *size), (text, size))
WRAP(FILE *, fopen64, NULL, (const char *path, const char *mode), (path, mode))
WRAP(FILE *, fdopen, NULL, (int file, const char *mode), (file, mode))
WRAP(char *, realpath, NULL, (const char *path, char *real), (path, real))
WRAP(void *, tsearch, NULL, (const void *key, void **root, void *compare), (key, root, compare))
WRAP(int, scandir64, -1, (const char *path, struct dirent ***list, entry_filter *filter, void *compare),
     (path, list, filter, compare))
WRAP(int, pthread_create, EAGAIN, (pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *), void *data),
     (thread, how, body, data))
// clang-format on

int __wrap_asprintf(char **text, const char *format, ...) {
    va_list list;
    va_start(list, format);
    const int length = __wrap_vasprintf(text, format, list);
    va_end(list);
    return length;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
