/* Transforms planes of summed points to tiles of output. The walk is over tiles and vectors of output channels. */
#include "common/walk.h"
#include "conv/epilogue.h"
#include "conv/winograd.h"

kernel void winograd_output(const planes_shape s, OFFSETS, BUFFER(points), SINK_BUFFERS) {
    RETURN_IF_TRIAL(points);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const int top = at.y * TILE;
    EACH_COLUMN (x, at) {
        const int left = x * TILE;
        const elements row = shifted(ELEMENTS(points), tile_row(&s, at.n, at.y, x));
        EACH_VECTOR (c, at) {
            vec tile[SPAN * SPAN];
            UNROLLED (int j = 0; j < SPAN; j++) {
                UNROLLED (int i = 0; i < SPAN; i++)
                    tile[i * SPAN + j] = load_channels(shifted(row, (i * SPAN + j) * s.plane_step), 1, c, l->features);
                from_points(tile + j, SPAN);
            }
            const vec bias = bias_of(l, SINK, c, l->features);
            UNROLLED (int i = 0; i < TILE; i++) {
                from_points(tile + i * SPAN, 1);
                UNROLLED (int j = 0; j < TILE; j++)
                    if (top + i < l->rows.output_size && left + j < l->columns.output_size)
                        finish_pixel(l, SINK, at.n, top + i, left + j, c, l->features, tile[i * SPAN + j], bias);
            }
        }
    }
}
