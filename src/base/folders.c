#include "base/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

static snn_status join(folder_name name, char **folder) {
    *folder = NULL;
    if (!name.base || asprintf(folder, "%s%s", name.base, name.rest) >= 0)
        return SNN_OK;
    *folder = NULL;
    return NO_HOST_MEMORY();
}

snn_status snni_cache_folder(const char *setting, char **folder) {
    return join(name_cache_folder(setting), folder);
}

snn_status snni_tuning_folder(const char *setting, char **folder) {
    return join(name_folder(setting, "SNN_TUNING_DIR", "XDG_DATA_HOME", "/.local/share/snn"), folder);
}

void snni_make_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0755);
        *slash = '/';
    }
}
