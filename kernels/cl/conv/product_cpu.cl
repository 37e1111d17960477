/* Convolution as an implicit matrix product, for processors.
 *
 * A work-item computes a tile of pixels for a few panels of output channels. It takes K a block at a time,
 * so that a block of the panel is fetched once and then found in the cache by all the pixels. Within a block, ROWS
 * pixels by VECTORS vectors of sums stay in registers; each input is broadcast from where it lies, through one
 * pointer for each pixel, which padding aims at the zeros that follow the packed filter.
 *
 * ROWS, VECTORS  See microkernel.h.
 * POINTWISE      1 for a 1x1 window with no padding or stride, over pixels that all lie at even steps.
 * LIGHT          1 if the activation is short enough to repeat for each sum, which then goes out from its register. */
#include "conv/epilogue.h"
#include "conv/microkernel.h"

typedef struct pixel {
    int input;     /* of its window's first tap */
    int top, left; /* where that tap lies */
    int output, residual;
    int clear; /* whether its window has no padding */
} pixel;

/* Neighbouring pixels. Past their end the last one repeats, for a microkernel that hangs over. */
typedef struct span {
    const pixel *list; /* unless POINTWISE */
    int first, count;
} span;

/* Where a panel's sums end up. */
typedef struct panel_epilogue {
    epilogue to;
    int first; /* output channel */
} panel_epilogue;

/* At most CPU_K_BLOCK steps of K. */
typedef struct k_block {
    int k_size;
    int row, column, channel; /* where it starts in the window */
    elements input, zeros;
    global const real *weights;
} k_block;

/* Pixel `i` of a microkernel of `rows`, in `tensor`, whose layout is the layer's `name`. Only a short one can hang
 * over. The others' offsets from their first pixel are all alike, and so cost nothing to find. */
#define PIXEL_OF(tensor, l, name, pixels, rows, i)                                          \
    (POINTWISE ? shifted(shifted(tensor, (pixels).first * (l)->name.x),                     \
                         ((rows) == ROWS ? (i) : min(i, (pixels).count - 1)) * (l)->name.x) \
               : shifted(tensor, (pixels).list[i].name))

INLINE span skip(span pixels, int count) {
    return (span){pixels.list + (POINTWISE ? 0 : count), pixels.first + count, pixels.count - count};
}

/* Memory to fetch meanwhile, a little for each step of K. It need not be valid. */
typedef struct hint {
    size_t at, step;
} hint;

INLINE void multiply_run(const int rows, elements from[ROWS], global const real *weights, int length, hint *ahead,
                         vec sums[ROWS][VECTORS]) {
    int k = 0;
#pragma unroll 1
    do {
        real values[ROWS];
        EACH_ROW (i, rows)
            values[i] = load_real(from[i], k);
        PREFETCH((global const uchar *)ahead->at);
        ahead->at += ahead->step;
        multiply_step(rows, values, weights, sums);
        weights += PANEL_WIDTH;
    } while (++k < length);
}

/* Whether no pixel's window hangs over the left or the right edge. */
INLINE bool columns_are_clear(const int rows, const layer_shape *l, const pixel *pixels) {
    bool clear = true;
    EACH_ROW (i, rows)
        clear &= (pixels[i].left >= 0) & (pixels[i].left + l->columns.taps <= l->columns.input_size);
    return clear;
}

/* A whole window with no padding, each of whose rows is one stretch of memory. With few channels, as in a first layer,
 * finding each run as multiply_window() does would take nearly as long as multiplying it. */
INLINE void multiply_rows(const int rows, const layer_shape *l, k_block b, const pixel *pixels, hint ahead,
                          vec sums[ROWS][VECTORS]) {
    const int length = l->columns.taps * l->channels;
    elements from[ROWS];
    EACH_ROW (i, rows)
        from[i] = shifted(b.input, pixels[i].input);
    int row = 0;
#pragma unroll 1
    do {
        multiply_run(rows, from, b.weights, length, &ahead, sums);
        b.weights += length * PANEL_WIDTH;
        EACH_ROW (i, rows)
            from[i] = shifted(from[i], pixel_at(l->input, 0, l->rows.dilation, 0));
    } while (++row < l->rows.taps);
}

INLINE void multiply_window(const int rows, const layer_shape *l, k_block b, const pixel *pixels, hint ahead,
                            vec sums[ROWS][VECTORS]) {
    int clear = 1;
    EACH_ROW (i, rows)
        clear &= pixels[i].clear;
    /* A row of the window may be one stretch of memory, which makes for longer runs with few channels. */
    const bool dense =
        l->columns.dilation == 1 && l->input.x == l->channels && (clear || columns_are_clear(rows, l, pixels));
    if (clear && dense && b.k_size == l->rows.taps * l->columns.taps * l->channels) {
        multiply_rows(rows, l, b, pixels, ahead, sums);
        return;
    }
    int k = 0;
    do {
        const int down = b.row * l->rows.dilation, across = b.column * l->columns.dilation;
        const uint tap = (uint)pixel_at(l->input, 0, down, across) + b.channel;
        elements from[ROWS];
        EACH_ROW (i, rows)
            from[i] = shifted(b.input, (int)(pixels[i].input + tap));
        if (!clear) {
            EACH_ROW (i, rows) {
                const bool on_image = inside(pixels[i].top + down, l->rows.input_size) &
                                      inside(pixels[i].left + across, l->columns.input_size);
                from[i].at = on_image ? from[i].at : b.zeros.at;
            }
        }
        const int taps = dense ? l->columns.taps - b.column : 1;
        const int length = min(taps * l->channels - b.channel, b.k_size - k);
        multiply_run(rows, from, b.weights + k * PANEL_WIDTH, length, &ahead, sums);
        k += length;
        b.column += taps;
        b.row += b.column == l->columns.taps;
        b.column = b.column == l->columns.taps ? 0 : b.column;
        b.channel = 0;
    } while (k < b.k_size);
}

/* Every residual is read before any store, since it may be the output and a pixel may repeat. */
INLINE void drain_registers(const int rows, const layer_shape *l, panel_epilogue o, span pixels,
                            vec sums[ROWS][VECTORS]) {
    if (l->blend.has_residual) {
        EACH_ROW (i, rows) {
            const elements residual = PIXEL_OF(shifted(o.to.residual, o.first), l, residual, pixels, rows, i);
            UNROLLED (int v = 0; v < VECTORS; v++)
                sums[i][v] += real_of(l->blend.beta) * load_whole(residual, v * WIDTH);
        }
    }
    EACH_ROW (i, rows) {
        const elements output = PIXEL_OF(shifted(o.to.output, o.first), l, output, pixels, rows, i);
        UNROLLED (int v = 0; v < VECTORS; v++)
            store_whole(output, v * WIDTH, activate(sums[i][v], &l->blend));
    }
}

/* Takes the microkernel's sums, scaled, plus `earlier`, to the epilogue if `drains`, and else to `totals`. Both arrays
 * have a row for each pixel. */
INLINE void multiply_block(const int rows, const layer_shape *l, k_block b, span pixels, hint ahead, const vec *earlier,
                           vec *totals, bool drains, panel_epilogue o) {
    vec sums[ROWS][VECTORS];
    elements from[ROWS];
    EACH_ROW (i, rows) {
        from[i] = PIXEL_OF(shifted(b.input, b.channel), l, input, pixels, rows, i);
        UNROLLED (int v = 0; v < VECTORS; v++)
            sums[i][v] = 0;
    }
    if (POINTWISE)
        multiply_run(rows, from, b.weights, b.k_size, &ahead, sums);
    else
        multiply_window(rows, l, b, pixels.list, ahead, sums);
    EACH_ROW (i, rows)
        UNROLLED (int v = 0; v < VECTORS; v++)
            sums[i][v] = add_bias(l, sums[i][v], earlier[i * VECTORS + v]);
    if (LIGHT && drains) {
        drain_registers(rows, l, o, pixels, sums);
        return;
    }
    EACH_ROW (i, rows)
        UNROLLED (int v = 0; v < VECTORS; v++)
            totals[i * VECTORS + v] = sums[i][v];
}

INLINE bool is_clear(window_shape window, int first) {
    return (first >= 0) & (first < window.input_size - (window.taps - 1) * window.dilation);
}

INLINE void list_pixels(const layer_shape *l, int first, int count, pixel *pixels) {
    const int row = first / l->columns.output_size;
    int n = row / l->rows.output_size, y = row % l->rows.output_size, x = first % l->columns.output_size;
    for (int i = 0; i < count; x = 0) {
        const int top = first_tap(l->rows, y);
        const bool clear = is_clear(l->rows, top);
#pragma clang loop vectorize(disable) unroll(disable)
        for (const int end = min(count, i + l->columns.output_size - x); i < end; i++, x++) {
            const int left = first_tap(l->columns, x);
            pixels[i] = (pixel){pixel_at(l->input, n, top, left),
                                top,
                                left,
                                pixel_at(l->output, n, y, x),
                                pixel_at(l->residual, n, y, x),
                                clear & is_clear(l->columns, left)};
        }
        n += ++y == l->rows.output_size;
        y = y == l->rows.output_size ? 0 : y;
    }
    for (int i = count; i < count + ROWS; i++)
        pixels[i] = pixels[count - 1];
}

INLINE void finish_pixels(const layer_shape *l, panel_epilogue o, span pixels, int count, const vec *totals) {
    for (int i = 0; i < count; i++) {
        const epilogue to = {.residual = PIXEL_OF(o.to.residual, l, residual, pixels, ROWS, i),
                             .output = PIXEL_OF(o.to.output, l, output, pixels, ROWS, i)};
        UNROLLED (int v = 0; v < VECTORS; v++) {
            const int c = o.first + v * WIDTH;
            if (c >= l->out_channels)
                break;
            vec sum = totals[i * VECTORS + v];
            if (l->blend.has_residual)
                sum = add_residual(l, to, 0, c, l->out_channels, sum);
            store_activated(l, to, 0, c, l->out_channels, sum);
        }
    }
}

/* The first microkernels each fetch a share of the next block of weights, and the others the pixels to come. */
INLINE hint hint_for(const product_shape *s, k_block b, span pixels, int share) {
    const size_t size = shifted(b.input, 1).at - b.input.at;
    if (POINTWISE && share >= PANEL_WIDTH)
        return (hint){(size_t)b.input.at + ((size_t)pixels.first + 2 * ROWS) * s->layer.input.x * size, ROWS * size};
    return (hint){(size_t)(b.weights + (share < PANEL_WIDTH ? b.k_size * PANEL_WIDTH + share : 0)),
                  PANEL_WIDTH * sizeof(real)};
}

INLINE void multiply_panel(const product_shape *s, k_block b, panel_epilogue o, span pixels) {
    const layer_shape *l = &s->layer;
    vec bias[ROWS * VECTORS], totals[(CPU_TILE_PIXELS + ROWS) * VECTORS];
    for (int v = 0; v < VECTORS; v++) {
        const int c = o.first + v * WIDTH;
        const vec value = c < l->out_channels ? bias_of(l, o.to, c, l->out_channels) : (vec)0;
        EACH_ROW (i, ROWS)
            bias[i * VECTORS + v] = value;
    }

    for (int k = 0; k < s->k_size; k += CPU_K_BLOCK, b.weights += CPU_K_BLOCK * PANEL_WIDTH) {
        const int tap = POINTWISE ? 0 : k / l->channels;
        b.k_size = min(s->k_size - k, CPU_K_BLOCK);
        b.row = tap / l->columns.taps;
        b.column = tap % l->columns.taps;
        b.channel = k - tap * l->channels;
        const bool last = k + b.k_size == s->k_size, drains = LIGHT && last && o.first + PANEL_WIDTH <= l->out_channels;
        for (int done = 0, share = 0; done < pixels.count; share += CACHE_LINE) {
            vec *sums = totals + (s->k_size > CPU_K_BLOCK ? done * VECTORS : 0);
            const span rest = skip(pixels, done);
            const hint ahead = hint_for(s, b, rest, share);
            const bool full = rest.count % ROWS == 0;
            if (full)
                multiply_block(ROWS, l, b, rest, ahead, k ? sums : bias, sums, drains, o);
            else
                multiply_block(ROWS - 1, l, b, rest, ahead, k ? sums : bias, sums, drains, o);
            const int rows = min(ROWS - !full, rest.count);
            if (last && !drains)
                finish_pixels(l, o, rest, rows, sums);
            done += rows;
        }
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void product_cpu(const product_shape s, OFFSETS, BUFFER(input),
                                                                       BUFFER(filter), EPILOGUE_BUFFERS) {
    RETURN_IF_TRIAL(input);
    const layer_shape *l = &s.layer;
    const int id = (int)get_global_id(0) - IDLE_ITEMS;
    if (id < 0)
        return;
    const int parts = s.panel_parts, items = s.pixel_tiles * parts;
    const int group = id / items, item = id % items;
    const int tile = s.panels_first ? item / parts : item % s.pixel_tiles;
    const int part = s.panels_first ? item % parts : item / s.pixel_tiles;
    const int first = part_start(s.pixels, s.pixel_tiles, tile);
    pixel list[POINTWISE ? 1 : CPU_TILE_PIXELS + ROWS];
    const span pixels = {list, first, part_start(s.pixels, s.pixel_tiles, tile + 1) - first};
    if (!POINTWISE)
        list_pixels(l, first, pixels.count, list);

    const epilogue to = epilogue_of_group(l, EPILOGUE, group);
    k_block b = {.input = shifted(ELEMENTS(input), group * l->input.group),
                 .zeros = shifted(ELEMENTS(filter), l->groups * s.panels * s.k_size * PANEL_WIDTH)};
    for (int panel = part_start(s.panels, parts, part); panel < part_start(s.panels, parts, part + 1); panel++) {
        b.weights = MEMORY(real, filter) + (group * s.panels + panel) * s.k_size * PANEL_WIDTH;
        multiply_panel(&s, b, (panel_epilogue){to, panel * PANEL_WIDTH}, pixels);
    }
}
