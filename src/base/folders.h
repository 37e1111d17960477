/* The user's folders, in which the library keeps files. */
#ifndef SNN_BASE_FOLDERS_H
#define SNN_BASE_FOLDERS_H

#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <snn/status.h>

/* A folder's path, in two parts; `base` is NULL if there is none. */
typedef struct folder_name {
    const char *base, *rest;
} folder_name;

static inline folder_name name_folder(const char *setting, const char *our_variable, const char *xdg_variable,
                                      const char *in_home) {
    const char *base = setting ? setting : secure_getenv(our_variable), *rest = "";
    if (!base) {
        const char *xdg = secure_getenv(xdg_variable);
        base = xdg && *xdg ? xdg : secure_getenv("HOME");
        rest = xdg && *xdg ? "/snn" : in_home;
    }
    return (folder_name){base && *base ? base : NULL, rest};
}

static inline folder_name name_cache_folder(const char *setting) {
    return name_folder(setting, "SNN_CACHE_DIR", "XDG_CACHE_HOME", "/.cache/snn");
}

/* Why a file or folder may not hold code, and the command that changes that; NULL if it may. */
typedef struct distrust {
    const char *reason, *command;
} distrust;

/* The group's bit also covers an access list. */
static inline distrust distrust_of(const struct stat *facts) {
    if (facts->st_uid != 0 && facts->st_uid != geteuid())
        return (distrust){"another user owns it", "chown -R root"};
    if (facts->st_mode & (S_IWGRP | S_IWOTH))
        return (distrust){"other users can write to it", "chmod -R go-w"};
    return (distrust){NULL, NULL};
}

/* Each gives the folder that an option of snn_device_options stands for, which the caller frees; NULL for none. */
snn_status snni_cache_folder(const char *setting, char **folder);
snn_status snni_tuning_folder(const char *setting, char **folder);

/* Makes the folders that lead to a file. A failure shows when the file is opened. */
void snni_make_parents(char *path);

#endif
