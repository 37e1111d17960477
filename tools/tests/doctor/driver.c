/* An OpenCL driver with one GPU that cannot be opened. Words in the name of its file give it other faults. */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <CL/cl_icd.h>

static cl_icd_dispatch calls;
static cl_icd_dispatch *platform = &calls, *gpu = &calls;
static char file_name[256];

static bool is(const char *word) {
    return strstr(file_name, word) != NULL;
}

static bool does(const char *fault, const char *place) {
    char word[64];
    snprintf(word, sizeof word, "%s-in-%s", fault, place);
    return is(word);
}

/* Gives whether the call is to fail. */
static bool misbehave(const char *place) {
    if (does("crashes", place)) {
        fputs("the driver's last words\n", stderr);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (does("exits", place))
        _exit(0);
    for (const bool hangs = does("hangs", place); hangs;) // NOLINT(bugprone-infinite-loop)
        pause();
    return does("fails", place);
}

static cl_int answer(const void *value, size_t value_size, size_t room, void *to, size_t *size) {
    if (to && room < value_size)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, value_size);
    if (size)
        *size = value_size;
    return CL_SUCCESS;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if (misbehave("platforms"))
        return CL_OUT_OF_HOST_MEMORY;
    if (platforms && room)
        *platforms = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id id, cl_platform_info name, size_t room, void *to, size_t *size) {
    (void)id;
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : is("Rusticl") ? "rusticl" : "Acme";
    return answer(text, strlen(text) + 1, room, to, size);
}

static bool has_gpu(void) {
    const char *enabled = getenv("RUSTICL_ENABLE"), *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (is("Rusticl"))
        return enabled && strstr(enabled, "radeonsi");
    return !is("idle") && !(is("nvidia") && visible && !*visible);
}

static cl_int get_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count) {
    (void)id;
    if (misbehave("devices"))
        return CL_OUT_OF_RESOURCES;
    if (!(type & CL_DEVICE_TYPE_GPU) || !has_gpu())
        return CL_DEVICE_NOT_FOUND;
    if (devices && room)
        *devices = (cl_device_id)&gpu;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id id, cl_device_info name, size_t room, void *to, size_t *size) {
    (void)id;
    if (misbehave("facts"))
        return CL_INVALID_DEVICE;
    if (name == CL_DEVICE_TYPE)
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, to, size);
    if (name == CL_DEVICE_PLATFORM)
        return answer(&(void *){&platform}, sizeof(void *), room, to, size);
    if (name == CL_DEVICE_NAME)
        return answer("Acme GPU", sizeof "Acme GPU", room, to, size);
    memset(to, 0, room);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *error) {
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    misbehave("context");
    *error = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)get_platforms;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)get_platform_info : NULL;
}

__attribute__((constructor)) static void load(void) {
    Dl_info self;
    if (dladdr(file_name, &self))
        snprintf(file_name, sizeof file_name, "%s", basename(self.dli_fname));
    misbehave("loading");
    calls.clGetPlatformInfo = get_platform_info;
    calls.clGetDeviceIDs = get_devices;
    calls.clGetDeviceInfo = get_device_info;
    calls.clCreateContext = create_context;
}

__attribute__((destructor)) static void unload(void) {
    misbehave("exit");
}
