/* Transforms planes of summed points to tiles of output. The walk is over tiles and vectors of output channels. */
#include "common/walk.h"
#include "conv/winograd_tile.h"

kernel void winograd_output(const planes_shape s, OFFSETS, BUFFER(points), BUFFER(input), BUFFER(taps),
                            EPILOGUE_BUFFERS) {
    RETURN_IF_TRIAL(points);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    EACH_COLUMN (x, at) {
        const elements row = shifted(ELEMENTS(points), tile_row(&s, at.n, at.y, x));
        EACH_VECTOR (c, at) {
            vec tile[SPAN * SPAN];
            UNROLLED (int j = 0; j < SPAN; j++) {
                UNROLLED (int i = 0; i < SPAN; i++)
                    tile[i * SPAN + j] =
                        load_channels(shifted(row, (i * SPAN + j) * s.plane_step), 1, c, l->out_channels);
                from_points(tile + j, SPAN);
            }
            finish_tile(l, tile, ELEMENTS(input), ELEMENTS(taps), EPILOGUE, (corner){at.n, at.y * TILE, x * TILE}, c);
        }
    }
}
