/* What the files of the image library share. */
#ifndef SNN_TOOLS_IMAGE_CODECS_H
#define SNN_TOOLS_IMAGE_CODECS_H

#include "image.h"

/* Formats the error's message, and returns false. */
__attribute__((format(printf, 2, 3))) bool image_fail(image_error *error, const char *format, ...);

/* Decodes a whole file into an empty picture, which the caller frees even after a failure. */
typedef bool image_decoder(const uint8_t *data, size_t size, image *picture, image_error *error);

image_decoder image_decode_png, image_decode_jpeg, image_decode_netpbm;

/* Allocates the picture's 16-bit samples, all black. */
bool image_deepen(image *picture, image_error *error);

/* The Orientation tag of an EXIF block that starts at its TIFF header: 1 to 8, and 1 if it is absent or unreadable. */
unsigned image_exif_orientation(const uint8_t *exif, size_t size);

/* Turns a picture that was stored with that orientation upright. */
bool image_make_upright(image *picture, unsigned orientation, image_error *error);

#endif
