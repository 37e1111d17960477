/* PGM and PPM, plain (P2, P3) and binary (P5, P6). Of several images in one file, the first is read. */
#include "codecs.h"

#include <inttypes.h>
#include <string.h>

typedef struct netpbm_reader {
    const uint8_t *start, *at, *end;
    const char *format; /* "PGM" or "PPM". */
    size_t channels;
    uint32_t maximum;
    image_error *error;
} netpbm_reader;

static bool is_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static size_t line_number(const netpbm_reader *reader) {
    size_t line = 1;
    for (const uint8_t *at = reader->start; at < reader->at; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == reader->end || at[1] != '\n'));
    return line;
}

static void skip_comment(netpbm_reader *reader) {
    if (reader->at < reader->end && *reader->at == '#')
        while (reader->at < reader->end && *reader->at != '\n' && *reader->at != '\r')
            reader->at++;
}

static void skip_blanks(netpbm_reader *reader) {
    for (skip_comment(reader); reader->at < reader->end && is_space(*reader->at); skip_comment(reader))
        reader->at++;
}

static bool read_number(netpbm_reader *reader, const char *what, uint32_t least, uint32_t most, uint32_t *number) {
    skip_blanks(reader);
    if (reader->at == reader->end)
        return image_fail(reader->error, "truncated %s: the file ends where %s should be", reader->format, what);

    char shown[24] = "";
    uint64_t value = 0;
    bool digits = true;
    for (size_t i = 0; reader->at < reader->end && !is_space(*reader->at) && *reader->at != '#'; i++) {
        const uint8_t byte = *reader->at++;
        if (i < sizeof shown - 1)
            shown[i] = (char)(byte > ' ' && byte <= '~' ? byte : '?');
        digits = digits && byte >= '0' && byte <= '9';
        if (digits && value <= most)
            value = 10 * value + (uint64_t)(byte - '0');
    }
    if (!digits || value < least || value > most)
        return image_fail(reader->error,
                          "bad %s: line %zu has \"%s\" for %s, which must be a whole number from %" PRIu32
                          " to %" PRIu32 " between spaces",
                          reader->format, line_number(reader), shown, what, least, most);
    *number = (uint32_t)value;
    return true;
}

static void store(const netpbm_reader *reader, size_t index, uint32_t sample, const image *picture) {
    const size_t copies = reader->channels == 1 ? 3 : 1;
    memset(picture->pixels + index * copies, (int)((sample * 255 + reader->maximum / 2) / reader->maximum), copies);
    for (size_t i = 0; picture->deep && i < copies; i++)
        picture->deep[index * copies + i] = (uint16_t)((sample * UINT16_MAX + reader->maximum / 2) / reader->maximum);
}

static bool read_plain(netpbm_reader *reader, const image *picture) {
    for (size_t i = 0; i < picture->width * picture->height * reader->channels; i++) {
        uint32_t sample = 0;
        if (!read_number(reader, "a pixel value", 0, reader->maximum, &sample))
            return false;
        store(reader, i, sample, picture);
    }
    skip_blanks(reader);
    /* Values left over mean that the header's sizes are wrong, which would shear the picture. */
    if (reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9')
        return image_fail(reader->error, "bad %s: line %zu has more values than the header's %zux%zu pixels",
                          reader->format, line_number(reader), picture->width, picture->height);
    return true;
}

static bool read_binary(netpbm_reader *reader, const image *picture) {
    const size_t count = picture->width * picture->height * reader->channels;
    const size_t sample_size = reader->maximum > 255 ? 2 : 1, needed = count * sample_size;

    /* One whitespace byte ends the header. CR LF there may mean that every LF among the pixels became CR LF too. */
    skip_comment(reader);
    const bool crlf = reader->end - reader->at >= 2 && memcmp(reader->at, "\r\n", 2) == 0;
    reader->at += reader->at < reader->end;
    const size_t left = (size_t)(reader->end - reader->at);
    if (left < needed)
        return image_fail(reader->error, "truncated %s: the file has %zu of its %zu bytes of pixels", reader->format,
                          left, needed);
    if (crlf && left > needed + 1)
        return image_fail(reader->error, "damaged %s: its line ends were changed to CR LF; write or copy it as binary",
                          reader->format);
    reader->at += crlf && left > needed;

    for (size_t i = 0; i < count; i++, reader->at += sample_size) {
        const uint32_t sample = sample_size == 2 ? (uint32_t)reader->at[0] << 8 | reader->at[1] : reader->at[0];
        if (sample > reader->maximum)
            return image_fail(reader->error, "bad %s: pixel value %" PRIu32 " is over the header's maximum, %" PRIu32,
                              reader->format, sample, reader->maximum);
        store(reader, i, sample, picture);
    }
    return true;
}

bool image_decode_netpbm(const uint8_t *data, size_t size, image *picture, image_error *error) {
    const uint8_t *magic = data[0] == 'P' ? data : data + 3; /* Editors on Windows add a byte-order mark. */
    const bool grey = magic[1] == '2' || magic[1] == '5', plain = magic[1] <= '3';
    netpbm_reader reader = {data, magic + 2, data + size, grey ? "PGM" : "PPM", grey ? 1 : 3, 0, error};
    uint32_t width = 0, height = 0;
    return read_number(&reader, "the width", 1, INT32_MAX, &width) &&
           read_number(&reader, "the height", 1, INT32_MAX, &height) &&
           read_number(&reader, "the maximum value", 1, UINT16_MAX, &reader.maximum) &&
           image_create(width, height, picture, error) && (reader.maximum <= 255 || image_deepen(picture, error)) &&
           (plain ? read_plain(&reader, picture) : read_binary(&reader, picture));
}
