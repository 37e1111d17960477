#include <ftw.h>
#include <limits.h>

#include "support/test.h"

static char folder[64];

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place) {
    (void)facts, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    if (!*folder) {
        snprintf(folder, sizeof folder, "/tmp/snn test XXXXXX");
        CHECK(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return folder;
}

const char *in_scratch(const char *relative) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), relative);
    return path;
}
