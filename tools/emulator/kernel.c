/* Kernels, their arguments and their launches. */
#include "emulator.h"

struct _cl_kernel {
    object base;
    cl_program program;
    const container_kernel *declared;
    const payload_kernel *code; /* has no name if the payload lacks the kernel */
    bool spoilt;                /* it takes no buffer any more */
    bool set[MOST_ARGUMENTS];
    cl_mem buffers[MOST_ARGUMENTS]; /* retained */
    payload_value values[MOST_ARGUMENTS];
};

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    const container_kernel *declared = program->contents.kernels, *end = declared + program->contents.kernel_count;
    while (declared < end && strcmp(declared->name, name) != 0)
        declared++;
    const payload_kernel *code = program->kernels;
    while (code->name && strcmp(code->name, name) != 0)
        code++;
    if (declared == end || (code->name && declared->argument_count != code->argument_count))
        return made(NULL, refuse(CL_INVALID_KERNEL_NAME, "the xclbin has no such kernel"), error);
    cl_kernel kernel = new_object(sizeof *kernel);
    retain(kernel->program = program);
    kernel->declared = declared;
    kernel->code = code;
    return made(kernel, CL_SUCCESS, error);
}

static cl_int retain_kernel(cl_kernel kernel) {
    return retain(kernel);
}

static cl_int release_kernel(cl_kernel kernel) {
    if (!drop(kernel))
        return CL_SUCCESS;
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (kernel->buffers[i])
            calls.clReleaseMemObject(kernel->buffers[i]);
    calls.clReleaseProgram(kernel->program);
    free(kernel);
    return CL_SUCCESS;
}

static cl_int set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    if (!buffer)
        crash("a buffer argument is NULL");
    const bank_set *banks = &kernel->declared->arguments[index].banks;
    if (!place_buffer(buffer, banks))
        return refuse(CL_OUT_OF_RESOURCES, "the argument's bank is full");
    kernel->spoilt |= !has_bank(banks, owner_of(buffer)->bank);
    if (kernel->spoilt)
        return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the kernel has been offered a buffer of another bank");
    retain(buffer);
    if (kernel->buffers[index])
        calls.clReleaseMemObject(kernel->buffers[index]);
    kernel->buffers[index] = buffer;
    return CL_SUCCESS;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    LOCKED;
    if (index >= kernel->declared->argument_count)
        return refuse(CL_INVALID_ARG_INDEX, "the kernel has no such argument");
    const bool pointer = kernel->declared->arguments[index].pointer;
    if (size != (pointer ? sizeof(cl_mem) : sizeof kernel->values->scalar))
        return refuse(CL_INVALID_ARG_SIZE, "an argument has the wrong size");
    cl_int code = value ? CL_SUCCESS : CL_INVALID_ARG_VALUE;
    if (pointer)
        code = set_buffer(kernel, index, value ? *(const cl_mem *)value : NULL);
    else if (value)
        memcpy(kernel->values[index].scalar, value, size);
    kernel->set[index] |= code == CL_SUCCESS;
    return code;
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, QUERY) {
    if (name == CL_KERNEL_FUNCTION_NAME)
        return ANSWER_TEXT(kernel->declared->name);
    return name == CL_KERNEL_NUM_ARGS ? ANSWER(cl_uint, (cl_uint)kernel->declared->argument_count) : CL_INVALID_VALUE;
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, QUERY) {
    if (index >= kernel->declared->argument_count)
        return CL_INVALID_ARG_INDEX;
    const container_argument *a = &kernel->declared->arguments[index];
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return ANSWER_TEXT(a->name);
    case CL_KERNEL_ARG_TYPE_NAME:
        return kernel->code->name ? ANSWER_TEXT(kernel->code->arguments[index].type) : CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_uint, a->pointer ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    default:
        return CL_INVALID_VALUE;
    }
}

static void run_task(cl_event task) {
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (task->buffers[i])
            task->values[i].pointer = lend_buffer(task->buffers[i]);
    task->kernel->code->run(task->values);
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, EVENTS) {
    LOCKED;
    if (kernel->program->context != queue->context)
        return refuse(CL_INVALID_CONTEXT, "the kernel and the queue have different contexts");
    if (!kernel->code->name)
        return refuse(CL_INVALID_KERNEL, "the xclbin has no code for the kernel");
    size_t origins = 0;
    for (size_t i = 0; i < kernel->declared->argument_count; i++) {
        if (!kernel->set[i])
            return refuse(CL_INVALID_KERNEL_ARGS, "an argument is not set");
        origins |= kernel->buffers[i] ? kernel->buffers[i]->origin : 0;
    }
    const char *breach = breach_of_contract(kernel->declared, kernel->values, origins);
    if (breach)
        return refuse(CL_INVALID_KERNEL_ARGS, breach);
    struct _cl_event task = {.run = run_task, .kernel = kernel};
    memcpy(task.buffers, kernel->buffers, sizeof task.buffers);
    memcpy(task.values, kernel->values, sizeof task.values);
    return enqueue(queue, &task, false, wait_count, wait, event);
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                            const size_t *global, const size_t *local, EVENTS) {
    (void)offset;
    if (rank < 1 || rank > 3 || !global)
        return CL_INVALID_WORK_DIMENSION;
    for (cl_uint i = 0; i < rank; i++)
        if (global[i] != 1 || !local || local[i] != 1)
            return refuse(CL_INVALID_WORK_GROUP_SIZE, "a C kernel takes a range of 1, in a work-group of 1");
    return enqueue_task(queue, kernel, wait_count, wait, event);
}

ON_LOAD add_kernel_calls(void) {
    calls.clCreateKernel = create_kernel;
    calls.clRetainKernel = retain_kernel;
    calls.clReleaseKernel = release_kernel;
    calls.clSetKernelArg = set_argument;
    calls.clGetKernelInfo = get_kernel_info;
    calls.clGetKernelArgInfo = get_argument_info;
    calls.clEnqueueTask = enqueue_task;
    calls.clEnqueueNDRangeKernel = enqueue_range;
}
