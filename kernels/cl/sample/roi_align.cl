/* ROI align. The walk is over the bins of each box, and a work-item takes all samples of its bins.
 *
 * KIND  An snn_roi_kind. */
#include "common/walk.h"
#include "move/indices.h"
#include "sample/shapes.h"

#define AVERAGE 0
#define MAX_TERM 2

/* One side of a box. */
typedef struct side {
    real start, bin;
    int samples; /* in each bin; 0 if the box gives zeros */
} side;

/* `axis` is 0 across the image and 1 down it. */
INLINE side side_of(const roi_shape *s, elements box, int axis, int bins) {
    const real shift = s->half_pixel ? R(0.5) : 0;
    const real start = load_real(box, axis * s->side_step) * real_of(s->box_scale) - shift;
    const real end = load_real(box, (axis + 2) * s->side_step) * real_of(s->box_scale) - shift;
    if (!isfinite(start) || !isfinite(end))
        return (side){0, 0, 0};
    const real length = s->half_pixel ? end - start : fmax(end - start, R(1.0)), bin = length / bins;
    /* A device's division may be a little off, which must not change a whole quotient's ceiling. */
    const real nearest = rint(bin), ceiling = nearest * bins < length ? nearest + 1 : nearest;
    return (side){start, bin, s->samples ? s->samples : (int)clamp(ceiling, R(0.0), (real)s->most_samples)};
}

/* The two pixels around a sample on one axis, as offsets. */
typedef struct tap {
    bool inside;
    int low, high;
    real weight; /* of `high` */
} tap;

INLINE tap tap_of(side along, int bin, int sample, int size, int step) {
    const real position = along.start + bin * along.bin + (sample + R(0.5)) * along.bin / along.samples;
    if (!(position >= -1 && position <= size))
        return (tap){false, 0, 0, 0};
    const real x = position > 0 ? position : 0;
    const int low = min((int)x, size - 1), high = min(low + 1, size - 1);
    return (tap){true, low * step, high * step, low == high ? 0 : x - low};
}

INLINE vec larger(vec a, vec b) {
    return ((b > a) | (b != b)) ? b : a;
}

INLINE vec joined(vec a, vec b) {
    return KIND == AVERAGE ? a + b : larger(a, b);
}

INLINE vec sample_at(const sample_shape *s, elements image, tap y, tap x, int c) {
    if (!y.inside || !x.inside)
        return 0;
    vec result = KIND == MAX_TERM ? -INFINITY : 0;
    UNROLLED (int corner = 0; corner < 4; corner++) {
        const real weight = (corner & 2 ? y.weight : 1 - y.weight) * (corner & 1 ? x.weight : 1 - x.weight);
        const elements pixel = shifted(image, (corner & 2 ? y.high : y.low) + (corner & 1 ? x.high : x.low));
        const vec term = weight * load_channels(pixel, s->input.c, c, s->channels);
        result = KIND == MAX_TERM ? larger(result, term) : result + term;
    }
    return result;
}

INLINE vec pool_bin(const roi_shape *s, elements image, side down, side across, int y, int x, int c) {
    const vec nothing = KIND == AVERAGE ? 0 : -INFINITY;
    vec result = nothing;
    for (int i = 0; i < down.samples; i++) {
        const tap row = tap_of(down, y, i, s->height, s->sample.input.y);
        vec of_row = nothing;
        for (int j = 0; j < across.samples; j++)
            of_row =
                joined(of_row, sample_at(&s->sample, image, row, tap_of(across, x, j, s->width, s->sample.input.x), c));
        result = joined(result, of_row);
    }
    return KIND == AVERAGE ? result / (real)(down.samples * across.samples) : result;
}

kernel void roi_align(const roi_shape s, OFFSETS, BUFFER(input), BUFFER(output), BUFFER(boxes), BUFFER(indices)) {
    RETURN_IF_TRIAL(input);
    const sample_shape *sample = &s.sample;
    walk at;
    if (!find_walk(sample->walk, get_global_id(0), &at))
        return;
    const int n = at.n / sample->planes, plane = at.n % sample->planes;
    const elements box = shifted(ELEMENTS(boxes), n * s.box_step);
    const side across = side_of(&s, box, 0, sample->walk.columns), down = side_of(&s, box, 1, sample->walk.rows);
    const widest index = load_index(MEMORY(uchar, indices), s.long_indices, n * s.index_step);
    const bool valid = index >= 0 && index < s.batch && across.samples && down.samples;
    const elements image = shifted(ELEMENTS(input), valid ? (int)index * sample->input.n + plane * sample->input.c : 0);
    EACH_COLUMN (x, at) {
        const elements pixel =
            shifted(ELEMENTS(output), pixel_at(sample->output, n, at.y, x) + plane * sample->output.c);
        EACH_VECTOR (c, at) {
            const vec value = valid ? pool_bin(&s, image, down, across, at.y, x, c) : (vec)0;
            store_channels(pixel, sample->output.c, c, sample->channels, value);
        }
    }
}
