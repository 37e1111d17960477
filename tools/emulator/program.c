/* Loading an xclbin. Its metadata says what the kernels are, as it does to XRT, and its payload runs them. */
#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "emulator.h"

bank_set common_banks(void) {
    bank_set common = {{0}};
    const container *c = the_card.program ? &the_card.program->contents : NULL;
    bool first = true;
    for (size_t k = 0; c && k < c->kernel_count; k++) {
        for (size_t i = 0; i < c->kernels[k].argument_count; i++) {
            const container_argument *a = &c->kernels[k].arguments[i];
            for (size_t word = 0; a->pointer && word < MOST_BANKS / 64; word++)
                common.bits[word] = a->banks.bits[word] & (first ? UINT64_MAX : common.bits[word]);
            first &= !a->pointer;
        }
    }
    return common;
}

static cl_int retain_program(cl_program program) {
    return retain(program);
}

static cl_int release_program(cl_program program) {
    LOCKED;
    if (!drop(program))
        return CL_SUCCESS;
    if (the_card.program == program)
        the_card.program = NULL;
    if (program->library)
        dlclose(program->library);
    if (program->file >= 0)
        close(program->file);
    snni_container_clear(&program->contents);
    calls.clReleaseContext(program->context);
    free(program);
    return CL_SUCCESS;
}

static cl_int load_payload(cl_program program) {
    if (strcmp(program->contents.platform, EMULATOR_NAME) != 0)
        return refuse(CL_INVALID_PROGRAM, "the xclbin is for another platform");
    const span payload = snni_container_section(&program->contents, SECTION_BITSTREAM);
    char path[32];
    program->file = memfd_create("payload", MFD_CLOEXEC);
    if (program->file < 0 ||
        (payload.size && write(program->file, payload.bytes, payload.size) != (ssize_t)payload.size))
        return CL_OUT_OF_HOST_MEMORY;
    snprintf(path, sizeof path, "/proc/self/fd/%d", program->file);
    program->library = dlopen(path, RTLD_NOW);
    program->kernels = program->library ? dlsym(program->library, PAYLOAD_TABLE) : NULL;
    return program->kernels ? CL_SUCCESS : refuse(CL_INVALID_PROGRAM, dlerror());
}

static cl_program create_program(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                 const unsigned char **binaries, cl_int *statuses, cl_int *error) {
    LOCKED;
    if (count != 1 || !devices || !sizes || !*sizes || !binaries || !*binaries)
        return made(NULL, CL_INVALID_VALUE, error);
    cl_program program = new_object(sizeof *program), loaded = the_card.program;
    retain(program->context = context);
    program->file = -1;
    cl_int code = CL_SUCCESS;
    if (snni_container_parse((span){*binaries, *sizes}, &program->contents) != SNN_OK)
        code = refuse(CL_OUT_OF_HOST_MEMORY, snn_last_error());
    else if (!loaded)
        code = load_payload(program);
    else if (strcmp(loaded->contents.uuid, program->contents.uuid) != 0)
        code = refuse(CL_OUT_OF_RESOURCES, "another xclbin is loaded");
    program->contents.file = (span){0};
    made(NULL, code, statuses);
    if (code != CL_SUCCESS || loaded)
        release_program(program);
    else
        the_card.program = program;
    if (code == CL_SUCCESS && loaded)
        retain(loaded);
    return made(code == CL_SUCCESS ? the_card.program : NULL, code, error);
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **texts, const size_t *sizes,
                                     cl_int *error) {
    (void)context, (void)count, (void)texts, (void)sizes;
    return made(NULL, refuse(CL_INVALID_OPERATION, "there is no compiler"), error);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                            void (*notify)(cl_program, void *), void *data) {
    (void)count, (void)devices, (void)options;
    if (notify)
        notify(program, data);
    return CL_SUCCESS;
}

static cl_int get_program_info(cl_program program, cl_program_info name, QUERY) {
    if (name != CL_PROGRAM_KERNEL_NAMES)
        return name == CL_PROGRAM_CONTEXT ? ANSWER(cl_context, program->context) : CL_INVALID_VALUE;
    const container *c = &program->contents;
    char *names = allocate(c->kernel_count * CONTAINER_TEXT_SIZE + 1), *end = names;
    for (size_t i = 0; i < c->kernel_count; i++)
        end += sprintf(end, "%s%s", i ? ";" : "", c->kernels[i].name);
    const cl_int code = ANSWER_TEXT(names);
    free(names);
    return code;
}

ON_LOAD add_program_calls(void) {
    calls.clCreateProgramWithBinary = create_program;
    calls.clCreateProgramWithSource = create_from_source;
    calls.clBuildProgram = build_program;
    calls.clGetProgramInfo = get_program_info;
    calls.clRetainProgram = retain_program;
    calls.clReleaseProgram = release_program;
}
