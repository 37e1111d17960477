#include "picture.h"

#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>

/* ImageNet's models see 224 pixels of an image whose shorter side has been made 256. */
#define CROPPED_SHARE 0.875

static bool is_channels(int64_t size) {
    return size == 1 || size == 3;
}

bool picture_find_axes(const snn_model_port *port, picture_axes *axes) {
    const int rank = port->rank < 0 ? 4 : port->rank, first = rank == 4;
    *axes = (picture_axes){(uint32_t)rank, first, first + 1};
    if (port->rank < 0)
        return true;
    if (rank < 2 || rank > 4)
        return false;
    const int64_t *sizes = port->sizes;
    if (rank == 2) { /* Two axes are usually a batch of vectors, so an image needs both sizes fixed. */
        *axes = (picture_axes){2, -1, 0};
        return sizes[0] > 1 && sizes[1] > 1;
    }
    if (is_channels(sizes[first]))
        return true;
    if (is_channels(sizes[rank - 1]))
        *axes = (picture_axes){(uint32_t)rank, rank - 1, first};
    else if (rank == 3)
        *axes = (picture_axes){3, -1, 1};
    return axes->channels != 1 || sizes[1] < 0;
}

/* Along one axis: the image is resized from `source` pixels to `resized`, and the input's `count` start at `start`. */
typedef struct span {
    int64_t source, resized, start, count;
} span;

static void choose_count(span *axis, const span *other, long asked) {
    if (axis->count < 0 && asked)
        axis->count = asked;
    else if (axis->count < 0 && other->count < 0)
        axis->count = axis->source;
    else if (axis->count < 0)
        axis->count = llround(fmax(1, (double)other->count * (double)axis->source / (double)other->source));
}

/* The crop's sizes and place round as torchvision's do. */
static void place(span *axis, const span *guide, resize_mode mode) {
    const double guide_size = floor((double)guide->count / (mode == RESIZE_CROP ? CROPPED_SHARE : 1));
    const double size = guide_size * (double)axis->source / (double)guide->source;
    axis->resized = mode == RESIZE_STRETCH ? axis->count : (int64_t)fmax(1, mode == RESIZE_CROP ? size : round(size));
    axis->start =
        mode == RESIZE_CROP ? llrint((double)(axis->resized - axis->count) / 2) : (axis->resized - axis->count) / 2;
}

static void lay_out(span *x, span *y, const picture_settings *settings) {
    const bool sized = settings->width || (x->count >= 0 && y->count >= 0);
    choose_count(x, y, settings->width);
    choose_count(y, x, settings->height);
    const bool fits = x->count == x->source && y->count == y->source;
    const resize_mode mode = fits || !sized ? RESIZE_STRETCH : settings->resize;
    const bool wider = (double)x->source * (double)y->count > (double)y->source * (double)x->count;
    const span *guide = wider == (mode == RESIZE_CROP) ? y : x;
    place(x, guide, mode);
    place(y, guide, mode);
}

/* The source pixels that one resized pixel averages. As in Pillow, the triangular filter widens when shrinking. */
typedef struct taps {
    int64_t first, end;
    double centre, radius;
} taps;

/* A pixel outside the resized image has no taps. */
static taps taps_at(const span *axis, int64_t index) {
    const int64_t at = axis->start + index;
    if (at < 0 || at >= axis->resized)
        return (taps){0};
    const double step = (double)axis->source / (double)axis->resized, centre = ((double)at + 0.5) * step;
    const double radius = fmax(step, 1);
    return (taps){(int64_t)fmax(centre - radius + 0.5, 0), (int64_t)fmin(centre + radius + 0.5, (double)axis->source),
                  centre, radius};
}

static double weight(const taps *under, int64_t at) {
    return fmax(0, 1 - fabs((double)at + 0.5 - under->centre) / under->radius);
}

/* From 0 to 1. Padding is mid-grey. */
static void sample(const image *picture, const taps *columns, const taps *rows, double rgb[3]) {
    double sums[3] = {0}, total = 0;
    for (int64_t y = rows->first; y < rows->end; y++) {
        const double row_weight = weight(rows, y);
        for (int64_t x = columns->first; x < columns->end; x++) {
            const double share = row_weight * weight(columns, x);
            const size_t at = 3 * ((size_t)y * picture->width + (size_t)x);
            total += share;
            for (size_t c = 0; c < 3; c++)
                sums[c] += share * (picture->deep ? picture->deep[at + c] : 257 * picture->pixels[at + c]);
        }
    }
    for (size_t c = 0; c < 3; c++)
        rgb[c] = total > 0 ? sums[c] / total / UINT16_MAX : 0.5;
}

static double value_for(const channel_values *given, size_t channel, double usual) {
    return given->count ? given->values[channel % given->count] : usual;
}

/* `colour` is 0 to 2 for red, green and blue, and 3 for grey. */
static double normalise(double value, size_t channel, size_t colour, const picture_settings *settings) {
    static const double means[] = {0.485, 0.456, 0.406, 0.449}, deviations[] = {0.229, 0.224, 0.225, 0.226};
    return (value - value_for(&settings->mean, channel, means[colour])) /
           value_for(&settings->deviation, channel, deviations[colour]);
}

static bool settings_suit(const picture_settings *settings, const snn_model_port *port, int64_t channels) {
    if (!array_is_real(port->type) && (settings->mean.count || settings->deviation.count))
        return !cli_fail("input '%s' is %s, so it takes pixels from 0 to 255, with no --mean or --std", port->name,
                         snn_type_name(port->type));
    if (channels == 1 && (settings->mean.count > 1 || settings->deviation.count > 1))
        return !cli_fail("input '%s' is a grey image, so --mean and --std take one value", port->name);
    return true;
}

bool picture_to_array(const image *picture, const snn_model_port *port, const picture_axes *axes,
                      const picture_settings *settings, array *values) {
    const bool known = port->rank >= 0, real = array_is_real(port->type);
    span x = {(int64_t)picture->width, .count = known ? port->sizes[axes->height + 1] : -1};
    span y = {(int64_t)picture->height, .count = known ? port->sizes[axes->height] : -1};
    lay_out(&x, &y, settings);
    const size_t channels = axes->channels < 0 || (known && port->sizes[axes->channels] == 1) ? 1 : 3;
    int64_t sizes[] = {1, 1, 1, 1};
    sizes[axes->height] = y.count;
    sizes[axes->height + 1] = x.count;
    if (axes->channels >= 0)
        sizes[axes->channels] = (int64_t)channels;
    if (!settings_suit(settings, port, (int64_t)channels) ||
        !array_create(snn_tensor_nd(SNN_F32, axes->rank, sizes, NULL), values))
        return false;

    const size_t pixels = (size_t)(x.count * y.count);
    const bool planes = axes->channels < axes->height;
    for (size_t i = 0; i < pixels; i++) {
        const taps columns = taps_at(&x, (int64_t)i % x.count), rows = taps_at(&y, (int64_t)i / x.count);
        double colours[4];
        sample(picture, &columns, &rows, colours);
        colours[3] = 0.299 * colours[0] + 0.587 * colours[1] + 0.114 * colours[2];
        for (size_t c = 0; c < channels; c++) {
            const size_t colour = channels == 1 ? 3 : settings->bgr ? 2 - c : c;
            ((float *)values->data)[planes ? c * pixels + i : i * channels + c] =
                (float)(real ? normalise(colours[colour], c, colour, settings) : 255 * colours[colour]);
        }
    }
    return array_change_type(values, port->type);
}
