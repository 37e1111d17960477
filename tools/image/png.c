/* PNG, through libpng. */
#include "cli/files.h"
#include "codecs.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It lies outside the frame that calls setjmp, so that its fields keep their values after a longjmp. */
typedef struct png_decoder {
    png_structp png;
    png_infop info;
    const uint8_t *next;
    size_t left;
    uint8_t *rgba;
    image_error *error;
} png_decoder;

static void on_error(png_structp png, png_const_charp message) {
    const png_decoder *decoder = png_get_error_ptr(png);
    image_fail(decoder->error, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that do not hold the picture, such as a stale colour profile. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep data, size_t size) {
    png_decoder *decoder = png_get_io_ptr(png);
    if (size > decoder->left) {
        image_fail(decoder->error, "truncated PNG: the file ends before the image does");
        png_longjmp(png, 1);
    }
    memcpy(data, decoder->next, size);
    decoder->next += size;
    decoder->left -= size;
}

/* A deep picture's samples have two bytes, the high one first. */
static uint32_t sample_at(const uint8_t *rgba, size_t index, bool deep) {
    return deep ? (uint32_t)rgba[2 * index] << 8 | rgba[2 * index + 1] : rgba[index];
}

static void lay_over_white(const uint8_t *rgba, const image *picture) {
    const bool deep = picture->deep != NULL;
    const uint32_t full = deep ? UINT16_MAX : UINT8_MAX;
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        const uint32_t alpha = sample_at(rgba, 4 * i + 3, deep);
        for (size_t c = 0; c < 3; c++) {
            const uint32_t mixed = (sample_at(rgba, 4 * i + c, deep) * alpha + full * (full - alpha) + full / 2) / full;
            picture->pixels[3 * i + c] = (uint8_t)(deep ? (mixed + 128) / 257 : mixed);
            if (deep)
                picture->deep[3 * i + c] = (uint16_t)mixed;
        }
    }
}

/* libpng's simplified reader is no use here: it takes untagged 16-bit files for linear light, and hides EXIF. */
static bool decode(png_decoder *decoder, image *picture) {
    png_structp png = decoder->png;
    png_infop info = decoder->info;
    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    if (!image_create(png_get_image_width(png, info), png_get_image_height(png, info), picture, decoder->error))
        return false;
    if (png_get_bit_depth(png, info) == 16 && !image_deepen(picture, decoder->error))
        return false;

    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    const size_t row_size = (picture->deep ? 8 : 4) * picture->width;
    decoder->rgba = calloc(picture->height, row_size);
    if (!decoder->rgba)
        return image_fail(decoder->error, "out of memory for %zux%zu pixels", picture->width, picture->height);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, decoder->rgba + y * row_size, NULL);
    png_read_end(png, info); /* EXIF may follow the pixels. */
    lay_over_white(decoder->rgba, picture);

    png_bytep exif = NULL;
    png_uint_32 exif_size = 0;
    png_get_eXIf_1(png, info, &exif_size, &exif);
    return image_make_upright(picture, image_exif_orientation(exif, exif_size), decoder->error);
}

static bool decode_or_catch(png_decoder *decoder, image *picture) {
    if (setjmp(png_jmpbuf(decoder->png)))
        return false;
    return decode(decoder, picture);
}

bool image_decode_png(const uint8_t *data, size_t size, image *picture, image_error *error) {
    png_decoder decoder = {.next = data, .left = size, .error = error};
    decoder.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    decoder.info = png_create_info_struct(decoder.png);
    const bool done = decoder.info ? decode_or_catch(&decoder, picture) : image_fail(error, "cannot start libpng");
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    free(decoder.rgba);
    return done;
}

static bool encode(FILE *file, const void *subject) {
    const image *picture = subject;
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = (png_uint_32)picture->width,
                        .height = (png_uint_32)picture->height,
                        .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&header, file, 0, picture->pixels, 0, NULL);
}

bool image_write_png(const char *path, const image *picture, image_error *error) {
    return file_replace(path, encode, picture) || image_fail(error, "cannot write: %s", strerror(errno));
}
