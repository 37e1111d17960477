/* What the image tests share. Their files are made in the working directory, and ctest gives each test its own. */
#ifndef SNN_TOOLS_TESTS_FIXTURES_H
#define SNN_TOOLS_TESTS_FIXTURES_H

#include "image/image.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h> /* Needs the headers above first. */

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A string literal that may hold NULs, as two arguments. */
#define BYTES(literal) literal, sizeof(literal) - 1

/* It has no extension, since the reader must not need one. */
#define FIXTURE "fixture"

FILE *open_fixture(void);
void write_fixture(const void *data, size_t size);
size_t file_size(const char *path);

/* Reads the fixture, and checks its size. */
image read_fixture(size_t width, size_t height);

void expect_pixel(const image *picture, size_t x, size_t y, const uint8_t rgb[3], int tolerance);

/* Reading must fail, with a message that holds `cause`. */
void expect_refusal(const char *path, const char *cause);

/* Cuts the fixture to every shorter length down to `shortest`. */
void expect_every_cut_refused(size_t shortest);

enum { EXIF_SIZE = 38 };

/* From the TIFF header on, with another tag before the orientation. */
void make_exif(unsigned orientation, bool big_endian, uint8_t exif[EXIF_SIZE]);

#endif
