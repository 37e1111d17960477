#include "backends/xclbin/container.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MODE_HW_EMU = 4, MODE_SW_EMU = 5, MODE_HW_EMU_PARTIAL = 6 };

static uint64_t number_at(const unsigned char *bytes, size_t size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

void snni_copy_printable(char *to, size_t room, span from) {
    size_t i = 0;
    for (; i + 1 < room && i < from.size && from.bytes[i]; i++)
        to[i] = (char)(from.bytes[i] >= ' ' && from.bytes[i] <= '~' ? from.bytes[i] : '?');
    to[i] = '\0';
}

static snn_status check_start(span file) {
    if (file.size == 0)
        return INVALID("the file is empty");
    if (memcmp(file.bytes, CONTAINER_MAGIC, file.size < sizeof CONTAINER_MAGIC ? file.size : sizeof CONTAINER_MAGIC) !=
        0)
        return INVALID("it is not an xclbin: it does not start with \"" CONTAINER_MAGIC "\"");
    return SNN_OK;
}

static snn_status read_stream(FILE *stream, span *file) {
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0)
        return snni_file_error("cannot read it");
    unsigned char start[sizeof CONTAINER_MAGIC];
    const size_t got = fread(start, 1, sizeof start, stream);
    TRY(ferror(stream) ? snni_file_error("cannot read it") : check_start((span){start, got}));
    unsigned char *bytes = (uint64_t)facts.st_size <= PTRDIFF_MAX ? malloc((size_t)facts.st_size + 1) : NULL;
    if (!bytes)
        return NO_HOST_MEMORY();
    rewind(stream);
    *file = (span){bytes, fread(bytes, 1, (size_t)facts.st_size, stream)};
    return ferror(stream) ? snni_file_error("cannot read it") : SNN_OK;
}

snn_status snni_container_load(const char *path, span *file) {
    *file = (span){0};
    /* Opening a pipe would wait for its writer. */
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return FAIL(SNN_ERROR_FILE, "it is not an ordinary file");
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return snni_file_error("cannot open it");
    const snn_status status = read_stream(stream, file);
    fclose(stream);
    return status;
}

static size_t section_count(const container *c) {
    return (size_t)number_at(c->file.bytes + HEADER_SECTION_COUNT, 4);
}

span snni_container_section(const container *c, section_kind kind) {
    for (size_t i = 0; i < section_count(c); i++) {
        const unsigned char *entry = c->file.bytes + HEADER_SIZE + i * SECTION_ENTRY_SIZE;
        if (number_at(entry, 4) == kind)
            return (span){c->file.bytes + number_at(entry + SECTION_OFFSET, 8),
                          (size_t)number_at(entry + SECTION_LENGTH, 8)};
    }
    return (span){0};
}

static snn_status check_extents(const container *c) {
    const span file = c->file;
    if (file.size < HEADER_SIZE)
        return INVALID("the xclbin is truncated: it has %zu bytes, and its header alone takes %d", file.size,
                       HEADER_SIZE);
    const uint64_t length = number_at(file.bytes + HEADER_LENGTH, 8);
    if (length > file.size)
        return INVALID("the xclbin is truncated: it has %zu of its %" PRIu64 " bytes", file.size, length);
    if (length < HEADER_SIZE || section_count(c) > (length - HEADER_SIZE) / SECTION_ENTRY_SIZE)
        return INVALID("the xclbin is damaged: its %zu sections cannot be listed in %" PRIu64 " bytes",
                       section_count(c), length);
    for (size_t i = 0; i < section_count(c); i++) {
        const unsigned char *entry = file.bytes + HEADER_SIZE + i * SECTION_ENTRY_SIZE;
        const uint64_t offset = number_at(entry + SECTION_OFFSET, 8);
        if (offset > length || number_at(entry + SECTION_LENGTH, 8) > length - offset)
            return INVALID("the xclbin is damaged: section %zu lies outside it", i);
    }
    return SNN_OK;
}

typedef struct table {
    const unsigned char *entries;
    size_t count;
} table;

static snn_status find_table(const container *c, section_kind kind, size_t start, size_t entry_size, table *t) {
    const span section = snni_container_section(c, kind);
    *t = (table){NULL, section.size >= 4 ? (size_t)number_at(section.bytes, 4) : 0};
    if (t->count == 0)
        return SNN_OK;
    if (section.size < start || t->count > (section.size - start) / entry_size)
        return INVALID("the xclbin is damaged: a section of %zu bytes claims %zu entries", section.size, t->count);
    t->entries = section.bytes + start;
    return SNN_OK;
}

/* A compute unit is named KERNEL:INSTANCE. */
static container_kernel *kernel_of_unit(const container *c, const unsigned char *unit) {
    char name[UNIT_NAME_SIZE + 1];
    snni_copy_printable(name, sizeof name, (span){unit + UNIT_NAME, UNIT_NAME_SIZE});
    name[strcspn(name, ":")] = '\0';
    for (size_t i = 0; i < c->kernel_count; i++)
        if (strcmp(c->kernels[i].name, name) == 0)
            return &c->kernels[i];
    return NULL;
}

static snn_status read_links(container *c) {
    table banks, units, links;
    TRY(find_table(c, SECTION_BANKS, BANKS_START, BANK_SIZE, &banks));
    TRY(find_table(c, SECTION_UNITS, UNITS_START, UNIT_SIZE, &units));
    TRY(find_table(c, SECTION_LINKS, LINKS_START, LINK_SIZE, &links));
    for (size_t i = 0; i < links.count; i++) {
        const unsigned char *link = links.entries + i * LINK_SIZE;
        const size_t index = (size_t)number_at(link, 4), unit = (size_t)number_at(link + LINK_UNIT, 4);
        const size_t bank = (size_t)number_at(link + LINK_BANK, 4);
        if (unit >= units.count || bank >= banks.count)
            return INVALID("the xclbin is damaged: connection %zu names a compute unit or a memory that it lacks", i);
        container_kernel *kernel = kernel_of_unit(c, units.entries + unit * UNIT_SIZE);
        if (!kernel || index >= kernel->argument_count || bank >= MOST_BANKS)
            continue;
        kernel->arguments[index].banks.bits[bank / 64] |= UINT64_C(1) << bank % 64;
        /* The mask keeps the sum of all the banks within 64 bits. */
        const uint64_t kilobytes = number_at(banks.entries + bank * BANK_SIZE + BANK_KILOBYTES, 8);
        c->bank_bytes[bank] = (kilobytes & ((UINT64_C(1) << 44) - 1)) * 1024;
    }
    return SNN_OK;
}

snn_status snni_container_parse(span file, container *c) {
    c->file = file;
    TRY(check_start(file));
    TRY(check_extents(c));
    const uint64_t mode = number_at(file.bytes + HEADER_MODE, 2);
    c->target = mode == MODE_HW_EMU || mode == MODE_HW_EMU_PARTIAL ? "hw_emu" : mode == MODE_SW_EMU ? "sw_emu" : "hw";
    snni_copy_printable(c->platform, sizeof c->platform, (span){file.bytes + HEADER_PLATFORM, PLATFORM_SIZE});
    for (size_t i = 0, used = 0; i < UUID_SIZE; i++)
        used += (size_t)snprintf(c->uuid + used, sizeof c->uuid - used, "%s%02x",
                                 i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", file.bytes[HEADER_UUID + i]);
    TRY(snni_metadata_parse(snni_container_section(c, SECTION_METADATA), c));
    return read_links(c);
}

void snni_container_clear(container *c) {
    for (size_t i = 0; i < c->kernel_count; i++)
        free(c->kernels[i].arguments);
    free(c->kernels);
    *c = (container){0};
}
