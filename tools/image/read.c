/* Recognises a file's format by its first bytes, and hands it to that format's decoder. */
#include "cli/files.h"
#include "codecs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(IMAGE_HAS_PNG) && defined(IMAGE_HAS_JPEG)
#define ADVICE "save it as PNG, JPEG or PGM"
#else
#define ADVICE "save it as PGM or PPM"
#endif

typedef struct signature {
    size_t offset;
    const char *bytes;
    image_decoder *decode;
    const char *foreign; /* What the file is, where there is no decoder. */
} signature;

static const signature signatures[] = {
#ifdef IMAGE_HAS_PNG
    {0, "\x89PNG", image_decode_png, NULL},
#else
    {0, "\x89PNG", NULL, "a PNG image, and this program was built without libpng"},
#endif
#ifdef IMAGE_HAS_JPEG
    {0, "\xff\xd8", image_decode_jpeg, NULL},
#else
    {0, "\xff\xd8", NULL, "a JPEG image, and this program was built without libjpeg"},
#endif
    {0, "P2", image_decode_netpbm, NULL},
    {0, "P3", image_decode_netpbm, NULL},
    {0, "P5", image_decode_netpbm, NULL},
    {0, "P6", image_decode_netpbm, NULL},
    {0, "\xef\xbb\xbfP2", image_decode_netpbm, NULL},
    {0, "\xef\xbb\xbfP3", image_decode_netpbm, NULL},
    {0, "P1", NULL, "a PBM bitmap"},
    {0, "P4", NULL, "a PBM bitmap"},
    {0, "P7", NULL, "a PAM image"},
    {0, "GIF8", NULL, "a GIF image"},
    {0, "BM", NULL, "a BMP image"},
    {0, "II*", NULL, "a TIFF image or a camera's raw file"},
    {0, "MM", NULL, "a TIFF image or a camera's raw file"},
    {8, "WEBP", NULL, "a WebP image"},
    {4, "ftypavi", NULL, "an AVIF image"},
    {4, "ftyphei", NULL, "a HEIC image"},
    {4, "ftypmif", NULL, "a HEIF image"},
    {4, "jP  ", NULL, "a JPEG 2000 image"},
    {4, "JXL ", NULL, "a JPEG XL image"},
    {0, "\xff\x0a", NULL, "a JPEG XL image"},
    {0, "%PDF", NULL, "a PDF document"},
    {0, "<", NULL, "a web page, SVG or other markup"},
    {0, "\x1f\x8b", NULL, "compressed with gzip"},
    {0, "PK\x03\x04", NULL, "a ZIP archive"},
    {0, "\xff\xfe", NULL, "UTF-16 text (a plain PGM must be ASCII)"},
    {0, "\xfe\xff", NULL, "UTF-16 text (a plain PGM must be ASCII)"},
};

static const signature *find_signature(const uint8_t *head, size_t size) {
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        const signature *known = &signatures[i];
        const size_t length = strlen(known->bytes);
        if (known->offset + length <= size && memcmp(head + known->offset, known->bytes, length) == 0)
            return known;
    }
    return NULL;
}

bool image_recognise(const uint8_t *data, size_t size) {
    return find_signature(data, size) != NULL;
}

bool image_decode(const uint8_t *data, size_t size, image *picture, image_error *error) {
    *picture = (image){0};
    const signature *known = find_signature(data, size);
    if (!size)
        return image_fail(error, "the file is empty");
    if (!known)
        return image_fail(
            error, "not a PNG, JPEG or PGM image: it starts with none of their signatures (a PGM's is P2 or P5)");
    if (!known->decode)
        return image_fail(error, "this is %s; " ADVICE, known->foreign);
    const bool done = known->decode(data, size, picture, error);
    if (!done)
        image_free(picture);
    return done;
}

/* Checks the signature before it reads the rest, so that a video given by mistake is not loaded. */
static bool load(FILE *file, file_bytes *held) {
    if (!file_read_up_to(file, 4096, held))
        return false;
    const signature *known = find_signature(held->data, held->size);
    return !known || !known->decode || file_read_up_to(file, SIZE_MAX / 2, held);
}

bool image_read(const char *path, image *picture, image_error *error) {
    *picture = (image){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return image_fail(error, "cannot open: %s", strerror(errno));
    file_bytes held = {0};
    const bool done = load(file, &held) ? image_decode(held.data, held.size, picture, error)
                                        : image_fail(error, "cannot read: %s", strerror(errno));
    free(held.data);
    fclose(file);
    return done;
}
