/* The xclbin file format, as XRT's xclbin.h lays it out: a header, a table of sections, and their bytes. The emulator
 * reads containers with this code too. */
#ifndef SNN_BACKENDS_XCLBIN_CONTAINER_H
#define SNN_BACKENDS_XCLBIN_CONTAINER_H

#include <stdbool.h>

#include "base/error.h"

#define CONTAINER_MAGIC "xclbin2"

/* Offsets and sizes in bytes. All numbers are little-endian. */
enum {
    HEADER_LENGTH = 304,
    HEADER_VERSION = 330,
    HEADER_MODE = 332,
    HEADER_PLATFORM = 352,
    HEADER_UUID = 416,
    HEADER_SECTION_COUNT = 448,
    HEADER_SIZE = 456,
    PLATFORM_SIZE = 64,
    UUID_SIZE = 16,
};

enum { SECTION_OFFSET = 24, SECTION_LENGTH = 32, SECTION_ENTRY_SIZE = 40 };

/* These three sections are a count and then a table. */
enum { BANKS_START = 8, BANK_USED = 1, BANK_KILOBYTES = 8, BANK_ADDRESS = 16, BANK_TAG = 24, BANK_SIZE = 40 };
enum { UNITS_START = 8, UNIT_ADDRESS = 8, UNIT_NAME = 16, UNIT_NAME_SIZE = 64, UNIT_SIZE = 80 };
enum { LINKS_START = 4, LINK_UNIT = 4, LINK_BANK = 8, LINK_SIZE = 12 };

typedef enum section_kind {
    SECTION_BITSTREAM = 0,
    SECTION_METADATA = 2,
    SECTION_BANKS = 6,
    SECTION_LINKS = 7,
    SECTION_UNITS = 8,
} section_kind;

typedef struct span {
    const unsigned char *bytes;
    size_t size;
} span;

enum { CONTAINER_TEXT_SIZE = 128, UUID_TEXT_SIZE = 37, MOST_BANKS = 256, MOST_KERNELS = 1024 };

typedef struct bank_set {
    uint64_t bits[MOST_BANKS / 64];
} bank_set;

static inline bool has_bank(const bank_set *set, size_t bank) {
    return set->bits[bank / 64] >> bank % 64 & 1;
}

typedef struct container_argument {
    char name[CONTAINER_TEXT_SIZE];
    int64_t id, size; /* -1 where the file gives no number */
    bool pointer, read_only;
    bank_set banks; /* that a pointer reaches */
} container_argument;

typedef struct container_kernel {
    char name[CONTAINER_TEXT_SIZE];
    container_argument *arguments;
    size_t argument_count;
} container_kernel;

/* Its texts are printable ASCII, whatever the file holds. */
typedef struct container {
    span file; /* not owned */
    char platform[4 * CONTAINER_TEXT_SIZE], uuid[UUID_TEXT_SIZE];
    const char *target;
    container_kernel *kernels;
    size_t kernel_count;
    uint64_t bank_bytes[MOST_BANKS];
} container;

/* Gives a file's bytes, to be freed. It reads no further than the start of one that is not an xclbin. */
snn_status snni_container_load(const char *path, span *file);

/* Fills a zeroed container. Clear it even after a failure. */
snn_status snni_container_parse(span file, container *c);
void snni_container_clear(container *c);

/* The first section of that kind in a parsed container; with no bytes if there is none. */
span snni_container_section(const container *c, section_kind kind);

/* Takes the kernels from the XML of the metadata section, and the platform if the header names none. */
snn_status snni_metadata_parse(span xml, container *c);

/* Copies text up to a NUL, with '?' for what is not printable. */
void snni_copy_printable(char *to, size_t room, span from);

#endif
