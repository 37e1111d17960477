/* Winograd's convolution in one launch, for processors.
 *
 * A work-item takes a block of tiles through all three steps, for a band of panels. The points stay in its local
 * memory, which is the core's own cache: first the input's as [point][tile][channel], then the sums of one panel as
 * [point][tile][output channel]. After its points the packed filter has a pixel of zeros, which stands for padding.
 *
 * ROWS, VECTORS  The microkernel, as in product_cpu.cl.
 * ROOM           Reals of local memory. */
#include "conv/microkernel.h"
#include "conv/winograd_tile.h"

#define POINTS (SPAN * SPAN)

INLINE corner corner_of(const fused_shape *s, int tile) {
    const int row = tile / s->across;
    return (corner){row / s->down, row % s->down * TILE, tile % s->across * TILE};
}

/* Steps in local memory count vectors. */
INLINE void transform_input(const fused_shape *s, elements input, elements zeros, corner at, local vec *points) {
    const layer_shape *l = &s->layer;
    elements pixels[POINTS];
    for (int i = 0; i < SPAN; i++) {
        UNROLLED (int j = 0; j < SPAN; j++) {
            const int y = first_tap(l->rows, at.y) + i, x = first_tap(l->columns, at.x) + j;
            pixels[i * SPAN + j] = shifted(input, pixel_at(l->input, at.n, y, x));
            if (!inside(y, l->rows.input_size) | !inside(x, l->columns.input_size))
                pixels[i * SPAN + j].at = zeros.at;
        }
    }
    for (int c = 0; c < l->channels; c += WIDTH, points++) {
        vec patch[POINTS];
        UNROLLED (int i = 0; i < SPAN; i++) {
            UNROLLED (int j = 0; j < SPAN; j++)
                patch[i * SPAN + j] = load_channels((elements){pixels[i * SPAN + j].at, input.type}, 1, c, l->channels);
            to_points(patch + i * SPAN, 1);
        }
        UNROLLED (int j = 0; j < SPAN; j++) {
            to_points(patch + j, SPAN);
            UNROLLED (int i = 0; i < SPAN; i++)
                points[(i * SPAN + j) * s->input_step] = patch[i * SPAN + j];
        }
    }
}

/* Sets or adds to the sums of `count` tiles. A microkernel that hangs over their end repeats the last one. */
INLINE void multiply_tiles(const int rows, int count, local const real *points, int tile_step,
                           global const real *weights, int k_size, size_t ahead, bool add, local vec *totals) {
    vec sums[ROWS][VECTORS];
    local const real *from[ROWS];
    EACH_ROW (i, rows) {
        from[i] = points + min(i, count - 1) * tile_step;
        UNROLLED (int v = 0; v < VECTORS; v++)
            sums[i][v] = 0;
    }
    int k = 0;
#pragma unroll 1
    do {
        real values[ROWS];
        EACH_ROW (i, rows)
            values[i] = from[i][k];
        PREFETCH(weights + ahead);
        multiply_step(rows, values, weights, sums);
        weights += PANEL_WIDTH;
    } while (++k < k_size);
    if (add) {
        EACH_ROW (i, rows)
            UNROLLED (int v = 0; v < VECTORS; v++)
                sums[i][v] += totals[min(i, count - 1) * VECTORS + v];
    }
    EACH_ROW (i, rows)
        UNROLLED (int v = 0; v < VECTORS; v++)
            totals[min(i, count - 1) * VECTORS + v] = sums[i][v];
}

/* `next` is the distance to the weights that come after this point's. */
INLINE void multiply_point(const fused_shape *s, local const real *points, int count, global const real *weights,
                           int next, local vec *totals) {
    const int channels = s->layer.channels, tile_step = s->tile_step * WIDTH;
    for (int k = 0; k < channels; k += CPU_K_BLOCK, weights += CPU_K_BLOCK * PANEL_WIDTH) {
        const int k_size = min(channels - k, CPU_K_BLOCK);
        const int distance = k + k_size < channels ? k_size * PANEL_WIDTH : next - k * PANEL_WIDTH;
        for (int done = 0, share = 0; done < count; share += CACHE_LINE) {
            const size_t ahead = share < PANEL_WIDTH ? distance + share : 0;
            local const real *from = points + done * tile_step + k;
            const bool full = (count - done) % ROWS == 0;
            if (full)
                multiply_tiles(ROWS, ROWS, from, tile_step, weights, k_size, ahead, k, totals + done * VECTORS);
            else
                multiply_tiles(ROWS - 1, count - done, from, tile_step, weights, k_size, ahead, k,
                               totals + done * VECTORS);
            done += ROWS - !full;
        }
    }
}

INLINE void transform_output(const fused_shape *s, local const vec *sums, elements input, elements taps, epilogue to,
                             corner at, int first) {
    const layer_shape *l = &s->layer;
#pragma unroll 1
    for (int c = first; c < min(first + PANEL_WIDTH, l->out_channels); c += WIDTH, sums++) {
        vec tile[POINTS];
        UNROLLED (int j = 0; j < SPAN; j++) {
            UNROLLED (int i = 0; i < SPAN; i++)
                tile[i * SPAN + j] = sums[(i * SPAN + j) * s->sum_step];
            from_points(tile + j, SPAN);
        }
        finish_tile(l, tile, input, taps, to, at, c);
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void winograd_cpu(const fused_shape s, OFFSETS, BUFFER(input),
                                                                        BUFFER(filter), EPILOGUE_BUFFERS) {
    RETURN_IF_TRIAL(input);
    local vec room[ROOM / WIDTH];
    const int item = (int)get_global_id(0) - IDLE_ITEMS;
    if (item < 0)
        return;
    const int block = item % s.blocks, band = item / s.blocks;
    const int first = part_start(s.tiles, s.blocks, block), count = part_start(s.tiles, s.blocks, block + 1) - first;
    const int panel_size = s.layer.channels * PANEL_WIDTH, point_size = s.panels * panel_size;
    local vec *sums = room + POINTS * s.input_step;
    const elements zeros = shifted(ELEMENTS(filter), POINTS * point_size), taps = shifted(zeros, s.layer.channels);

    for (int i = 0; i < count; i++)
        transform_input(&s, ELEMENTS(input), zeros, corner_of(&s, first + i), room + i * s.tile_step);
    for (int panel = part_start(s.panels, s.bands, band); panel < part_start(s.panels, s.bands, band + 1); panel++) {
#pragma unroll 1
        for (int point = 0; point < POINTS; point++)
            multiply_point(&s, (local const real *)(room + point * s.input_step), count,
                           MEMORY(real, filter) + point * point_size + panel * panel_size,
                           point + 1 < POINTS ? point_size : panel_size - point * point_size,
                           sums + point * s.sum_step);
        for (int i = 0; i < count; i++)
            transform_output(&s, sums + i * VECTORS, ELEMENTS(input), taps, EPILOGUE, corner_of(&s, first + i),
                             panel * PANEL_WIDTH);
    }
}
