/* An OpenCL library that builds and runs no kernel, so that thousands of plans can be made in a second. dlsym() finds
 * the functions that are not defined here in the real library, which this one is linked to. */
#include <CL/cl.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                      void (*notify)(cl_program, void *), void *data) {
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error) {
    *error = CL_SUCCESS;
    return (cl_kernel)program;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info property, size_t room,
                                void *value, size_t *size) {
    if (property == CL_KERNEL_WORK_GROUP_SIZE)
        return clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, room, value, size);
    *(cl_ulong *)value = 0;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint waits, const cl_event *wait,
                              cl_event *event) {
    if (!*global || !*local || *global % *local)
        return CL_INVALID_WORK_GROUP_SIZE;
    return clEnqueueMarkerWithWaitList(queue, waits, wait, event);
}
// NOLINTEND(misc-unused-parameters)
