/* A transposition in which a work-item moves a tile that fits in the cache, as squares of WIDTH that turn in registers.
 *
 * The last tile of an axis also takes what is left over, if that is less than a square. Its last square then overlaps
 * the one before. */
#include "move/tile.h"

#if WIDTH > 1
/* Each round turns the bits of an element's number in the square by one place. */
INLINE void move_square(const transpose_shape *s, elements input, int from, elements output, int to) {
    pack rows[WIDTH];
    UNROLLED (int i = 0; i < WIDTH; i++)
        rows[i] = load_pack(input, from + i * s->input.x);
    UNROLLED (int round = 1; round < WIDTH; round *= 2) {
        pack mixed[WIDTH];
        UNROLLED (int i = 0; i < WIDTH / 2; i++) {
            mixed[i] = (pack)(rows[2 * i].even, rows[2 * i + 1].even);
            mixed[i + WIDTH / 2] = (pack)(rows[2 * i].odd, rows[2 * i + 1].odd);
        }
        UNROLLED (int i = 0; i < WIDTH; i++)
            rows[i] = mixed[i];
    }
    UNROLLED (int i = 0; i < WIDTH; i++)
        store_pack(output, to + i * s->output.y, rows[i]);
}
#endif

INLINE int side_of(int left, int usual) {
    return left < usual + WIDTH ? left : usual;
}

kernel void transpose_cpu(const transpose_shape s, OFFSETS, BUFFER(input), BUFFER(output)) {
    RETURN_IF_TRIAL(input);
    const tile t = find_tile(&s, get_global_id(0));
    const int width = side_of(s.width - t.x, s.tile_x), height = side_of(s.height - t.y, s.tile_y);
#if WIDTH > 1
    for (int row = 0; row < height; row += WIDTH) {
        for (int column = 0; column < width; column += WIDTH) {
            const int x = min(column, width - WIDTH), y = min(row, height - WIDTH);
            move_square(&s, ELEMENTS(input), t.input + x * s.input.x + y, ELEMENTS(output),
                        t.output + y * s.output.y + x);
        }
    }
#else
    /* The inner loop runs along the longer side. */
    const bool wide = width >= height;
    const widest input_step = wide ? s.input.x : s.input.y, output_step = wide ? s.output.x : s.output.y;
    for (int line = 0; line < min(width, height); line++) {
        const global item *from = MEMORY(item, input) + (t.input + line * (wide ? s.input.y : s.input.x));
        global item *to = MEMORY(item, output) + (t.output + line * (wide ? s.output.y : s.output.x));
#pragma unroll 4
        for (int i = 0; i < max(width, height); i++)
            to[i * output_step] = from[i * input_step];
    }
#endif
}
