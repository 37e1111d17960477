/* Whole files, read and written. After a failure, errno has the cause. */
#ifndef SNN_TOOLS_FILES_H
#define SNN_TOOLS_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct file_bytes {
    uint8_t *data; /* for the caller to free, after a failure too; a NUL follows the last byte */
    size_t size;
} file_bytes;

/* Adds to `held`, which starts as all zeros, until it has `most` bytes or the file ends. */
bool file_read_up_to(FILE *file, size_t most, file_bytes *held);

/* Reads a file or a pipe. One of more than `most` bytes fails with EFBIG. "-" is standard input. */
bool file_load(const char *path, size_t most, file_bytes *held);

bool file_starts_with(const file_bytes *held, const char *text);

typedef bool file_writer(FILE *file, const void *subject);

/* A file that is already there stays as it was unless the whole new one is written. */
bool file_replace(const char *path, file_writer *writer, const void *subject);

/* Makes a folder and those above it, unless they are there, and checks that it can be written. */
bool file_make_folder(const char *path);

#endif
