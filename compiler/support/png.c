/* Writes PNG (W3C, second edition). stb's writer has neither 16 bits nor dynamic Huffman codes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "compiler/support/buffer.h"
#include "compiler/support/color.h"
#include "compiler/support/image.h"
#include "compiler/support/numbers.h"

enum { FILTER_COUNT = 5 };

/* RGBA, with each value in `depth` bytes, the most significant first. */
typedef struct raster {
    const uint8_t *bytes;
    size_t width, height, depth;
    bool colored, translucent;
} raster;

static void find_channels(raster *image) {
    size_t depth = image->depth;
    for (size_t i = 0; i < image->width * image->height * 4 * depth; i += 4 * depth)
        for (const uint8_t *at = image->bytes + i; at < image->bytes + i + depth; at++) {
            image->colored |= at[0] != at[depth] || at[0] != at[2 * depth];
            image->translucent |= at[3 * depth] != UINT8_MAX;
        }
}

static void pack_row(const raster *image, size_t y, uint8_t *row) {
    const uint8_t *from = image->bytes + y * image->width * 4 * image->depth;
    const bool kept[] = {true, image->colored, image->colored, image->translucent};
    for (size_t i = 0; i < image->width * 4; i++)
        for (size_t part = 0; kept[i % 4] && part < image->depth; part++)
            *row++ = from[i * image->depth + part];
}

static int paeth(int left, int above, int corner) {
    int from_left = abs(above - corner);
    int from_above = abs(left - corner);
    int from_corner = abs(left + above - 2 * corner);
    if (from_left <= from_above && from_left <= from_corner)
        return left;
    return from_above <= from_corner ? above : corner;
}

/* A pixel of zeros lies before both rows. Returns the sum of the magnitudes. */
static size_t filter_row(int filter, const uint8_t *row, const uint8_t *above, size_t size,
                         size_t step, uint8_t *out) {
    size_t sum = 0;
    *out++ = (uint8_t)filter;
    for (size_t i = 0; i < size; i++) {
        int left = *(row + i - step);
        const int guesses[] = {0, left, above[i], (left + above[i]) / 2};
        int guess = filter < 4 ? guesses[filter] : paeth(left, above[i], *(above + i - step));
        out[i] = (uint8_t)(row[i] - guess);
        sum += out[i] < 128 ? out[i] : 256U - out[i];
    }
    return sum;
}

/* Each row takes the filter that leaves the smallest numbers. */
static ug_bytes filter_rows(ug_arena *arena, const raster *image) {
    size_t step = ((image->colored ? 3U : 1U) + image->translucent) * image->depth;
    size_t size = image->width * step;
    uint8_t *rows[] = {UG_NEW(arena, uint8_t, step + size) + step,
                       UG_NEW(arena, uint8_t, step + size) + step};
    uint8_t *trial = UG_NEW(arena, uint8_t, size + 1);
    uint8_t *filtered = UG_NEW(arena, uint8_t, (size + 1) * image->height);
    for (size_t y = 0; y < image->height; y++) {
        pack_row(image, y, rows[y % 2]);
        size_t least = SIZE_MAX;
        for (int filter = 0; least && filter < FILTER_COUNT; filter++) {
            size_t sum = filter_row(filter, rows[y % 2], rows[1 - y % 2], size, step, trial);
            if (sum < least) {
                least = sum;
                memcpy(filtered + y * (size + 1), trial, size + 1);
            }
        }
    }
    return (ug_bytes){filtered, (size + 1) * image->height};
}

static void put_word(uint8_t *to, size_t word) {
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(word >> (24 - 8 * i));
}

static void add_chunk(ug_buffer *out, const char *type, const void *data, size_t size) {
    uint8_t *chunk = ug_buffer_extend(out, size + 12);
    put_word(chunk, size);
    memcpy(chunk + 4, type, 4);
    memcpy(chunk + 8, data, size);
    put_word(chunk + 8 + size, crc32(0, chunk + 4, (uInt)size + 4));
}

static ug_bytes encode(ug_arena *arena, raster image) {
    find_channels(&image);
    ug_bytes filtered = filter_rows(arena, &image);
    uLongf size = compressBound((uLong)filtered.size);
    uint8_t *packed = UG_NEW(arena, uint8_t, size);
    if (compress(packed, &size, filtered.data, (uLong)filtered.size) != Z_OK)
        ug_out_of_memory();
    uint8_t header[13] = {[8] = (uint8_t)(8 * image.depth),
                          (uint8_t)(2 * image.colored + 4 * image.translucent)};
    put_word(header, image.width);
    put_word(header + 4, image.height);
    ug_buffer out = {.arena = arena};
    ug_buffer_print(&out, "\x89PNG\r\n\x1a\n");
    add_chunk(&out, "IHDR", header, sizeof header);
    add_chunk(&out, "IDAT", packed, size);
    add_chunk(&out, "IEND", "", 0);
    return (ug_bytes){out.data, out.size};
}

ug_bytes ug_encode_png(ug_arena *arena, const uint8_t *rgba, uint32_t width, uint32_t height) {
    return encode(arena, (raster){rgba, width, height, .depth = 1});
}

ug_bytes ug_encode_bitmap_png(ug_arena *arena, const ug_bitmap *image, ug_image_decoding decoding) {
    size_t depth = image->bits / 8;
    size_t count = (size_t)image->width * image->height * 4;
    uint8_t *bytes = UG_NEW(arena, uint8_t, count * depth);
    for (size_t i = 0; i < count; i++) {
        double value = ug_clampf(image->pixels[i], 0, 1);
        value = decoding == UG_IMAGE_RAW || i % 4 == 3 ? value : ug_srgb_encode(value);
        long whole = lround(value * (depth == 1 ? UINT8_MAX : UINT16_MAX));
        bytes[i * depth] = (uint8_t)(whole >> 8);
        bytes[i * depth + depth - 1] = (uint8_t)whole;
    }
    return encode(arena, (raster){bytes, image->width, image->height, .depth = depth});
}
