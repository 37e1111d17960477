/* Transforms patches of input to planes of points. The walk is over tiles and vectors of input channels.
 *
 * GRADIENT  1 if the input is the gradient of a convolution's output, whose patches are its tiles. */
#include "common/walk.h"
#include "conv/winograd.h"

#if GRADIENT
#define PATCH TILE
#define transform gradient_to_points
#else
#define PATCH SPAN
#define transform to_points
#endif

kernel void winograd_input(const planes_shape s, OFFSETS, BUFFER(input), BUFFER(points)) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    walk at;
    if (!find_walk(s.walk, get_global_id(0), &at))
        return;
    const int top = first_tap(l->rows, at.y * TILE);
    EACH_COLUMN (x, at) {
        const int left = first_tap(l->columns, x * TILE);
        const elements row = shifted(ELEMENTS(points), tile_row(&s, at.n, at.y, x));
        EACH_VECTOR (c, at) {
            vec patch[SPAN * SPAN];
            UNROLLED (int i = 0; i < PATCH; i++) {
                UNROLLED (int j = 0; j < PATCH; j++) {
                    patch[i * SPAN + j] = 0;
                    if (inside(top + i, l->rows.input_size) && inside(left + j, l->columns.input_size))
                        patch[i * SPAN + j] = load_channels(
                            shifted(ELEMENTS(input), pixel_at(l->input, at.n, top + i, left + j)), 1, c, l->channels);
                }
                transform(patch + i * SPAN, 1);
            }
            UNROLLED (int j = 0; j < SPAN; j++) {
                transform(patch + j, SPAN);
                UNROLLED (int i = 0; i < SPAN; i++)
                    store_whole(row, (i * SPAN + j) * s.plane_step + c, patch[i * SPAN + j]);
            }
        }
    }
}
