#include "core/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/error.h"

static snn_status find_folder(const char *setting, const char *our_variable, const char *xdg_variable,
                              const char *in_home, char **folder) {
    const char *base = setting ? setting : secure_getenv(our_variable), *rest = "";
    if (!base) {
        const char *xdg = secure_getenv(xdg_variable);
        base = xdg && *xdg ? xdg : secure_getenv("HOME");
        rest = xdg && *xdg ? "/snn" : in_home;
    }
    *folder = NULL;
    if (!base || !*base || asprintf(folder, "%s%s", base, rest) >= 0)
        return SNN_OK;
    *folder = NULL;
    return NO_HOST_MEMORY();
}

snn_status snni_cache_folder(const char *setting, char **folder) {
    return find_folder(setting, "SNN_CACHE_DIR", "XDG_CACHE_HOME", "/.cache/snn", folder);
}

snn_status snni_tuning_folder(const char *setting, char **folder) {
    return find_folder(setting, "SNN_TUNING_DIR", "XDG_DATA_HOME", "/.local/share/snn", folder);
}

void snni_make_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0755);
        *slash = '/';
    }
}
