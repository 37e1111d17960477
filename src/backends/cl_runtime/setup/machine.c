/* What the machine has at fixed places: device nodes, and drivers' files. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backends/cl_runtime/setup/text.h"
#include "base/arith.h"

/* The tests build this file for a machine that is a folder. */
#ifndef MACHINE_ROOT
#define MACHINE_ROOT ""
#endif

static void find_render_module(node_facts *node) {
    char link[TEXT_SIZE], target[TEXT_SIZE] = "";
    SET_TEXT(link, MACHINE_ROOT "/sys/class/drm%s/device/driver", strrchr(node->path, '/'));
    if (readlink(link, target, sizeof target - 1) > 0 && strrchr(target, '/'))
        SET_TEXT(node->module, "%s", strrchr(target, '/') + 1);
}

static void add_node(survey *s, const char *path, const char *module) {
    struct stat facts;
    if (s->node_count == MAX_NODES || stat(path, &facts) != 0)
        return;
    node_facts *node = &s->nodes[s->node_count++];
    SET_TEXT(node->path, "%s", path);
    SET_TEXT(node->module, "%s", module);
    if (!*module)
        find_render_module(node);
    node->mode = facts.st_mode & 0777;
    node->group_id = facts.st_gid;
    /* Opening a node would wake its GPU. */
    node->error = access(path, R_OK | W_OK) == 0 ? 0 : errno;
    char room[4096];
    struct group entry, *group = NULL;
    if (getgrgid_r(facts.st_gid, &entry, room, sizeof room, &group) == 0 && group)
        SET_TEXT(node->group, "%s", group->gr_name);
    else
        SET_TEXT(node->group, "%u", (unsigned)facts.st_gid);
}

void snni_survey_nodes(survey *s) {
    static const struct {
        const char *pattern, *module;
    } kinds[] = {
        {MACHINE_ROOT "/dev/nvidiactl", "nvidia"},    {MACHINE_ROOT "/dev/nvidia-uvm", "nvidia"},
        {MACHINE_ROOT "/dev/nvidia[0-9]*", "nvidia"}, {MACHINE_ROOT "/dev/kfd", "amdgpu"},
        {MACHINE_ROOT "/dev/mali[0-9]*", "mali"},     {MACHINE_ROOT "/dev/dri/renderD*", ""},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        glob_t found;
        if (glob(kinds[i].pattern, 0, NULL, &found) != 0)
            continue;
        for (size_t j = 0; j < found.gl_pathc; j++)
            add_node(s, found.gl_pathv[j], kinds[i].module);
        globfree(&found);
    }
}

/* A machine often has a driver for 32-bit programs beside the other. */
static bool suits_this_process(const char *path) {
    unsigned char start[EI_NIDENT] = {0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    const bool has_bytes = read(file, start, sizeof start) >= 0;
    close(file);
    return has_bytes && start[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS32 : ELFCLASS64);
}

bool snni_find_library(const char *name, char path[TEXT_SIZE]) {
    for (const char *folders = snni_setting("LD_LIBRARY_PATH"); folders && *folders;) {
        const size_t length = strcspn(folders, ":");
        char folder[TEXT_SIZE], absolute[PATH_MAX];
        SET_TEXT(folder, "%.*s", (int)length, folders);
        *path = '\0';
        snni_append(path, TEXT_SIZE, "%s/%s", *folder != '/' && realpath(folder, absolute) ? absolute : folder, name);
        if (length && suits_this_process(path))
            return true;
        folders += length + (folders[length] == ':');
    }
    static const char *const places[] = {"/usr/lib/*-linux-*",     "/usr/lib*",      "/usr/local/lib*",
                                         "/usr/local/nvidia/lib*", "/opt/rocm*/lib", "/opt/xilinx/xrt/lib*"};
    *path = '\0';
    for (size_t i = 0; i < COUNT_OF(places) && !*path; i++) {
        char pattern[TEXT_SIZE];
        SET_TEXT(pattern, MACHINE_ROOT "%s/%s", places[i], name);
        glob_t found;
        if (glob(pattern, 0, NULL, &found) != 0)
            continue;
        for (size_t j = 0; j < found.gl_pathc && !*path; j++)
            if (suits_this_process(found.gl_pathv[j]))
                snni_append(path, TEXT_SIZE, "%s", found.gl_pathv[j]);
        globfree(&found);
    }
    return *path != '\0';
}

bool snni_find_xrt_setup(const char *library, char path[TEXT_SIZE]) {
    const char *name = strrchr(library, '/'), *folder = name ? memrchr(library, '/', (size_t)(name - library)) : NULL;
    *path = '\0';
    if (folder)
        snni_append(path, TEXT_SIZE, "%.*s/setup.sh", (int)(folder - library), library);
    if (folder && access(path, R_OK) == 0)
        return true;
    *path = '\0';
    snni_append(path, TEXT_SIZE, MACHINE_ROOT "/opt/xilinx/xrt/setup.sh");
    return access(path, R_OK) == 0;
}
