/* Stands in for Khronos's loader, which Debian lacks: it takes one library from OCL_ICD_FILENAMES. dlsym() finds the
 * other functions in ocl-icd, which this one is linked to. */
#include <dlfcn.h>
#include <stdlib.h>

#include <CL/cl.h>

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    const char *library = getenv("OCL_ICD_FILENAMES");
    if (library)
        setenv("OCL_ICD_VENDORS", library, 1);
    __typeof__(clGetPlatformIDs) *real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs");
    return real(room, platforms, count);
}
