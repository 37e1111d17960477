/* Which drivers the loader would load.
 *
 *                       ocl-icd                                      Khronos's
 *   OCL_ICD_VENDORS     a folder, an ICD file or a library           a folder, even if the value is empty
 *   OPENCL_VENDOR_PATH  replaces the default folder                  ignored
 *   OCL_ICD_FILENAMES   ignored up to 2.3.4                          more libraries, parted by colons
 *   An ICD file names   its first line                               all of it, less one final newline
 *
 * Neither trims a carriage return, a space or a byte order mark. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backends/cl_runtime/setup/text.h"

static driver_facts *add_driver(survey *s, const char *source) {
    if (s->driver_count == MAX_DRIVERS)
        return NULL;
    driver_facts *driver = &s->drivers[s->driver_count++];
    SET_TEXT(driver->source, "%s", source);
    return driver;
}

static void add_library(survey *s, const char *source, const char *name, size_t length) {
    driver_facts *driver = length ? add_driver(s, source) : NULL;
    if (driver)
        SET_TEXT(driver->library, "%.*s", (int)length, name);
}

/* The first line that is neither blank nor a comment, from UTF-8 or from ASCII in UTF-16. */
static void find_meant_name(const char *bytes, size_t size, char name[TEXT_SIZE]) {
    char text[TEXT_SIZE];
    size_t length = 0;
    for (size_t i = strspn(bytes, "\xef\xbb\xbf\xfe\xff"); i < size; i++)
        if (bytes[i])
            text[length++] = bytes[i];
    text[length] = '\0';
    const char *line = text + strspn(text, " \t\r\n");
    while (*line == '#') {
        line += strcspn(line, "\r\n");
        line += strspn(line, " \t\r\n");
    }
    length = strcspn(line, "\r\n");
    while (length && strchr(" \t", line[length - 1]))
        length--;
    snni_append(name, TEXT_SIZE, "%.*s", (int)length, line);
}

static void add_file(survey *s, const char *path) {
    driver_facts *driver = add_driver(s, path);
    if (!driver)
        return;
    driver->has_file = true;
    char bytes[TEXT_SIZE] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const ssize_t size = file < 0 ? -1 : read(file, bytes, sizeof bytes - 1);
    if (size < 0) {
        driver->state = DRIVER_FILE_UNREADABLE;
        SET_TEXT(driver->detail, "cannot be read (%s)", strerror(errno));
    }
    if (file >= 0)
        close(file);
    if (size < 0)
        return;
    find_meant_name(bytes, (size_t)size, driver->library);
    char *end = s->loader.is_ocl_icd ? strchr(bytes, '\n') : size ? &bytes[size - 1] : NULL;
    if (end && *end == '\n')
        *end = '\0';
    if (!*driver->library) {
        driver->state = DRIVER_FILE_EMPTY;
        SET_TEXT(driver->detail, "names no library");
    } else if (strcmp(bytes, driver->library) != 0) {
        driver->state = DRIVER_FILE_MISWRITTEN;
        SET_TEXT(driver->detail, "has %s, which the loader takes as part of the library's name",
                 (unsigned char)*bytes >= 0xef ? "a byte order mark"
                 : strchr(bytes, '\r')         ? "a carriage return"
                                               : "a space or another line");
    }
}

static bool names_icd_file(const char *name) {
    const size_t length = strlen(name);
    return length > 4 && strcmp(name + length - 4, ".icd") == 0;
}

static int compare_sources(const void *a, const void *b) {
    return strcmp(((const driver_facts *)a)->source, ((const driver_facts *)b)->source);
}

static void add_folder(survey *s, const char *folder) {
    SET_TEXT(s->folder, "%s", folder);
    for (size_t length = strlen(s->folder); length > 1 && s->folder[length - 1] == '/'; length--)
        s->folder[length - 1] = '\0';
    DIR *listing = opendir(folder);
    if (!listing) {
        s->folder_error = errno;
        return;
    }
    const size_t first = s->driver_count;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[TEXT_SIZE];
        SET_TEXT(path, "%s/%s", s->folder, entry->d_name);
        if (names_icd_file(entry->d_name))
            add_file(s, path);
    }
    closedir(listing);
    qsort(&s->drivers[first], s->driver_count - first, sizeof *s->drivers, compare_sources);
}

static void add_as_ocl_icd(survey *s) {
    const char *chosen = snni_setting("OPENCL_VENDOR_PATH"), *vendors = snni_setting("OCL_ICD_VENDORS");
    const char *folder = chosen ? chosen : s->loader.default_folder;
    s->folder_variable = vendors ? "OCL_ICD_VENDORS" : chosen ? "OPENCL_VENDOR_PATH" : NULL;
    struct stat facts;
    if (!vendors) {
        add_folder(s, folder);
    } else if (stat(vendors, &facts) == 0 && S_ISDIR(facts.st_mode)) {
        add_folder(s, vendors);
    } else if (names_icd_file(vendors)) {
        char path[TEXT_SIZE];
        SET_TEXT(path, "%s/%s", folder, vendors);
        add_file(s, !strchr(vendors, '/') && access(path, R_OK) == 0 ? path : vendors);
    } else {
        add_library(s, "OCL_ICD_VENDORS", vendors, strlen(vendors));
    }
}

void snni_survey_registry(survey *s) {
    const loader_facts *loader = &s->loader;
    if (loader->is_driver) {
        add_library(s, loader->is_chosen ? "SNN_OPENCL_LIBRARY" : "snn", loader->name, strlen(loader->name));
        return;
    }
    for (const char *names = loader->reads_filenames ? snni_setting("OCL_ICD_FILENAMES") : NULL; names && *names;) {
        const size_t length = strcspn(names, ":");
        add_library(s, "OCL_ICD_FILENAMES", names, length);
        names += length + (names[length] == ':');
    }
    if (loader->is_ocl_icd) {
        add_as_ocl_icd(s);
        return;
    }
    const char *vendors = loader->reads_vendors ? secure_getenv("OCL_ICD_VENDORS") : NULL;
    s->folder_variable = vendors ? "OCL_ICD_VENDORS" : NULL;
    add_folder(s, vendors ? vendors : loader->default_folder);
}
