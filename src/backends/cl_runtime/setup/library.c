/* Opening the OpenCL library, and telling which one it is. */
#include <dlfcn.h>
#include <string.h>

#include "backends/cl_runtime/loader.h"
#include "backends/cl_runtime/setup/text.h"

#define USUAL_FOLDER "/etc/OpenCL/vendors"

/* Loaders differ in their folder and their variables, by maker, version and build. Any call that asks them loads every
 * driver first, which is what may abort. So the answers come from the names that the file holds. */
static void identify(loader_facts *loader) {
    loader->is_ocl_icd = snni_file_holds(loader->path, "OPENCL_VENDOR_PATH", NULL);
    loader->reads_vendors = snni_file_holds(loader->path, "OCL_ICD_VENDORS", NULL);
    loader->reads_filenames = snni_file_holds(loader->path, "OCL_ICD_FILENAMES", NULL);
    char folder[TEXT_SIZE];
    const bool has_folder = snni_file_holds(loader->path, "/OpenCL/vendors", folder);
    if (has_folder && *folder == '/')
        SET_TEXT(loader->default_folder, "%s", folder);
    loader->is_driver = !has_folder && !loader->reads_vendors;
}

void *snni_survey_loader(loader_facts *loader) {
    const char *setting = snni_setting("SNN_OPENCL_LIBRARY"), *name = setting ? setting : "libOpenCL.so.1";
    /* A missing loader is taken to be the one that distributions install. */
    memset(loader, 0, sizeof *loader);
    loader->is_ocl_icd = loader->reads_vendors = true;
    loader->is_chosen = setting != NULL;
    SET_TEXT(loader->name, "%s", name);
    SET_TEXT(loader->default_folder, USUAL_FOLDER);
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        SET_TEXT(loader->failure, "the OpenCL library cannot be loaded (%.400s)", dlerror());
        return NULL;
    }
#define NAME(function) "cl" #function "\0"
    for (const char *function = CL_FUNCTIONS(NAME); *function; function += strlen(function) + 1) {
        if (!dlsym(library, function)) {
            SET_TEXT(loader->failure, "%.400s has no %s, so it is not OpenCL 1.2", name, function);
            return NULL;
        }
    }
#undef NAME
    Dl_info place;
    if (dladdr(dlsym(library, "clGetPlatformIDs"), &place))
        SET_TEXT(loader->path, "%s", place.dli_fname);
    identify(loader);
    return library;
}
