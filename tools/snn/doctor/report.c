#include "report.h"

#include <snn/snn.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

/* Prints the value on the first line that starts with the key, if there is one. */
static void print_entry(const char *path, const char *key, const char *before, const char *after) {
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    for (char line[TEXT_SIZE]; fgets(line, sizeof line, file);) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        const char *value = line + strlen(key);
        value += strspn(value, " \t:=\"");
        printf("%s%.*s%s", before, (int)strcspn(value, "\"\n"), value, after);
        break;
    }
    fclose(file);
}

static void print_variables(void) {
    // clang-format off
    static const char *const starts[] = {
        "SNN_", "OCL_ICD_", "OPENCL_", "POCL_", "RUSTICL_", "OCLGRIND_", "XILINX_XRT=", "XCL_EMULATION_MODE=",
        "CUDA_VISIBLE_DEVICES=", "NVIDIA_DRIVER_CAPABILITIES=", "ROCR_VISIBLE_DEVICES=", "GPU_DEVICE_ORDINAL=",
        "LD_LIBRARY_PATH=", "LD_PRELOAD=", "XDG_CACHE_HOME=", NULL};
    // clang-format on
    for (char **variable = environ; *variable; variable++)
        for (const char *const *start = starts; *start; start++)
            if (strncmp(*variable, *start, strlen(*start)) == 0)
                printf("  %s\n", *variable);
}

void report_system(void) {
    printf("System\n  snn %s, %zu-bit, built with " COMPILER "\n  ", snn_version(), 8 * sizeof(void *));
    print_entry("/etc/os-release", "PRETTY_NAME", "", ", ");
    struct utsname system;
    if (uname(&system) == 0)
        printf("%s %s on %s", system.sysname, system.release, system.machine);
    char libc[NAME_SIZE];
    if (confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc))
        printf(", %s", libc);
    printf(", %s\n", geteuid() == 0 ? "as root" : "not as root");
    print_entry("/proc/cpuinfo", "model name", "  ", "\n");
    print_entry("/proc/cpuinfo", "CPU part", "  ARM part ", "\n");
    print_variables();
}

/* Follows symbolic links, since the real file's name often has the version. */
static void print_library(const char *path) {
    char real[PATH_MAX];
    fputs(realpath(path, real) ? real : path, stdout);
}

void report_loader(const survey *s) {
    const loader_facts *loader = &s->loader;
    printf("\nLoader\n  ");
    if (*loader->failure) {
        puts(loader->failure);
    } else {
        print_library(loader->path);
        printf(": %s\n", loader->is_driver ? "a driver, with no loader" : loader->is_ocl_icd ? "ocl-icd" : "Khronos's");
    }
    printf("\nDrivers%s%s\n", *s->folder ? ", from " : "", s->folder);
    if (!s->driver_count)
        puts("  none");
}

void report_driver(const driver_facts *driver) {
    if (*driver->path) {
        printf("    ");
        print_library(driver->path);
        putchar('\n');
    }
    if (*driver->platform)
        printf("    %s; %s\n", driver->platform, driver->version);
    printf("    %s\n", *driver->detail ? driver->detail : "answers only through the loader");
}

void report_nodes(const survey *s) {
    printf("\nDevice nodes\n%s", s->node_count ? "" : "  none\n");
    for (const node_facts *node = s->nodes; node < s->nodes + s->node_count; node++)
        printf("  %s: %s%smode %03o, group %s; %s\n", node->path, node->module, *node->module ? ", " : "",
               (unsigned)node->mode, node->group, node->error ? strerror(node->error) : "may be opened");
}

void report_output(const char *output) {
    while (*output) {
        const size_t length = strcspn(output, "\n");
        if (length)
            printf("    | %.*s\n", (int)length, output);
        output += length + (output[length] == '\n');
    }
}

static size_t print_findings(const diagnosis *d, gravity how_grave, const char *label) {
    size_t count = 0;
    for (const finding *f = d->findings; f < d->findings + d->count; f++) {
        if (f->gravity != how_grave)
            continue;
        printf("\n%s %s\n  Mend: %s\n", label, f->cause, f->mend);
        count++;
    }
    return count;
}

size_t report_findings(const diagnosis *d) {
    const size_t faults = print_findings(d, FAULT, "Fault:");
    print_findings(d, NOTE, "Note:");
    return faults;
}
