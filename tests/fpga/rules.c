/* XRT's rules, as the emulator enforces them. Those that XRT's no-op shim can show are checked on that too. */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fpga/fixture.h"

#define COPY_KERNEL "snn_copy_v1_8_1024_512_256"
#define CONV_KERNEL "snn_conv_v1_8_1024_512_256"

enum { COPY_POINTERS = 3, COPY_ARGUMENTS = 25 };

typedef void rule(const bare_card *card);

static void check_on_emulator(const void *data) {
    const bare_card card = open_bare_card();
    (*(rule *const *)data)(&card);
    close_bare_card(&card);
}

static void check_on_xrt(const void *data) {
    use_real_xrt();
    check_on_emulator(data);
}

#define RULE(on_xrt_too, name)                                                  \
    static rule name;                                                           \
    BEFORE_MAIN add_##name(void) {                                              \
        static rule *const function = name;                                     \
        add_test(check_on_emulator, &function, ISOLATED, "rules/" #name);       \
        if (on_xrt_too)                                                         \
            add_test(check_on_xrt, &function, ISOLATED, "rules/on_xrt/" #name); \
    }                                                                           \
    static void name(const bare_card *card)

/* The kernel keeps its program. */
static cl_kernel kernel_of(const bare_card *card, image i, const char *name) {
    cl_program program = load_image(card, i, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    CHECK(kernel);
    WORKS(clReleaseProgram(program));
    return kernel;
}

static cl_int bind_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
}

/* Readies the copy kernel for no steps. */
static void set_all(cl_kernel kernel, cl_mem buffer) {
    for (cl_uint i = 0; i < COPY_ARGUMENTS; i++)
        WORKS(i < COPY_POINTERS ? bind_buffer(kernel, i, buffer) : clSetKernelArg(kernel, i, 4, &(cl_int){0}));
}

RULE(true, an_accelerator_of_opencl_1_0_with_no_compiler) {
    char version[64];
    cl_uint alignment;
    cl_int code;
    WORKS(clGetPlatformInfo(card->platform, CL_PLATFORM_VERSION, sizeof version, version, NULL));
    assert_string_equal(version, "OpenCL 1.0");
    WORKS(clGetDeviceInfo(card->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment, &alignment, NULL));
    assert_int_equal(alignment, 8 * 4096);
    CHECK(!clCreateProgramWithSource(card->context, 1, &(const char *){"kernel void k() {}"}, NULL, &code));
    GIVES(code, -59);
}

RULE(true, one_xclbin_until_its_kernels_are_released) {
    cl_int code;
    cl_program first = load_image(card, built_image("zynq"), NULL), again = load_image(card, built_image("zynq"), NULL);
    CHECK(first == again);
    cl_kernel kernel = clCreateKernel(first, COPY_KERNEL, NULL);
    WORKS(clReleaseProgram(first) | clReleaseProgram(again));
    CHECK(!load_image(card, built_image("alveo"), &code));
    CHECK(code != CL_SUCCESS);
    WORKS(clReleaseKernel(kernel));
    WORKS(clReleaseProgram(load_image(card, built_image("alveo"), NULL)));
}

/* XRT reads past the end of a truncated xclbin, however short, so this is for the emulator alone. */
RULE(false, a_truncated_xclbin_looks_like_a_lack_of_memory) {
    cl_int code;
    image i = built_image("zynq");
    i.size = 100;
    CHECK(!load_image(card, i, &code));
    GIVES(code, CL_OUT_OF_HOST_MEMORY);
}

RULE(true, arguments_and_ranges_must_be_exact) {
    cl_int code;
    cl_program program = load_image(card, built_image("zynq"), NULL);
    CHECK(!clCreateKernel(program, "absent", &code));
    GIVES(code, -46);
    cl_kernel kernel = clCreateKernel(program, COPY_KERNEL, NULL);
    cl_mem buffer = new_buffer(card, 4, &(float){0});
    GIVES(clSetKernelArg(kernel, COPY_POINTERS, 8, &(cl_long){0}), -51);
    GIVES(clSetKernelArg(kernel, COPY_POINTERS, 2, &(cl_short){0}), -51);
    GIVES(clSetKernelArg(kernel, COPY_ARGUMENTS, 4, &(cl_int){0}), -49);
    GIVES(clEnqueueTask(card->queue, kernel, NO_WAIT), -52);
    set_all(kernel, buffer);
    WORKS(clEnqueueTask(card->queue, kernel, NO_WAIT));
    WORKS(clEnqueueNDRangeKernel(card->queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, NO_WAIT));
    GIVES(clEnqueueNDRangeKernel(card->queue, kernel, 1, NULL, &(size_t){1}, NULL, NO_WAIT), -54);
    GIVES(clEnqueueNDRangeKernel(card->queue, kernel, 1, NULL, &(size_t){2}, &(size_t){2}, NO_WAIT), -54);
    WORKS(clFinish(card->queue));

    char text[512];
    WORKS(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    HOLDS(text, COPY_KERNEL "|" CONV_KERNEL);
    WORKS(clGetKernelArgInfo(kernel, COPY_POINTERS, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "steps");
    WORKS(clReleaseKernel(kernel));
    WORKS(clReleaseMemObject(buffer));
    WORKS(clReleaseProgram(program));
}

static cl_kernel split_kernel(const bare_card *card) {
    const image i = built_image("zynq");
    split_banks(i);
    return kernel_of(card, i, CONV_KERNEL);
}

RULE(true, a_buffer_stays_in_its_bank_and_spoils_a_kernel_of_another) {
    cl_kernel kernel = split_kernel(card);
    cl_mem buffer = new_buffer(card, 4096, NULL);
    WORKS(bind_buffer(kernel, 0, buffer));
    GIVES(bind_buffer(kernel, 1, buffer), -4);
    GIVES(bind_buffer(kernel, 0, buffer), -4);
    GIVES(clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof(size_t), &(size_t){0}, NULL), CL_OUT_OF_HOST_MEMORY);
    WORKS(clReleaseMemObject(buffer));
    WORKS(clReleaseKernel(kernel));
}

RULE(false, a_command_on_a_buffer_with_no_bank_stops_all_others) {
    cl_kernel kernel = split_kernel(card);
    cl_mem sound = new_buffer(card, 4, NULL), lost = new_buffer(card, 4, NULL);
    WORKS(bind_buffer(kernel, 0, sound));
    WORKS(clEnqueueWriteBuffer(card->queue, lost, CL_TRUE, 0, 4, &(float){1}, NO_WAIT));
    WORKS(clFinish(card->queue));
    GIVES(clEnqueueWriteBuffer(card->queue, sound, CL_TRUE, 0, 4, &(float){1}, NO_WAIT), -5);
    WORKS(clReleaseMemObject(sound) | clReleaseMemObject(lost) | clReleaseKernel(kernel));
}

RULE(false, a_full_bank_refuses_a_new_buffer) {
    cl_int code;
    const image i = built_image("zynq");
    shrink_bank(i, 1024);
    cl_program program = load_image(card, i, NULL);
    CHECK(!clCreateBuffer(card->context, 0, 2 << 20, NULL, &code));
    GIVES(code, CL_OUT_OF_HOST_MEMORY);
    CHECK(!clCreateBuffer(card->context, 0, (size_t)((UINT64_C(1) << 32) + 1), NULL, &code) || sizeof(size_t) == 4);
    WORKS(clReleaseProgram(program));
}

static float float_at(const bare_card *card, cl_mem buffer, size_t index) {
    float value;
    WORKS(clEnqueueReadBuffer(card->queue, buffer, CL_TRUE, 4 * index, 4, &value, NO_WAIT));
    return value;
}

static void copy_first(const bare_card *card, cl_mem to, cl_mem from) {
    WORKS(clEnqueueCopyBuffer(card->queue, from, to, 0, 0, 4, NO_WAIT));
    WORKS(clFinish(card->queue));
}

RULE(false, a_copy_takes_its_buffers_for_resident) {
    cl_program program = load_image(card, built_image("zynq"), NULL);
    cl_mem resident = new_buffer(card, 8, (float[]){1, 2}), from = new_buffer(card, 8, (float[]){3, 4}),
           to = new_buffer(card, 8, (float[]){5, 6});
    WORKS(clEnqueueMigrateMemObjects(card->queue, 1, &resident, 0, NO_WAIT));
    copy_first(card, to, resident);
    CHECK(float_at(card, to, 0) == 1 && float_at(card, to, 1) != 6);
    copy_first(card, resident, from);
    CHECK(float_at(card, resident, 0) != 3 && float_at(card, from, 0) != 3 && float_at(card, from, 1) == 4);
    WORKS(clReleaseMemObject(resident) | clReleaseMemObject(from) | clReleaseMemObject(to) | clReleaseProgram(program));
}

RULE(false, a_launch_migrates_once_and_a_migration_always) {
    static _Alignas(4096) float ours[1024];
    cl_kernel kernel = kernel_of(card, built_image("zynq"), COPY_KERNEL);
    cl_mem wrapped = clCreateBuffer(card->context, CL_MEM_USE_HOST_PTR, sizeof ours, ours, NULL);
    set_all(kernel, wrapped);
    for (int i = 1; i <= 2; i++) {
        ours[0] = (float)i;
        WORKS(clEnqueueTask(card->queue, kernel, NO_WAIT));
        CHECK(float_at(card, wrapped, 0) == 1);
    }
    ours[0] = 3;
    WORKS(clEnqueueMigrateMemObjects(card->queue, 1, &wrapped, 0, NO_WAIT));
    CHECK(float_at(card, wrapped, 0) == 3);

    cl_mem skipped = clCreateBuffer(card->context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, 4, &(float){4}, NULL);
    set_all(kernel, skipped);
    WORKS(clEnqueueTask(card->queue, kernel, NO_WAIT));
    CHECK(float_at(card, skipped, 0) != 4);
    WORKS(clReleaseKernel(kernel) | clReleaseMemObject(wrapped) | clReleaseMemObject(skipped));
}

RULE(false, a_sub_buffer_binds_anywhere_but_is_not_copied_or_filled) {
    cl_kernel kernel = kernel_of(card, built_image("zynq"), COPY_KERNEL);
    cl_mem parent = new_buffer(card, 8192, NULL), other = new_buffer(card, 4, NULL);
    for (size_t origin = 64; origin <= 4096; origin *= 64) {
        cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, 64}, NULL);
        set_all(kernel, part);
        WORKS(clEnqueueTask(card->queue, kernel, NO_WAIT));
        GIVES(clEnqueueCopyBuffer(card->queue, part, other, 0, 0, 4, NO_WAIT), origin == 64 ? -13 : CL_SUCCESS);
        GIVES(clEnqueueFillBuffer(card->queue, part, &origin, 4, 0, 4, NO_WAIT), -13);
        WORKS(clFinish(card->queue) | clReleaseMemObject(part));
    }
    WORKS(clReleaseKernel(kernel) | clReleaseMemObject(parent) | clReleaseMemObject(other));
}

static void check_crash(const bare_card *card, void (*misuse)(const bare_card *card, cl_kernel kernel)) {
    cl_kernel kernel = kernel_of(card, built_image("zynq"), COPY_KERNEL);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        prctl(PR_SET_DUMPABLE, 0);
        misuse(card, kernel);
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    WORKS(clReleaseKernel(kernel));
}

static void bind_null(const bare_card *card, cl_kernel kernel) {
    (void)card;
    bind_buffer(kernel, 0, NULL);
}

static void release_early(const bare_card *card, cl_kernel kernel) {
    (void)kernel;
    static const float value = 1;
    cl_mem buffer = new_buffer(card, 4, NULL);
    clEnqueueWriteBuffer(card->queue, buffer, CL_FALSE, 0, 4, &value, NO_WAIT);
    clReleaseMemObject(buffer);
}

RULE(false, a_null_argument_or_an_early_release_crashes) {
    check_crash(card, bind_null);
    check_crash(card, release_early);
}
