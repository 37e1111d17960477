/* Pictures in memory. */
#include "codecs.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool image_fail(image_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool image_create(uint64_t width, uint64_t height, image *picture, image_error *error) {
    *picture = (image){0};
    if (width == 0 || height == 0)
        return image_fail(error, "the image is empty: %" PRIu64 "x%" PRIu64 " pixels", width, height);
    if (width > IMAGE_MAX_PIXELS / height)
        return image_fail(error, "the image is too large: %" PRIu64 "x%" PRIu64 " is over %" PRIu64 " pixels", width,
                          height, IMAGE_MAX_PIXELS);
    uint8_t *pixels = calloc((size_t)(width * height), 3);
    if (!pixels)
        return image_fail(error, "out of memory for %" PRIu64 "x%" PRIu64 " pixels", width, height);
    *picture = (image){(size_t)width, (size_t)height, pixels, NULL};
    return true;
}

bool image_deepen(image *picture, image_error *error) {
    picture->deep = calloc(picture->width * picture->height, 3 * sizeof *picture->deep);
    return picture->deep || image_fail(error, "out of memory for %zux%zu pixels", picture->width, picture->height);
}

void image_free(image *picture) {
    free(picture->deep);
    free(picture->pixels);
    *picture = (image){0};
}

/* How far a source pixel and a shrunk pixel overlap along one axis. In these units a source pixel is `to` long, and a
 * shrunk one `from`. */
static uint64_t overlap(uint64_t source, uint64_t shrunk, uint64_t from, uint64_t to) {
    const uint64_t begin = source * to > shrunk * from ? source * to : shrunk * from;
    const uint64_t end = (source + 1) * to < (shrunk + 1) * from ? (source + 1) * to : (shrunk + 1) * from;
    return end - begin;
}

static void average_area(const image *source, const image *small, uint64_t x, uint64_t y) {
    const uint64_t width = source->width, height = source->height;
    uint64_t sum[3] = {0};
    for (uint64_t row = y * height / small->height; row * small->height < (y + 1) * height; row++) {
        const uint64_t tall = overlap(row, y, height, small->height);
        for (uint64_t column = x * width / small->width; column * small->width < (x + 1) * width; column++) {
            const uint64_t weight = tall * overlap(column, x, width, small->width);
            for (size_t c = 0; c < 3; c++)
                sum[c] += weight * image_pixel(source, (size_t)column, (size_t)row)[c];
        }
    }
    for (size_t c = 0; c < 3; c++)
        image_pixel(small, (size_t)x, (size_t)y)[c] = (uint8_t)((sum[c] + width * height / 2) / (width * height));
}

bool image_shrink(const image *source, size_t width, size_t height, image *small, image_error *error) {
    *small = (image){0};
    if (width > source->width || height > source->height)
        return image_fail(error, "cannot shrink %zux%zu pixels to %zux%zu", source->width, source->height, width,
                          height);
    if (!image_create(width, height, small, error))
        return false;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            average_area(source, small, x, y);
    return true;
}
