/* Reading, shrinking and writing pictures, for the programs. libsnn does not use this. */
#ifndef SNN_TOOLS_IMAGE_H
#define SNN_TOOLS_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Above any camera's output, and small enough that the bytes fit a 32-bit size_t. */
#define IMAGE_MAX_PIXELS (UINT64_C(1) << 28)

/* Rows from the top, with no gaps; a pixel is three bytes: red, green, blue. A call that fails leaves it empty. */
typedef struct image {
    size_t width, height;
    uint8_t *pixels;
    uint16_t *deep; /* The same samples, out of 65535, if the file had more than 8 bits; else NULL. */
} image;

/* Why a call returned false. The caller adds the file's name. */
typedef struct image_error {
    char message[256];
} image_error;

/* Makes a black picture. */
bool image_create(uint64_t width, uint64_t height, image *picture, image_error *error);

void image_free(image *picture);

static inline uint8_t *image_pixel(const image *picture, size_t x, size_t y) {
    return picture->pixels + (y * picture->width + x) * 3;
}

/* Reads a PNG, JPEG, PGM or PPM file or pipe, known by its content, as a viewer shows it: upright, and over white
 * where it is transparent. Colour profiles are ignored. */
bool image_read(const char *path, image *picture, image_error *error);

/* Likewise, from a file's bytes. */
bool image_decode(const uint8_t *data, size_t size, image *picture, image_error *error);

/* Whether image_decode() knows the file's format, either to decode it or to name it in an error. */
bool image_recognise(const uint8_t *data, size_t size);

/* Needs libpng. A file that is already there stays as it was unless the whole picture is written. */
bool image_write_png(const char *path, const image *picture, image_error *error);

/* Makes a copy in which each pixel is the mean of the area that it covers. Neither side may grow. */
bool image_shrink(const image *source, size_t width, size_t height, image *small, image_error *error);

#endif
