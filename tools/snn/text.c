#include "text.h"

#include "cli/cli.h"
#include "cli/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_TEXT = 16 << 20 };

char *text_load(const char *path, const char *form) {
    file_bytes held;
    const bool loaded = file_load(path, LARGEST_TEXT, &held);
    char *text = (char *)held.data;
    if (!loaded)
        cli_fail("%s: %s", path, errno == EFBIG ? "it has more than 16 MiB" : strerror(errno));
    else if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        cli_fail("%s: it is in UTF-16; %s in UTF-8", path, form);
    else if (strlen(text) < held.size)
        cli_fail("%s: it is not text; %s in UTF-8", path, form);
    else
        return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? memmove(text, text + 3, held.size - 2) : text;
    free(text);
    return NULL;
}
