#include "base/structs.h"

#include <stdbool.h>
#include <string.h>

#include "base/error.h"

static bool all_zero(const unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

static snn_status stated_size(const void *theirs, size_t least, const char *name, size_t *size) {
    if (!theirs)
        return INVALID("%s is NULL", name);
    uint64_t stated;
    memcpy(&stated, theirs, sizeof stated);
    if (stated < least || stated > LARGEST_STRUCT)
        return INVALID("%s.struct_size is %" PRIu64 ", which no release has: start the struct from its _INIT macro",
                       name, stated);
    *size = (size_t)stated;
    return SNN_OK;
}

IN_BOTH_LIBRARIES snn_status snni_struct_read(void *ours, size_t least, size_t size, const void *theirs,
                                              const char *name) {
    size_t stated;
    TRY(stated_size(theirs, least, name, &stated));
    if (stated > size && !all_zero((const unsigned char *)theirs + size, stated - size))
        return UNSUPPORTED("%s.struct_size is %zu, and it sets fields that snn %s does not have", name, stated,
                           snn_version());
    memset(ours, 0, size);
    memcpy(ours, theirs, stated < size ? stated : size);
    return SNN_OK;
}

IN_BOTH_LIBRARIES snn_status snni_struct_write(void *theirs, const void *ours, size_t least, size_t size,
                                               const char *name) {
    size_t stated;
    TRY(stated_size(theirs, least, name, &stated));
    const size_t head = sizeof(uint64_t);
    memcpy((char *)theirs + head, (const char *)ours + head, (stated < size ? stated : size) - head);
    return SNN_OK;
}

IN_BOTH_LIBRARIES snn_status snni_check_zero(const void *bytes, size_t size, const char *owner, const char *field) {
    return all_zero(bytes, size) ? SNN_OK : INVALID("%s.%s must be zero", owner, field);
}
