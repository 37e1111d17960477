#include "backends/cl_runtime/setup/text.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void snni_append(char *to, size_t room, const char *format, ...) {
    const size_t used = strlen(to);
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track of the list where it inlines this.
    vsnprintf(to + used, room - used, format, arguments);
    va_end(arguments);
    for (char *c = to + used; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
}

const char *snni_setting(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

shell_word snni_quote(const char *text) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-./:,";
    const char *mark = *text && !text[strspn(text, plain)] ? "" : "'";
    shell_word word;
    SET_TEXT(word.text, "%s", mark);
    for (; *text; text++)
        APPEND(word.text, "%c%s", *text, *text == '\'' ? "\\''" : "");
    APPEND(word.text, "%s", mark);
    return word;
}

bool snni_file_holds(const char *path, const char *text, char whole[TEXT_SIZE]) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat facts;
    const size_t size = fstat(file, &facts) == 0 ? (size_t)facts.st_size : 0;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    const char *found = memmem(bytes, size, text, strlen(text));
    if (found && whole) {
        while (found > bytes && (unsigned char)found[-1] >= ' ')
            found--;
        const size_t left = (size_t)(bytes + size - found);
        snprintf(whole, TEXT_SIZE, "%.*s", left < TEXT_SIZE ? (int)left : TEXT_SIZE - 1, found);
    }
    munmap(bytes, size);
    return found != NULL;
}
