/* Packs a payload into an xclbin, with the sections that Vitis writes and XRT reads.
 * Usage: snn-pack-xclbin PAYLOAD OUTPUT [ROLE]...   With no role it takes all the kernels. */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "backends/xclbin/container.h"
#include "payload.h"

enum { SECTION_COUNT = 5, MOST_PACKED = 32, BANK_COUNT = 2, DDR4 = 1, KERNEL_UNIT = 1, CHAINED_CONTROL = 0x101 };
enum { FIRST_UNIT = 0x1800000, UNIT_SPACING = 0x10000, FIRST_REGISTER = 0x10 };

#define BANK_BYTES (UINT64_C(1) << 33)

static const payload_kernel *kernels[MOST_PACKED];
static size_t kernel_count;
static const char *payload_path;

static void put_number(FILE *to, uint64_t value, size_t size) {
    for (; size--; value >>= 8)
        fputc((int)(value & 0xff), to);
}

static void put_text(FILE *to, const char *text, size_t size) {
    if (strlen(text) >= size)
        errx(1, "%s does not fit in %zu bytes", text, size);
    fputs(text, to);
    put_number(to, 0, size - strlen(text));
}

static void put_payload(FILE *to) {
    FILE *from = fopen(payload_path, "rb");
    if (!from)
        err(1, "%s", payload_path);
    for (int byte; (byte = fgetc(from)) != EOF;)
        fputc(byte, to);
    fclose(from);
}

static void put_banks(FILE *to) {
    put_number(to, BANK_COUNT, BANKS_START);
    for (uint64_t bank = 0; bank < BANK_COUNT; bank++) {
        put_number(to, DDR4, BANK_USED);
        put_number(to, 1, BANK_KILOBYTES - BANK_USED);
        put_number(to, BANK_BYTES / 1024, 8);
        put_number(to, (bank + 1) * BANK_BYTES, 8);
        put_text(to, bank ? "bank1" : "bank0", BANK_SIZE - BANK_TAG);
    }
}

static void put_units(FILE *to) {
    put_number(to, kernel_count, UNITS_START);
    for (size_t i = 0; i < kernel_count; i++) {
        char name[2 * UNIT_NAME_SIZE];
        snprintf(name, sizeof name, "%s:%s_1", kernels[i]->name, kernels[i]->role);
        put_number(to, KERNEL_UNIT, 4);
        put_number(to, CHAINED_CONTROL, 4);
        put_number(to, FIRST_UNIT + i * UNIT_SPACING, 8);
        put_text(to, name, UNIT_NAME_SIZE);
    }
}

static size_t pointer_count(const payload_kernel *kernel) {
    size_t count = 0;
    while (kernel->arguments[count].port)
        count++;
    return count;
}

static void put_links(FILE *to) {
    size_t count = 0;
    for (size_t i = 0; i < kernel_count; i++)
        count += pointer_count(kernels[i]);
    put_number(to, count, LINKS_START);
    for (size_t i = 0; i < kernel_count; i++) {
        for (size_t argument = 0; argument < pointer_count(kernels[i]); argument++) {
            put_number(to, argument, 4);
            put_number(to, i, 4);
            put_number(to, 0, 4);
        }
    }
}

static void put_kernel(FILE *to, const payload_kernel *kernel, size_t address) {
    fprintf(to,
            "<kernel name=\"%s\" language=\"c\" vlnv=\"xilinx.com:hls:%s:1.0\" workGroupSize=\"1\" "
            "hwControlProtocol=\"ap_ctrl_chain\">\n",
            kernel->name, kernel->name);
    static const char *const ports[] = {"source", "sink", "control"};
    for (size_t i = 0; i < 3; i++)
        fprintf(
            to,
            " <port name=\"%s\" mode=\"%s\" range=\"%s\" dataWidth=\"%d\" portType=\"addressable\" base=\"0x0\"/>\n",
            ports[i], i < 2 ? "master" : "slave", i < 2 ? "0xFFFFFFFF" : "0x1000", i < 2 ? 512 : 32);
    for (size_t i = 0, offset = FIRST_REGISTER; i < kernel->argument_count; i++) {
        const payload_argument *a = &kernel->arguments[i];
        const size_t size = a->port ? 8 : 4;
        fprintf(to,
                " <arg name=\"%s\" addressQualifier=\"%d\" id=\"%zu\" port=\"%s\" size=\"0x%zx\" offset=\"0x%zx\" "
                "hostOffset=\"0x0\" hostSize=\"0x%zx\" type=\"%s\"/>\n",
                a->name, a->port != NULL, i, a->port ? a->port : "control", size, offset, size, a->type);
        offset += size + 4;
    }
    fprintf(to,
            " <compileWorkGroupSize x=\"1\" y=\"1\" z=\"1\"/><maxWorkGroupSize x=\"1\" y=\"1\" z=\"1\"/>\n"
            " <instance name=\"%s_1\"><addrRemap base=\"0x%zx\" port=\"control\"/></instance>\n</kernel>\n",
            kernel->role, address);
}

static void put_metadata(FILE *to) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<project name=\"snn\">"
          "<platform vendor=\"snn\" boardid=\"fpga\" name=\"emulator\"><device name=\"fpga0\">"
          "<core name=\"OCL_REGION_0\" target=\"bitstream\" type=\"clc_region\">\n",
          to);
    for (size_t i = 0; i < kernel_count; i++)
        put_kernel(to, kernels[i], FIRST_UNIT + i * UNIT_SPACING);
    fputs("</core></device></platform></project>\n", to);
}

static const struct {
    section_kind kind;
    const char *name;
    void (*put)(FILE *to);
} sections[SECTION_COUNT] = {{SECTION_METADATA, "metadata", put_metadata},
                             {SECTION_BANKS, "banks", put_banks},
                             {SECTION_UNITS, "units", put_units},
                             {SECTION_LINKS, "links", put_links},
                             {SECTION_BITSTREAM, "payload", put_payload}};

enum { BODY_START = HEADER_SIZE + SECTION_COUNT * SECTION_ENTRY_SIZE };

/* The UUID is the body's hash, so a change makes another xclbin of it. */
static void put_header(FILE *to, span body) {
    fwrite(CONTAINER_MAGIC, 1, sizeof CONTAINER_MAGIC, to);
    /* No signature and no key. */
    for (size_t i = sizeof CONTAINER_MAGIC; i < HEADER_LENGTH; i++)
        fputc(0xff, to);
    put_number(to, BODY_START + body.size, HEADER_VERSION - HEADER_LENGTH);
    put_number(to, 2 | 1 << 8, HEADER_PLATFORM - HEADER_VERSION);
    put_text(to, EMULATOR_NAME, PLATFORM_SIZE);
    const XXH128_hash_t hash = XXH3_128bits(body.bytes, body.size);
    put_number(to, hash.low64, 8);
    put_number(to, hash.high64, HEADER_SECTION_COUNT - HEADER_UUID - 8);
    put_number(to, SECTION_COUNT, HEADER_SIZE - HEADER_SECTION_COUNT);
}

static void write_container(const char *path) {
    char *body = NULL;
    size_t size = 0, starts[SECTION_COUNT], sizes[SECTION_COUNT];
    FILE *stream = open_memstream(&body, &size), *to = fopen(path, "wb");
    if (!stream || !to)
        err(1, "%s", path);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        starts[i] = (size_t)ftell(stream);
        sections[i].put(stream);
        sizes[i] = (size_t)ftell(stream) - starts[i];
        put_number(stream, 0, -sizes[i] % 8);
    }
    fclose(stream);
    put_header(to, (span){(unsigned char *)body, size});
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        put_number(to, sections[i].kind, 4);
        put_text(to, sections[i].name, SECTION_OFFSET - 4);
        put_number(to, BODY_START + starts[i], 8);
        put_number(to, sizes[i], 8);
    }
    if (fwrite(body, 1, size, to) != size || fclose(to) != 0)
        err(1, "%s", path);
    free(body);
}

int main(int argc, char **argv) {
    if (argc < 3)
        errx(2, "usage: snn-pack-xclbin PAYLOAD OUTPUT [ROLE]...");
    payload_path = argv[1];
    void *library = dlopen(payload_path, RTLD_NOW);
    const payload_kernel *kernel = library ? dlsym(library, PAYLOAD_TABLE) : NULL;
    if (!kernel)
        errx(1, "%s", dlerror());
    for (; kernel->name; kernel++) {
        bool wanted = argc == 3;
        for (int i = 3; i < argc; i++)
            wanted |= strcmp(argv[i], kernel->role) == 0;
        if (wanted)
            kernels[kernel_count++] = kernel;
    }
    if (argc > 3 && kernel_count != (size_t)argc - 3)
        errx(2, "a role is unknown, or given twice");
    write_container(argv[2]);
    return 0;
}
