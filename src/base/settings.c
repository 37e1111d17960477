#include "base/settings.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/error.h"

snn_status snni_number_setting(const char *variable, uint64_t most, const char *meaning, uint64_t *number) {
    const char *text = secure_getenv(variable);
    if (!text || !*text)
        return SNN_OK;
    char *end;
    errno = 0;
    const unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value > most)
        return INVALID("%s is \"%.100s\"; it takes a number from 1 to %" PRIu64 ", %s", variable, text, most, meaning);
    *number = value;
    return SNN_OK;
}
