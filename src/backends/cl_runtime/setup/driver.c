/* Asking one driver for its devices, as the loader would. The loader itself hides why a driver is of no use. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "backends/cl_runtime/setup/text.h"

enum { MOST = 64, LONGEST_TEXT = 4096 };

/* The start of the table that every object of an ICD points to first. */
typedef struct first_calls {
    __typeof__(clGetPlatformIDs) *get_platforms;
    __typeof__(clGetPlatformInfo) *get_platform_info;
    __typeof__(clGetDeviceIDs) *get_devices;
    __typeof__(clGetDeviceInfo) *get_device_info;
} first_calls;

#define SET_STATE(driver, new_state, ...) ((driver)->state = (new_state), SET_TEXT((driver)->detail, __VA_ARGS__))

static const char *path_of(void *library) {
    const struct link_map *map;
    return dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 ? map->l_name : "";
}

/* It stays loaded: few drivers can be unloaded safely. */
static void *load(driver_facts *driver) {
    driver->step = "loading";
    void *library = dlopen(driver->library, RTLD_LAZY | RTLD_LOCAL);
    if (library)
        SET_TEXT(driver->path, "%s", path_of(library));
    else
        SET_STATE(driver, DRIVER_NOT_LOADED, "cannot be loaded (%.400s)", dlerror());
    return library;
}

static bool has_xrt_core(const char *root, const char *folder) {
    char path[2 * TEXT_SIZE];
    SET_TEXT(path, "%s/%s/libxrt_core.so.2", root, folder);
    return access(path, F_OK) == 0;
}

bool snni_xrt_would_abort(driver_facts *driver) {
    if (driver->state != DRIVER_UNTRIED || !strstr(driver->library, "libxilinxopencl") || !load(driver))
        return false;
    /* Later releases, and builds for ARM, find their files without the variable, and lack this exception's text. */
    void *core = dlopen("libxrt_coreutil.so.2", RTLD_LAZY | RTLD_NOLOAD);
    if (!core || !snni_file_holds(path_of(core), "XILINX_XRT not set", NULL))
        return false;
    const char *root = snni_setting("XILINX_XRT"), *mode = snni_setting("XCL_EMULATION_MODE");
    if (!root)
        SET_STATE(driver, DRIVER_WOULD_ABORT, "would abort the process, since XILINX_XRT is not set");
    else if (!has_xrt_core(root, "lib") && !has_xrt_core(root, "lib64"))
        SET_STATE(driver, DRIVER_WOULD_ABORT,
                  "would abort the process, since XILINX_XRT is %.300s, which has no lib/libxrt_core.so.2", root);
    else if (mode && strcmp(mode, "hw_emu") != 0 && strcmp(mode, "sw_emu") != 0 && strcmp(mode, "noop") != 0)
        SET_STATE(driver, DRIVER_WOULD_ABORT, "would abort the process, since XCL_EMULATION_MODE is %.100s", mode);
    return driver->state == DRIVER_WOULD_ABORT;
}

static bool answered(driver_facts *driver, cl_int code) {
    if (code != CL_SUCCESS)
        SET_STATE(driver, DRIVER_FAILS, "answers %s with OpenCL error %d", driver->step, (int)code);
    return code == CL_SUCCESS;
}

static void ask_platform(driver_facts *driver, const first_calls *calls, cl_platform_id platform) {
    char text[LONGEST_TEXT] = "";
    driver->step = "clGetPlatformInfo";
    if (!answered(driver, calls->get_platform_info(platform, CL_PLATFORM_NAME, sizeof text - 1, text, NULL)))
        return;
    SET_TEXT(driver->platform, "%s", text);
    if (!answered(driver, calls->get_platform_info(platform, CL_PLATFORM_VERSION, sizeof text - 1, text, NULL)))
        return;
    SET_TEXT(driver->version, "%s", text);
    cl_device_id devices[MOST];
    cl_uint count = 0;
    driver->step = "clGetDeviceIDs";
    const cl_int code = calls->get_devices(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &count);
    if (code == CL_DEVICE_NOT_FOUND || !answered(driver, code))
        return;
    driver->step = "clGetDeviceInfo";
    for (cl_uint i = 0; i < count && i < MOST; i++)
        driver->devices +=
            answered(driver, calls->get_device_info(devices[i], CL_DEVICE_NAME, sizeof text - 1, text, NULL));
}

/* A library that is used without a loader exports its calls; an ICD gives only the first, through an extension. */
static first_calls find_calls(void *library, bool exported) {
    first_calls calls = {0};
    void *(*find)(const char *);
    *(void **)&find = dlsym(library, "clGetExtensionFunctionAddress");
    if (exported) {
        *(void **)&calls.get_platforms = dlsym(library, "clGetPlatformIDs");
        *(void **)&calls.get_platform_info = dlsym(library, "clGetPlatformInfo");
        *(void **)&calls.get_devices = dlsym(library, "clGetDeviceIDs");
        *(void **)&calls.get_device_info = dlsym(library, "clGetDeviceInfo");
    } else if (find) {
        void *first = find("clIcdGetPlatformIDsKHR");
        *(void **)&calls.get_platforms = first ? first : dlsym(library, "clIcdGetPlatformIDsKHR");
    }
    return calls;
}

void snni_survey_driver(const loader_facts *loader, driver_facts *driver) {
    if (snni_xrt_would_abort(driver) || driver->state != DRIVER_UNTRIED)
        return;
    void *library = load(driver);
    if (!library)
        return;
    driver->step = "clGetExtensionFunctionAddress";
    const first_calls own = find_calls(library, loader->is_driver);
    if (!own.get_platforms) {
        SET_STATE(driver, DRIVER_NOT_AN_ICD, "is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR");
        return;
    }
    cl_platform_id platforms[MOST];
    cl_uint count = 0;
    driver->step = "clGetPlatformIDs";
    cl_int code = own.get_platforms(0, NULL, &count);
    count = code != CL_SUCCESS ? 0 : count < MOST ? count : MOST;
    if (count)
        code = own.get_platforms(count, platforms, NULL);
    /* The second is XRT's answer when it has no card. */
    if (code != CL_PLATFORM_NOT_FOUND_KHR && code != CL_DEVICE_NOT_FOUND && !answered(driver, code))
        return;
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++) {
        const first_calls *calls = loader->is_driver ? &own : *(const first_calls **)platforms[i];
        /* From version 2 of the ICD extension, a driver may leave the table for the loader to make. */
        if (!calls->get_platform_info || !calls->get_devices || !calls->get_device_info)
            return;
        ask_platform(driver, calls, platforms[i]);
    }
    if (driver->state == DRIVER_UNTRIED && driver->devices)
        SET_STATE(driver, DRIVER_WORKS, "lists %u device%s", driver->devices, driver->devices == 1 ? "" : "s");
    else if (driver->state == DRIVER_UNTRIED)
        SET_STATE(driver, DRIVER_IDLE, "lists no %s", count ? "device" : "platform");
}
