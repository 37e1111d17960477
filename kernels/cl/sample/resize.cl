/* Resizing. The table has a pair for each output row, and then for each column, so positions are exact on any device.
 */
#include "common/walk.h"
#include "sample/shapes.h"

INLINE vec mixed(pixel_pair pair, vec low, vec high) {
    return real_of(pair.low_weight) * low + real_of(pair.high_weight) * high;
}

INLINE vec along_row(const sample_shape *s, elements row, pixel_pair columns, int c) {
    const vec low = load_channels(shifted(row, columns.low), s->input.c, c, s->channels);
    if (columns.high == columns.low)
        return low;
    return mixed(columns, low, load_channels(shifted(row, columns.high), s->input.c, c, s->channels));
}

kernel void resize(const sample_shape s, OFFSETS, BUFFER(input), BUFFER(output), const global pixel_pair *table) {
    RETURN_IF_TRIAL(input);
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const int n = at.n / s.planes, plane = at.n % s.planes;
    const elements image = shifted(ELEMENTS(input), n * s.input.n + plane * s.input.c);
    const pixel_pair rows = table[at.y];
    EACH_COLUMN (x, at) {
        const pixel_pair columns = table[(size_t)s.walk.rows + x];
        const elements pixel = shifted(ELEMENTS(output), pixel_at(s.output, n, at.y, x) + plane * s.output.c);
        EACH_VECTOR (c, at) {
            vec value = along_row(&s, shifted(image, rows.low), columns, c);
            if (rows.high != rows.low)
                value = mixed(rows, value, along_row(&s, shifted(image, rows.high), columns, c));
            store_channels(pixel, s.output.c, c, s.channels, value);
        }
    }
}
