/* A camera stores the pixels as its sensor saw them, and an EXIF tag says how to turn them upright. */
#include "codecs.h"

#include <string.h>

#ifdef IMAGE_HAS_EXIF
#include <libexif/exif-data.h>

static bool make_upright(image *picture, unsigned orientation, image_error *error) {
    if (orientation < 2 || orientation > 8)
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

bool image_apply_exif(image *picture, const uint8_t *exif, size_t size, image_error *error) {
    /* libexif takes the block as a JPEG holds it: after its name, and within 64 KiB. */
    uint8_t named[UINT16_MAX] = EXIF_NAME;
    const size_t room = sizeof named - sizeof EXIF_NAME, taken = size < room ? size : room;
    memcpy(named + sizeof EXIF_NAME, exif, taken);
    ExifData *tags = exif_data_new_from_data(named, (unsigned)(sizeof EXIF_NAME + taken));
    if (!tags)
        return image_fail(error, "out of memory");
    const ExifEntry *tag = exif_content_get_entry(tags->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const unsigned orientation = tag && tag->size >= 2 ? exif_get_short(tag->data, exif_data_get_byte_order(tags)) : 1;
    exif_data_unref(tags);
    return make_upright(picture, orientation, error);
}
#else
bool image_apply_exif(image *picture, const uint8_t *exif, size_t size, image_error *error) {
    (void)picture, (void)exif, (void)size;
    return image_fail(error, "its EXIF data may say to turn it, and this program was built without libexif");
}
#endif
