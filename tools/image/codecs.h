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

/* In a JPEG, these six bytes come before an EXIF block. */
#define EXIF_NAME "Exif\0"

/* Turns a picture upright, by the Orientation tag of an EXIF block that starts at its TIFF header. A tag that is
 * absent or unreadable changes nothing. */
bool image_apply_exif(image *picture, const uint8_t *exif, size_t size, image_error *error);

#endif
