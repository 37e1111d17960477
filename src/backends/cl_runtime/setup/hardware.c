/* Findings about the hardware: nodes that cannot be opened, and GPUs and cards whose driver is out of reach. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "backends/cl_runtime/setup/diagnosis.h"
#include "base/arith.h"

typedef struct hardware {
    const char *name;
    const char *modules;        /* its kernel drivers, each between spaces */
    const char *stem, *library; /* of its maker's OpenCL driver: in any name for it, and as it is installed */
    const char *icd;            /* that driver's usual ICD file */
    const char *rusticl;        /* Mesa's driver for it, or NULL */
    const char *how_to_install;
} hardware;

#define INSTALL_MESA "install Mesa's: `sudo apt-get install mesa-opencl-icd`"

static const hardware kinds[] = {
    {"an NVIDIA GPU", " nvidia ", "libnvidia-opencl", "libnvidia-opencl.so.1", "nvidia.icd", NULL,
     "install NVIDIA's, which on Debian is `sudo apt-get install nvidia-opencl-icd`; start a container with compute "
     "among its NVIDIA_DRIVER_CAPABILITIES"},
    {"an Intel GPU", " i915 xe ", "libigdrcl", "intel-opencl/libigdrcl.so", "intel.icd", "iris",
     "install Intel's: `sudo apt-get install intel-opencl-icd`"},
    {"an AMD GPU", " amdgpu ", "libamdocl", "libamdocl64.so", "amdocl64.icd", "radeonsi",
     "install ROCm's, or " INSTALL_MESA},
    {"an NVIDIA GPU under nouveau", " nouveau ", NULL, NULL, NULL, "nouveau", INSTALL_MESA},
    {"a Mali GPU", " panfrost panthor ", NULL, NULL, NULL, "panfrost", INSTALL_MESA},
    {"a Mali GPU", " mali ", "libmali", "libmali.so", "mali.icd", NULL, "install the libmali of the board's maker"},
    {"an FPGA", " xocl zocl zocl-drm ", "libxilinxopencl", "libxilinxopencl.so.2", "xilinx.icd", NULL, "install XRT"},
};

static const hardware *const nvidia = &kinds[0], *const fpga = &kinds[COUNT_OF(kinds) - 1];

static const node_facts *find_node(const survey *s, const hardware *kind) {
    for (size_t i = 0; i < s->node_count; i++) {
        char word[NAME_SIZE + 2];
        SET_TEXT(word, " %s ", s->nodes[i].module);
        if (strstr(kind->modules, word))
            return &s->nodes[i];
    }
    return NULL;
}

bool snni_has_gpu_node(const survey *s) {
    for (const hardware *kind = kinds; kind < fpga; kind++)
        if (find_node(s, kind))
            return true;
    return false;
}

static bool is_registered(const survey *s, const char *stem) {
    for (size_t i = 0; stem && i < s->driver_count; i++)
        if (strcasestr(s->drivers[i].library, stem))
            return true;
    return false;
}

void snni_rusticl_drivers(const survey *s, char names[NAME_SIZE]) {
    *names = '\0';
    for (const hardware *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (kind->rusticl && find_node(s, kind))
            snni_append(names, NAME_SIZE, "%s%s", *names ? "," : "", kind->rusticl);
}

static bool are_barred_alike(const node_facts *a, const node_facts *b) {
    return a->error == b->error && a->group_id == b->group_id && a->mode == b->mode;
}

/* One finding serves all the nodes that are barred in the same way. */
static void check_node(const survey *s, const node_facts *node, diagnosis *d) {
    char paths[2 * TEXT_SIZE] = "";
    for (const node_facts *other = s->nodes; other < s->nodes + s->node_count; other++) {
        if (!are_barred_alike(node, other))
            continue;
        if (other < node)
            return;
        APPEND(paths, "%s%s", *paths ? " " : "", other->path);
    }
    /* A shared machine bars the GPUs of other users on purpose. */
    finding *f = snni_add_finding(d, s->listed_gpus ? NOTE : FAULT);
    SET_TEXT(f->cause, "this user may not open %s (%s)", paths, strerror(node->error));
    if (node->error != EACCES)
        SET_TEXT(f->mend, "have the container or the job granted the device, as with Docker's --device %s", node->path);
    else if (node->group_id != 0 && (node->mode & S_IRGRP) && (node->mode & S_IWGRP))
        SET_TEXT(f->mend, "run `sudo usermod -aG %s \"$USER\"` and log in again; start a container with --group-add %u",
                 snni_quote(node->group).text, (unsigned)node->group_id);
    else
        SET_TEXT(f->mend, "run `sudo setfacl -m \"u:$USER:rw\" %s`, which lasts until the next boot", paths);
}

/* A mend must not overwrite one that works. */
static bool has_icd_file(const survey *s, const char *name) {
    for (size_t i = 0; i < s->driver_count; i++)
        if (strcmp(basename(s->drivers[i].source), name) == 0 && s->drivers[i].state == DRIVER_WORKS)
            return true;
    return false;
}

static void tell_unregistered(const survey *s, const hardware *kind, const char *path, diagnosis *d) {
    /* One who names a single driver means to hide the rest. */
    const bool has_folder = *s->folder != '\0';
    finding *f = snni_add_finding(d, has_folder ? FAULT : NOTE);
    SET_TEXT(f->cause, "no OpenCL driver is registered for %s: %s is installed, but ", kind->name, path);
    const shell_word library = snni_quote(path), folder = snni_quote(s->folder);
    if (has_folder) {
        APPEND(f->cause, "no ICD file in %s names it", s->folder);
        SET_TEXT(f->mend, "as root, run `mkdir -p %s && echo %s >%s/%s%s`", folder.text, library.text, folder.text,
                 has_icd_file(s, kind->icd) ? "other-" : "", kind->icd);
    } else {
        APPEND(f->cause, "OCL_ICD_VENDORS hides it");
    }
    const char *lead = has_folder ? "; without root, run" : "run";
    if (s->loader.reads_filenames)
        APPEND(f->mend, "%s `export OCL_ICD_FILENAMES=%s%s`", lead, library.text,
               snni_setting("OCL_ICD_FILENAMES") ? ":\"$OCL_ICD_FILENAMES\"" : "");
    else if (s->loader.is_ocl_icd)
        APPEND(f->mend, "%s `export OCL_ICD_VENDORS=%s` (this loader ignores OCL_ICD_FILENAMES)", lead, library.text);
}

/* Gives whether the driver is installed but not registered. */
static bool check_driver(const survey *s, const hardware *kind, diagnosis *d) {
    const node_facts *node = find_node(s, kind);
    /* Other makers' libraries are often installed with no hardware, and NVIDIA's is put into containers that have it.
     */
    if ((!node && kind != nvidia) || is_registered(s, kind->stem))
        return false;
    if (kind->rusticl && is_registered(s, "libRusticlOpenCL"))
        return false;
    char path[TEXT_SIZE];
    if (kind->library && snni_find_library(kind->library, path)) {
        tell_unregistered(s, kind, path, d);
        return true;
    }
    /* Nothing tells which node a listed GPU has, so it may be this one, under a driver that is not known here. */
    if (node && (kind == fpga || kind == nvidia || !s->listed_gpus)) {
        finding *f = snni_add_finding(d, NOTE);
        SET_TEXT(f->cause, "no OpenCL driver is registered for %s, at %s", kind->name, node->path);
        SET_TEXT(f->mend, "%s", kind->how_to_install);
    }
    return false;
}

bool snni_diagnose_hardware(const survey *s, diagnosis *d) {
    for (const node_facts *node = s->nodes; node < s->nodes + s->node_count; node++)
        if (node->error)
            check_node(s, node, d);
    bool unregistered = false;
    for (size_t i = 0; i < COUNT_OF(kinds) && !s->loader.is_driver; i++)
        unregistered |= check_driver(s, &kinds[i], d);
    return unregistered;
}
