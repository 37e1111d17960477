#include "backends/xclbin/kernels.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/arith.h"

#define POINTER_ENTRY(type, name, port, tensor) {SLOT_##tensor, 0},
#define SCALAR_ENTRY(type, name, field) {SLOT_COUNT, offsetof(job, field)},
#define NAME_ENTRY(type, name, ...) #name " "
#define DEFINE_ARGUMENTS(role) \
    static const kernel_argument role##_arguments[] = {ARGUMENTS_##role(POINTER_ENTRY, SCALAR_ENTRY)};
#define TYPE_ENTRY(role) \
    {#role, VERSION_##role, ARGUMENTS_##role(NAME_ENTRY, NAME_ENTRY), role##_arguments, COUNT_OF(role##_arguments)},

KERNEL_ROLES(DEFINE_ARGUMENTS)

const kernel_type snni_kernel_types[KERNEL_ROLE_COUNT] = {KERNEL_ROLES(TYPE_ENTRY)};

/* Within these the smallest tile always fits, and a step's cycles fit in an int. */
enum { LEAST_WORDS = 64, LEAST_BLOCKS = 16, MOST_CAPACITY = 32768 };

/* Reads `prefix` and then a number from `least` to MOST_CAPACITY. Gives 0 if they are not there. */
static int take_number(const char **text, const char *prefix, int least) {
    const size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0 || !isdigit((unsigned char)(*text)[length]))
        return 0;
    char *end;
    const long number = strtol(*text + length, &end, 10);
    *text = end;
    return number >= least && number <= MOST_CAPACITY ? (int)number : 0;
}

/* KERNEL_ROLE_COUNT for a role, or a version of it, that this release does not know. */
static kernel_role known_role(const kernel_identity *id) {
    for (kernel_role role = 0; role < KERNEL_ROLE_COUNT; role++)
        if (strcmp(snni_kernel_types[role].role, id->role) == 0 && id->version <= snni_kernel_types[role].version)
            return role;
    return KERNEL_ROLE_COUNT;
}

kernel_identity snni_kernel_identity(const char *name) {
    kernel_identity id = {0};
    if (strncmp(name, "snn_", 4) != 0)
        return id;
    const size_t length = strcspn(name + 4, "_");
    const char *rest = name + 4 + length;
    id.version = length < sizeof id.role ? (uint32_t)take_number(&rest, "_v", 1) : 0;
    if (id.version)
        memcpy(id.role, name + 4, length);
    kernel_profile p;
    p.lanes = take_number(&rest, "_", 4);
    p.patch_words = take_number(&rest, "_", LEAST_WORDS);
    p.tile_words = take_number(&rest, "_", LEAST_WORDS);
    p.filter_blocks = take_number(&rest, "_", LEAST_BLOCKS);
    if (known_role(&id) != KERNEL_ROLE_COUNT && !*rest && p.lanes && MOST_LANES % p.lanes == 0 && p.patch_words &&
        p.tile_words && p.filter_blocks)
        id.profile = p;
    return id;
}

static snn_status check_arguments(const container_kernel *kernel, const kernel_type *type) {
    if (kernel->argument_count != type->argument_count)
        return UNSUPPORTED("kernel %s has %zu arguments, where its signature has %zu", kernel->name,
                           kernel->argument_count, type->argument_count);
    const char *name = type->names;
    for (size_t i = 0; i < type->argument_count; i++) {
        const container_argument *given = &kernel->arguments[i];
        const size_t length = strcspn(name, " ");
        const bool pointer = type->arguments[i].slot != SLOT_COUNT;
        if (strlen(given->name) != length || memcmp(given->name, name, length) != 0 || given->id != (int64_t)i ||
            given->pointer != pointer || (!pointer && given->size != 4))
            return UNSUPPORTED("argument %zu of kernel %s, %s, is not the %s %.*s of its signature", i, kernel->name,
                               given->name, pointer ? "pointer" : "4-byte scalar", (int)length, name);
        name += length + 1;
    }
    return SNN_OK;
}

/* Any buffer may be any argument, and XRT leaves a buffer in the memory where it first put it. */
static snn_status check_memory(const container_kernel *kernel, const bank_set *common) {
    static const bank_set none;
    for (const container_argument *a = kernel->arguments; a < kernel->arguments + kernel->argument_count; a++)
        if (a->pointer && (memcmp(&a->banks, common, sizeof none) != 0 || memcmp(common, &none, sizeof none) == 0))
            return UNSUPPORTED("%s of kernel %s is not linked to the same memory as the other ports: link them all to "
                               "one bank or range, as SNN_FPGA_MEMORY does",
                               a->name, kernel->name);
    return SNN_OK;
}

snn_status snni_find_kernels(const container *c, kernel_set *set) {
    *set = (kernel_set){0};
    const bank_set *memory = NULL;
    for (size_t i = 0; i < c->kernel_count; i++) {
        const container_kernel *kernel = &c->kernels[i];
        const kernel_identity id = snni_kernel_identity(kernel->name);
        if (id.version == 0)
            continue;
        const kernel_role role = known_role(&id);
        if (role == KERNEL_ROLE_COUNT)
            return UNSUPPORTED("it is from a newer snn: this release does not know version %" PRIu32
                               " of a %s kernel; upgrade snn, or build the xclbin with this release",
                               id.version, id.role);
        if (id.profile.lanes == 0)
            return UNSUPPORTED("the name of kernel %s does not give a valid profile", kernel->name);
        TRY(check_arguments(kernel, &snni_kernel_types[role]));
        memory = memory ? memory : &kernel->arguments[0].banks;
        TRY(check_memory(kernel, memory));
        set->names[role] = kernel->name;
        set->versions[role] = id.version;
        set->profiles[role] = id.profile;
    }
    if (!memory)
        return UNSUPPORTED("it has none of snn's kernels");
    for (size_t bank = 0; bank < MOST_BANKS; bank++)
        set->memory_size += has_bank(memory, bank) ? c->bank_bytes[bank] : 0;
    return SNN_OK;
}
