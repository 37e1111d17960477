#include "fpga/fixture.h"

#include <sys/mman.h>
#include <unistd.h>

image read_image(const char *path) {
    FILE *from = fopen(path, "rb");
    CHECK(from && fseek(from, 0, SEEK_END) == 0);
    image i = {.size = (size_t)ftell(from)};
    i.bytes = allocate(i.size, 1);
    rewind(from);
    CHECK(fread(i.bytes, 1, i.size, from) == i.size && fclose(from) == 0);
    return i;
}

image built_image(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "lib/emulator/%s.xclbin", name);
    return read_image(build_path(path));
}

unsigned char *section_of(image i, uint32_t kind) {
    const unsigned char *entry = i.bytes + AT_SECTIONS;
    while (memcmp(entry, &kind, sizeof kind) != 0)
        entry += 40;
    uint64_t offset;
    memcpy(&offset, entry + 24, sizeof offset);
    return i.bytes + offset;
}

void replace_text(image i, const char *from, const char *to) {
    const size_t length = strlen(from), size = (size_t)(section_of(i, BITSTREAM) - i.bytes);
    CHECK(strlen(to) == length && memmem(i.bytes, size, from, length));
    for (unsigned char *at = i.bytes; (at = memmem(at, size - (size_t)(at - i.bytes), from, length)); at += length)
        memcpy(at, to, length); // NOLINT(bugprone-not-null-terminated-result)
}

void split_banks(image i) {
    section_of(i, CONNECTIVITY)[4 + 12 + 8] = 1;
}

void shrink_bank(image i, uint64_t kilobytes) {
    memcpy(section_of(i, MEM_TOPOLOGY) + 16, &kilobytes, sizeof kilobytes);
}

const char *save(image i) {
    static char path[32];
    static int file;
    if (!*path) {
        file = memfd_create("xclbin", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    CHECK(ftruncate(file, 0) == 0 && pwrite(file, i.bytes, i.size, 0) == (ssize_t)i.size);
    return path;
}

snn_status open_image(image i, snn_device **device) {
    char selector[64];
    snprintf(selector, sizeof selector, "xclbin:%s", save(i));
    free(i.bytes);
    snn_device *opened;
    const snn_status status = snn_device_open(selector, NULL, &opened);
    if (device)
        *device = opened;
    else
        snn_device_release(opened);
    return status;
}

void use_real_xrt(void) {
    static const char driver[] = "libxilinxopencl.so.2";
    if (access(build_path("lib/test-xrt/lib/libxrt_noop.so.2"), R_OK) != 0)
        skip_because("XRT's no-op shim was not installed when the build was configured");
    setenv("XILINX_XRT", build_path("lib/test-xrt"), 1);
    setenv("XCL_EMULATION_MODE", "noop", 1);
    setenv("OCL_ICD_VENDORS", driver, 1);
}

bare_card open_bare_card(void) {
    bare_card card = {0};
    cl_platform_id platforms[16];
    cl_uint count = 0;
    WORKS(clGetPlatformIDs(COUNT_OF(platforms), platforms, &count));
    for (cl_uint i = 0; i < count && !card.platform; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ACCELERATOR, 1, &card.device, NULL) == CL_SUCCESS)
            card.platform = platforms[i];
    CHECK(card.platform);
    card.context = clCreateContext(NULL, 1, &card.device, NULL, NULL, NULL);
    card.queue = clCreateCommandQueue(card.context, card.device, 0, NULL);
    CHECK(card.queue);
    return card;
}

void close_bare_card(const bare_card *card) {
    WORKS(clReleaseCommandQueue(card->queue));
    WORKS(clReleaseContext(card->context));
}

cl_program load_image(const bare_card *card, image i, cl_int *code) {
    const unsigned char *bytes = i.bytes;
    cl_program program = clCreateProgramWithBinary(card->context, 1, &card->device, &i.size, &bytes, NULL, code);
    free(i.bytes);
    CHECK(program || code);
    return program;
}

cl_mem new_buffer(const bare_card *card, size_t size, void *contents) {
    cl_mem buffer = clCreateBuffer(card->context, contents ? CL_MEM_COPY_HOST_PTR : 0, size, contents, NULL);
    CHECK(buffer);
    return buffer;
}
