#include "quarantine.h"

#include "backends/cl_runtime/setup/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[TEXT_SIZE];

bool is_deadly(const driver_facts *driver) {
    return driver->state == DRIVER_DIED || driver->state == DRIVER_WOULD_ABORT;
}

static bool write_file(size_t number, const char *library) {
    char path[2 * TEXT_SIZE];
    SET_TEXT(path, "%s%zu.icd", folder, number);
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    const bool written = fprintf(file, "%s\n", library) > 0;
    return fclose(file) == 0 && written;
}

bool quarantine_start(const survey *s) {
    const char *parent = snni_setting("TMPDIR");
    SET_TEXT(folder, "%s/snn-doctor-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder)) {
        *folder = '\0';
        return false;
    }
    /* Older loaders put no slash between the folder and a file's name. */
    APPEND(folder, "/");
    for (size_t i = 0; i < s->driver_count; i++) {
        const driver_facts *driver = &s->drivers[i];
        if (*driver->path && !is_deadly(driver) && !write_file(i, driver->library))
            return false;
    }
    return setenv("OCL_ICD_VENDORS", folder, 1) == 0 && unsetenv("OCL_ICD_FILENAMES") == 0;
}

void quarantine_end(void) {
    if (!*folder)
        return;
    for (size_t i = 0; i < MAX_DRIVERS; i++) {
        char path[2 * TEXT_SIZE];
        SET_TEXT(path, "%s%zu.icd", folder, i);
        unlink(path);
    }
    rmdir(folder);
}
