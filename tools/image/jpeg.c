/* JPEG, through libjpeg. */
#include "codecs.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h> /* Needs stdio.h first. */

#include <jerror.h> /* Needs jpeglib.h first. */

/* It lies outside the frame that calls setjmp, so that its fields keep their values after a longjmp. */
typedef struct jpeg_decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    image_error *error;
} jpeg_decoder;

static void on_error(j_common_ptr jpeg) {
    jpeg_decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        image_fail(decoder->error, "truncated JPEG: the file ends before the image does");
    else
        image_fail(decoder->error, "damaged or unsupported JPEG: %s", message);
    longjmp(decoder->escape, 1);
}

/* libjpeg only warns of lost data, and paints grey in its place. So a warning is an error, unless it is about a
 * harmless quirk that some cameras have. */
static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                          code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless)
        on_error(jpeg);
}

static unsigned find_orientation(const struct jpeg_decompress_struct *jpeg) {
    static const char exif[6] = "Exif\0"; /* XMP uses the same marker under another name. */
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length >= sizeof exif && memcmp(marker->data, exif, sizeof exif) == 0)
            return image_exif_orientation(marker->data + sizeof exif, marker->data_length - sizeof exif);
    return 1;
}

/* Files with Adobe's marker store 255 for no ink. */
static void inks_to_rgb(const uint8_t *cmyk, bool adobe, size_t width, uint8_t *rgb) {
    const unsigned flip = adobe ? 0 : 255;
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < 3; c++)
            rgb[3 * x + c] = (uint8_t)(((cmyk[4 * x + c] ^ flip) * (cmyk[4 * x + 3] ^ flip) + 127) / 255);
}

static bool decode(jpeg_decoder *decoder, const uint8_t *data, size_t size, image *picture) {
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, data, size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    const unsigned orientation = find_orientation(jpeg);
    if (!image_create(jpeg->image_width, jpeg->image_height, picture, decoder->error))
        return false;

    const bool inks = jpeg->out_color_space == JCS_CMYK;
    if (!inks)
        jpeg->out_color_space = JCS_RGB;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY cmyk = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    for (size_t y = 0; y < picture->height; y++) {
        JSAMPROW row = image_pixel(picture, 0, y);
        jpeg_read_scanlines(jpeg, inks ? cmyk : &row, 1);
        if (inks)
            inks_to_rgb(cmyk[0], jpeg->saw_Adobe_marker, picture->width, row);
    }
    return image_make_upright(picture, orientation, decoder->error);
}

static bool decode_or_catch(jpeg_decoder *decoder, const uint8_t *data, size_t size, image *picture) {
    if (setjmp(decoder->escape))
        return false;
    return decode(decoder, data, size, picture);
}

bool image_decode_jpeg(const uint8_t *data, size_t size, image *picture, image_error *error) {
    jpeg_decoder decoder = {.error = error};
    decoder.jpeg.err = jpeg_std_error(&decoder.handlers);
    decoder.jpeg.client_data = &decoder;
    decoder.handlers.error_exit = on_error;
    decoder.handlers.emit_message = on_message;
    const bool done = decode_or_catch(&decoder, data, size, picture);
    jpeg_destroy_decompress(&decoder.jpeg);
    return done;
}
