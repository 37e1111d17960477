#include "cache.h"

#include "base/folders.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void examine_cache(diagnosis *d) {
    const folder_name name = name_cache_folder(NULL);
    if (!name.base) {
        puts("  no kernel cache");
        return;
    }
    char path[PATH_MAX];
    SET_TEXT(path, "%s%s", name.base, name.rest);
    struct stat facts;
    const int error = stat(path, &facts) || access(path, W_OK) ? errno : 0;
    printf("  kernel cache %s: %s\n", path,
           !error            ? "may be written"
           : error == ENOENT ? "not made yet"
                             : strerror(error));
    const distrust why = stat(path, &facts) == 0 ? distrust_of(&facts) : (distrust){0};
    if (!why.reason)
        return;
    finding *f = snni_add_finding(d, NOTE);
    SET_TEXT(f->cause, "%s is not trusted with compiled kernels, since %s", path, why.reason);
    SET_TEXT(f->mend, "set SNN_CACHE_DIR to a folder of your own, or, if you trust what it holds, run `%s %s`",
             why.command, snni_quote(path).text);
}
