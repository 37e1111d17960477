/* Cameras store pixels as the sensor lay, and note in an EXIF tag how to turn them. */
#include "codecs.h"

#include <string.h>

enum { TIFF_HEADER_SIZE = 8, ENTRY_SIZE = 12, ORIENTATION_TAG = 0x0112, TYPE_LONG = 4 };

static uint32_t load(const uint8_t *bytes, size_t count, bool big_endian) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    return value;
}

unsigned image_exif_orientation(const uint8_t *exif, size_t size) {
    if (size < TIFF_HEADER_SIZE)
        return 1;
    const bool big_endian = exif[0] == 'M';
    size_t at = load(exif + 4, 4, big_endian);
    if (at > size - 2)
        return 1;
    uint32_t entries = load(exif + at, 2, big_endian);
    for (at += 2; entries > 0 && size - at >= ENTRY_SIZE; entries--, at += ENTRY_SIZE) {
        if (load(exif + at, 2, big_endian) != ORIENTATION_TAG)
            continue;
        const size_t width = load(exif + at + 2, 2, big_endian) == TYPE_LONG ? 4 : 2;
        const uint32_t value = load(exif + at + 8, width, big_endian);
        return value >= 1 && value <= 8 ? value : 1;
    }
    return 1;
}

bool image_make_upright(image *picture, unsigned orientation, image_error *error) {
    if (orientation == 1)
        return true;
    /* Each orientation is a transposition or none, and then mirrorings of the upright picture's axes. */
    const bool transpose = orientation >= 5;
    const bool mirror_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;

    image upright;
    if (!image_create(transpose ? picture->height : picture->width, transpose ? picture->width : picture->height,
                      &upright, error))
        return false;
    if (picture->deep && !image_deepen(&upright, error)) {
        image_free(&upright);
        return false;
    }
    for (size_t y = 0; y < upright.height; y++)
        for (size_t x = 0; x < upright.width; x++) {
            const size_t u = mirror_x ? upright.width - 1 - x : x, v = mirror_y ? upright.height - 1 - y : y;
            const size_t to = 3 * (y * upright.width + x);
            const size_t from = 3 * (transpose ? u * picture->width + v : v * picture->width + u);
            memcpy(upright.pixels + to, picture->pixels + from, 3);
            if (picture->deep)
                memcpy(upright.deep + to, picture->deep + from, 3 * sizeof *upright.deep);
        }
    image_free(picture);
    *picture = upright;
    return true;
}
