#include "text.h"

#include "cli/cli.h"
#include "cli/files.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_TEXT = 16 << 20 };

/* Replaces UTF-16 that starts with a byte order mark by UTF-8. */
static bool convert_utf16(file_bytes *held) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    size_t left = held->size, room = 2 * left;
    char *text = calloc(room + 1, 1), *from = (char *)held->data, *to = text;
    const bool done = text && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    free(done ? (char *)held->data : text);
    if (done)
        *held = (file_bytes){(uint8_t *)text, (size_t)(to - text)};
    return done;
}

char *text_load(const char *path, const char *form) {
    file_bytes held;
    const bool loaded = file_load(path, LARGEST_TEXT, &held);
    const bool utf16 =
        loaded && held.size >= 2 && (memcmp(held.data, "\xff\xfe", 2) == 0 || memcmp(held.data, "\xfe\xff", 2) == 0);
    const bool readable = !utf16 || convert_utf16(&held);
    char *text = (char *)held.data;
    if (!loaded)
        cli_fail("%s: %s", path, errno == EFBIG ? "it has more than 16 MiB" : strerror(errno));
    else if (!readable)
        cli_fail("%s: it cannot be converted from UTF-16; %s in UTF-8", path, form);
    else if (strlen(text) < held.size)
        cli_fail("%s: it is not text; %s in UTF-8", path, form);
    else
        return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? memmove(text, text + 3, held.size - 2) : text;
    free(text);
    return NULL;
}
