#include "backends/opencl/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define INCLUDE "#include \""

/* Our headers include each other in no cycle, so the recursion ends. NOLINTNEXTLINE(misc-no-recursion) */
static snn_status write_file(FILE *out, const char *name, size_t name_length) {
    const embedded_file *file = snni_embedded_files;
    while (file->name && (strlen(file->name) != name_length || memcmp(file->name, name, name_length) != 0))
        file++;
    if (!file->name)
        return FAIL(SNN_ERROR_DRIVER, "the library was built without the kernel file %.*s", (int)name_length, name);

    fprintf(out, "#line 1 \"%s\"\n", file->name);
    int number = 1;
    for (const char *line = file->text; *line; number++) {
        const size_t length = strcspn(line, "\n");
        if (strncmp(line, INCLUDE, strlen(INCLUDE)) == 0) {
            const char *included = line + strlen(INCLUDE);
            TRY(write_file(out, included, strcspn(included, "\"")));
            fprintf(out, "#line %d \"%s\"\n", number + 1, file->name);
        } else {
            fprintf(out, "%.*s\n", (int)length, line);
        }
        line += length + (line[length] == '\n');
    }
    return SNN_OK;
}

snn_status snni_source_expand(const char *name, char **text) {
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (!out)
        return NO_HOST_MEMORY();
    snn_status status = write_file(out, name, strlen(name));
    const int failed = ferror(out);
    if (fclose(out) != 0 || failed)
        status = NO_HOST_MEMORY();
    if (status != SNN_OK)
        free(*text);
    return status;
}
