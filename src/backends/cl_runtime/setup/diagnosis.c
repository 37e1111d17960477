/* Findings about the loader and the drivers that it is told of. */
#include "backends/cl_runtime/setup/diagnosis.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

finding *snni_add_finding(diagnosis *d, gravity how_grave) {
    finding *f = &d->findings[d->count];
    d->count += d->count < MAX_FINDINGS;
    f->gravity = how_grave;
    *f->cause = *f->mend = '\0';
    return f;
}

static void check_loader(const loader_facts *loader, diagnosis *d) {
    if (*loader->failure) {
        const bool absent = !loader->is_chosen && strstr(loader->failure, "(libOpenCL.so.1: cannot open");
        finding *f = snni_add_finding(d, absent ? NOTE : FAULT);
        SET_TEXT(f->cause, "%s", loader->failure);
        SET_TEXT(f->mend, "%s",
                 loader->is_chosen ? "correct the variable, or run `unset SNN_OPENCL_LIBRARY`"
                                   : "install the loader: `sudo apt-get install ocl-icd-libopencl1`; if a board has "
                                     "only its maker's library, name that in SNN_OPENCL_LIBRARY");
    } else if (!loader->is_driver && !loader->reads_filenames && snni_setting("OCL_ICD_FILENAMES")) {
        finding *f = snni_add_finding(d, NOTE);
        SET_TEXT(f->cause, "OCL_ICD_FILENAMES is set, but the loader %s ignores it", loader->path);
        SET_TEXT(f->mend, "name the library in an ICD file%s", loader->is_ocl_icd ? ", or in OCL_ICD_VENDORS" : "");
    }
}

/* Gives whether it found a fault. A default folder that is not there only means that no driver was ever installed. */
static bool check_folder(const survey *s, diagnosis *d) {
    if (!s->folder_error || (s->folder_error == ENOENT && !s->folder_variable))
        return false;
    finding *f = snni_add_finding(d, FAULT);
    const shell_word folder = snni_quote(s->folder);
    SET_TEXT(f->cause, "the folder of ICD files, %s, cannot be read (%s)", folder.text, strerror(s->folder_error));
    if (s->folder_error == EACCES || !s->folder_variable)
        SET_TEXT(f->mend, "as root, run `chmod a+rx %s`", folder.text);
    else
        SET_TEXT(f->mend, "%sname a folder in %s, or run `unset %s`",
                 s->loader.is_ocl_icd ? "" : "this loader takes no file or library there: ", s->folder_variable,
                 s->folder_variable);
    return true;
}

static bool is_xrt(const driver_facts *driver) {
    return strstr(driver->library, "libxilinxopencl") != NULL;
}

static void mend_by_hiding(const survey *s, const driver_facts *driver, finding *f) {
    const shell_word file = snni_quote(driver->source);
    if (driver->has_file && *s->folder)
        APPEND(f->mend, "to do without it, run as root `mv %s %s.off`", file.text, file.text);
    else if (s->loader.is_driver)
        APPEND(f->mend, "to do without it, run `export SNN_DEVICE=host`");
    else
        APPEND(f->mend, "to do without it, run `unset %s`", driver->has_file ? s->folder_variable : driver->source);
}

static void mend_xrt(const driver_facts *driver, finding *f) {
    char setup[TEXT_SIZE], folder[TEXT_SIZE];
    const char *name = strrchr(driver->path, '/');
    if (strstr(driver->detail, "XCL_EMULATION_MODE")) {
        APPEND(f->mend, "set that to hw_emu, or run `unset XCL_EMULATION_MODE`; ");
    } else if (snni_find_xrt_setup(*driver->path ? driver->path : driver->library, setup)) {
        APPEND(f->mend, "run `source %s`; ", snni_quote(setup).text);
    } else if (name) {
        /* A distribution's XRT has no script, and does not lay its files out as XRT expects. */
        SET_TEXT(folder, "%.*s", (int)(name - driver->path), driver->path);
        APPEND(f->mend, "run `mkdir -p ~/xrt-root && ln -sfn %s ~/xrt-root/lib && export XILINX_XRT=~/xrt-root`; ",
               snni_quote(folder).text);
    } else {
        APPEND(f->mend, "source XRT's setup.sh; ");
    }
}

static bool has_node(const survey *s, const char *part) {
    for (size_t i = 0; i < s->node_count; i++)
        if (strstr(s->nodes[i].path, part))
            return true;
    return false;
}

static void explain_idle_nvidia(const survey *s, finding *f) {
    const char *visible = secure_getenv("CUDA_VISIBLE_DEVICES");
    f->gravity = FAULT;
    if (!has_node(s, "/dev/nvidia")) {
        APPEND(f->cause, ", and there is no /dev/nvidiactl");
        SET_TEXT(f->mend, "load the kernel's driver with `sudo nvidia-smi`; start a container with --gpus all");
    } else if (visible) {
        APPEND(f->cause, ", and CUDA_VISIBLE_DEVICES is %s", snni_quote(visible).text);
        SET_TEXT(f->mend, "run `unset CUDA_VISIBLE_DEVICES`");
    } else {
        SET_TEXT(f->mend, "see what `nvidia-smi` says; after an update of the driver, reboot");
    }
}

static void explain_idle_rusticl(const survey *s, finding *f) {
    char wanted[NAME_SIZE];
    snni_rusticl_drivers(s, wanted);
    const char *enabled = snni_setting("RUSTICL_ENABLE");
    f->gravity = *wanted && !s->listed_gpus ? FAULT : NOTE;
    APPEND(f->cause, ", and RUSTICL_ENABLE is %s", enabled ? enabled : "not set");
    if (enabled && strstr(enabled, *wanted ? wanted : "llvmpipe"))
        SET_TEXT(f->mend, "see that libclc is installed and that the node can be opened; else install a later Mesa");
    else if (*wanted)
        SET_TEXT(f->mend, "run `export RUSTICL_ENABLE=%s`", wanted);
    else
        SET_TEXT(f->mend, "name Mesa's driver for the GPU in that variable, or for the CPU run `export "
                          "RUSTICL_ENABLE=llvmpipe`");
}

static void explain_idle(const survey *s, const driver_facts *driver, finding *f) {
    /* Packages install drivers for hardware that the machine lacks. */
    f->gravity = NOTE;
    if (strstr(driver->library, "libnvidia-opencl")) {
        explain_idle_nvidia(s, f);
    } else if (strcmp(driver->platform, "rusticl") == 0) {
        explain_idle_rusticl(s, f);
    } else if (strstr(driver->library, "libpocl")) {
        f->gravity = FAULT;
        SET_TEXT(f->mend, "%s",
                 snni_setting("POCL_DEVICES") ? "run `unset POCL_DEVICES`"
                                              : "PoCL needs a cache folder that it can write: run `export "
                                                "POCL_CACHE_DIR=$(mktemp -d)`");
    } else if (is_xrt(driver)) {
        SET_TEXT(f->mend, "source XRT's setup.sh, and see whether `xrt-smi examine` lists a card");
    } else if (!has_node(s, "/dev/dri/") || (strstr(driver->library, "libamdocl") && !has_node(s, "/dev/kfd"))) {
        SET_TEXT(f->mend, "if the machine has its GPU, load the kernel's driver; start a container with --device "
                          "/dev/dri, and for AMD also --device /dev/kfd");
    } else {
        SET_TEXT(f->mend, "if the machine has its GPU, and the node can be opened, install a release that knows it");
    }
}

static void check_file(const survey *s, const driver_facts *driver, finding *f) {
    const shell_word file = snni_quote(driver->source);
    SET_TEXT(f->cause, "%s %s", driver->source, driver->detail);
    if (driver->state == DRIVER_FILE_MISWRITTEN) {
        SET_TEXT(f->mend, "as root, run `echo %s >%s`", snni_quote(driver->library).text, file.text);
    } else if (access(driver->source, F_OK) == 0 && access(driver->source, R_OK) != 0) {
        SET_TEXT(f->mend, "as root, run `chmod a+r %s`", file.text);
    } else {
        SET_TEXT(f->mend, "install the driver again; ");
        mend_by_hiding(s, driver, f);
    }
}

static void check_driver(const survey *s, const driver_facts *driver, diagnosis *d) {
    if (driver->state == DRIVER_UNTRIED || driver->state == DRIVER_WORKS)
        return;
    finding *f = snni_add_finding(d, FAULT);
    if (driver->state < DRIVER_NOT_LOADED) {
        check_file(s, driver, f);
        return;
    }
    SET_TEXT(f->cause, "%s, which %s names, %s", driver->library, driver->source, driver->detail);
    if (driver->state == DRIVER_IDLE) {
        explain_idle(s, driver, f);
        return;
    }
    if (driver->state == DRIVER_NOT_LOADED && strstr(driver->detail, "wrong ELF class")) {
        f->gravity = NOTE;
        SET_TEXT(f->mend, "install the driver for %zu-bit programs; ", 8 * sizeof(void *));
    } else if (is_xrt(driver) && driver->state != DRIVER_FAILS) {
        mend_xrt(driver, f);
    } else if (driver->state == DRIVER_NOT_LOADED) {
        SET_TEXT(f->mend, "install what is missing, or add its folder to LD_LIBRARY_PATH; ");
    } else {
        SET_TEXT(f->mend, "%s; ", driver->state == DRIVER_NOT_AN_ICD ? "correct the name" : "update the driver");
    }
    mend_by_hiding(s, driver, f);
}

/* The drivers answer when they are asked alone, but the loader gives nothing. */
static void check_listing(const survey *s, diagnosis *d) {
    const driver_facts *working = NULL;
    for (const driver_facts *driver = s->drivers; driver < s->drivers + s->driver_count; driver++) {
        if (driver->state == DRIVER_WOULD_ABORT || driver->state == DRIVER_DIED)
            return;
        if (driver->state == DRIVER_WORKS)
            working = driver;
    }
    if (!working || s->listed_devices || *s->loader.failure)
        return;
    finding *f = snni_add_finding(d, FAULT);
    SET_TEXT(f->cause, "the OpenCL drivers list no device through %s, though %s alone %s", s->loader.name,
             working->library, working->detail);
    const char *vendors = snni_setting("OCL_ICD_VENDORS");
    if (!s->loader.is_ocl_icd && vendors && vendors[strlen(vendors) - 1] != '/')
        SET_TEXT(f->mend, "older loaders need a slash after the folder: run `export OCL_ICD_VENDORS=%s/`",
                 snni_quote(vendors).text);
    else
        SET_TEXT(f->mend, "try another loader or the driver itself, by naming it in SNN_OPENCL_LIBRARY");
}

void snni_diagnose(const survey *s, diagnosis *d) {
    check_loader(&s->loader, d);
    const bool bad_folder = check_folder(s, d);
    for (size_t i = 0; i < s->driver_count; i++)
        check_driver(s, &s->drivers[i], d);
    check_listing(s, d);
    const bool unregistered = !bad_folder && snni_diagnose_hardware(s, d);
    if (s->driver_count || s->listed_devices || bad_folder || unregistered)
        return;
    finding *f = snni_add_finding(d, NOTE);
    SET_TEXT(f->cause, "no OpenCL driver is registered in %s", s->folder);
    if (s->folder_variable) {
        APPEND(f->cause, ", which %s names", s->folder_variable);
        SET_TEXT(f->mend, "run `unset %s`, or ", s->folder_variable);
    }
    APPEND(f->mend, "install your GPU's driver, or one for the CPU: `sudo apt-get install pocl-opencl-icd`");
}
