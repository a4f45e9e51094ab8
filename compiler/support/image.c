#include "compiler/support/image.h"

#include <math.h>
#include <spng.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

#include "compiler/support/buffer.h"
#include "compiler/support/color.h"
#include "compiler/support/files.h"
#include "compiler/support/numbers.h"
#include "compiler/support/text.h"

/* From memory, stb reads zeros past the end: it accepts a truncated TGA, and never returns from a
 * truncated HDR. Reading through callbacks shows when it wants a byte that is not there. */
typedef struct reader {
    ug_bytes file;
    size_t at;
    const char *lookahead; /* stb's own buffer, which it asks to fill whatever it needs. */
    bool overran;
} reader;

/* Every decoder gets to an end on this byte, which is not so for 0 (HDR) or 255 (JPEG). */
enum { FILLER = 2 };

static int read_bytes(void *context, char *data, int size) {
    reader *in = context;
    in->lookahead = in->lookahead ? in->lookahead : data;
    size_t left = in->file.size - in->at;
    size_t count = (size_t)size < left ? (size_t)size : left;
    memcpy(data, (const char *)in->file.data + in->at, count);
    in->at += count;
    if (count == (size_t)size || (count && data == in->lookahead))
        return (int)count;
    in->overran = true;
    if (data != in->lookahead)
        return (int)count; /* A damaged length can ask for gigabytes. */
    memset(data, FILLER, (size_t)size);
    return size;
}

static void skip_bytes(void *context, int count) {
    reader *in = context;
    size_t left = in->file.size - in->at;
    in->at += (size_t)count < left ? (size_t)count : left;
}

static int is_at_end(void *context) {
    const reader *in = context;
    return in->at == in->file.size;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};

/* TGA has no signature, only small numbers for the type of its palette and of its pixels. */
static bool is_tga(ug_bytes file) {
    const uint8_t *bytes = file.data;
    return file.size > 2 && bytes[1] <= 1 && (bytes[2] & 3) && !(bytes[2] & ~11);
}

const char *ug_image_format(ug_bytes file) {
    if (!file.size)
        return NULL;
    if (ug_starts_with(file.data, "\x89PNG"))
        return "png";
    if (ug_starts_with(file.data, "\xff\xd8"))
        return "jpg";
    if (ug_starts_with(file.data, "#?R"))
        return "hdr";
    return is_tga(file) ? "tga" : NULL;
}

const char *ug_read_image_header(ug_arena *arena, ug_bytes file, ug_bitmap *image) {
    if (!file.size)
        return "it is empty";
    if (ug_is_lfs_pointer(file.data))
        return "it is only a Git LFS pointer; run 'git lfs pull'";
    if (!ug_image_format(file)) /* Keeps files from stb's other decoders. */
        return "it is not a PNG, JPEG, TGA or Radiance HDR image";
    int size = (int)file.size;
    int width = 0;
    int height = 0;
    int channels;
    if (!stbi_info_from_memory(file.data, size, &width, &height, &channels) || width < 1 ||
        height < 1)
        return "its header is truncated, damaged or of an unsupported kind";
    if (width > UG_IMAGE_LONGEST_SIDE || height > UG_IMAGE_LONGEST_SIDE ||
        width * height > UG_IMAGE_MOST_PIXELS)
        return ug_format_string(arena, "it is %d x %d; the limit is %d a side and %d pixels", width,
                                height, UG_IMAGE_LONGEST_SIDE, UG_IMAGE_MOST_PIXELS);
    uint32_t integer_bits = stbi_is_16_bit_from_memory(file.data, size) ? 16 : 8;
    *image = (ug_bitmap){(uint32_t)width, (uint32_t)height,
                         stbi_is_hdr_from_memory(file.data, size) ? 32 : integer_bits, NULL};
    return NULL;
}

float *ug_decoding_table(ug_arena *arena, uint32_t bits, ug_image_decoding decoding) {
    uint32_t largest = (1U << bits) - 1;
    float *colors = UG_NEW(arena, float, largest + 1);
    for (uint32_t i = 0; i <= largest; i++) {
        double raw = (double)i / largest;
        colors[i] = (float)(decoding == UG_IMAGE_RAW ? raw : ug_srgb_decode(raw));
    }
    return colors;
}

static const char truncated[] = "it is truncated";
static const char damaged[] = "it is damaged, or of an unsupported kind";

typedef struct scan {
    ug_arena *arena, scratch;
    const char *path, *problem;
    ug_image_decoding decoding;
    ug_bitmap *image;
    ug_row_function *take;
    void *context;
    ug_bytes file;
    const float *colors;
    uint16_t *whole; /* One row, as is the next. */
    float *rgba;
    spng_ctx *png;
    void *decoded; /* By stb. */
} scan;

static void hand_over(const scan *s, uint32_t y, const uint16_t *whole) {
    uint32_t shift = 16 - s->image->bits;
    for (size_t i = 0; whole && i < (size_t)s->image->width * 4; i++)
        s->rgba[i] = i % 4 == 3 ? (float)whole[i] / UINT16_MAX : s->colors[whole[i] >> shift];
    s->take(s->context, &(ug_image_row){y, s->rgba, whole});
}

/* Its name, and then a checksum. */
static bool has_last_chunk(ug_bytes file) {
    size_t end = file.size;
    while (end >= 8 && memcmp((const char *)file.data + end - 8, "IEND", 4) != 0)
        end--;
    return end >= 8;
}

/* Only an interlaced file is held whole. Its checksums are not looked at, as editors do not. */
static const char *scan_png(scan *s) {
    struct spng_ihdr header;
    s->png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    if (!s->png)
        ug_out_of_memory();
    spng_set_crc_action(s->png, SPNG_CRC_USE, SPNG_CRC_USE);
    spng_set_png_buffer(s->png, s->file.data, s->file.size);
    int status = spng_get_ihdr(s->png, &header);
    size_t stride = (size_t)s->image->width * 4, height = s->image->height;
    bool is_whole = !status && header.interlace_method;
    uint16_t *rows = is_whole ? UG_NEW(&s->scratch, uint16_t, stride * height) : NULL;
    if (!status)
        status = spng_decode_image(s->png, rows, is_whole ? stride * height * sizeof *rows : 0,
                                   SPNG_FMT_RGBA16,
                                   SPNG_DECODE_TRNS | (is_whole ? 0 : SPNG_DECODE_PROGRESSIVE));
    for (uint32_t y = 0; !status && y < height; y++) {
        status = is_whole ? 0 : spng_decode_row(s->png, s->whole, stride * sizeof *s->whole);
        status = status == SPNG_EOI ? 0 : status;
        if (!status)
            hand_over(s, y, is_whole ? rows + y * stride : s->whole);
    }
    if (status == SPNG_EMEM)
        ug_out_of_memory();
    return status == SPNG_IO_EOF || (!status && !has_last_chunk(s->file)) ? truncated
           : status                                                       ? damaged
                                                                          : NULL;
}

/* Bits 4 and 5 of a TGA's descriptor name the corner at which it starts. stb reads only bit 5. */
static bool runs_right_to_left(ug_bytes file) {
    enum { DESCRIPTOR = 17 };
    return is_tga(file) && file.size > DESCRIPTOR &&
           ((const uint8_t *)file.data)[DESCRIPTOR] & 0x10;
}

/* From grey, grey and alpha, RGB or RGBA. */
static void widen(const uint8_t *from, int channels, uint16_t *to) {
    for (int c = 0; c < 3; c++)
        to[c] = (uint16_t)(from[channels < 3 ? 0 : c] * 257);
    to[3] = channels % 2 ? UINT16_MAX : (uint16_t)(from[channels - 1] * 257);
}

static const char *scan_with_stb(scan *s) {
    reader in = {.file = s->file};
    int width, height, channels;
    bool is_hdr = s->image->bits == 32, mirrored = runs_right_to_left(s->file);
    if (is_hdr)
        s->decoded = stbi_loadf_from_callbacks(&callbacks, &in, &width, &height, &channels, 3);
    else
        s->decoded = stbi_load_from_callbacks(&callbacks, &in, &width, &height, &channels, 0);
    if (in.overran || !s->decoded || width != (int)s->image->width ||
        height != (int)s->image->height)
        return in.overran ? truncated : damaged;
    for (uint32_t y = 0; y < s->image->height; y++) {
        for (size_t x = 0, count = s->image->width; x < count; x++) {
            size_t at = y * count + (mirrored ? count - 1 - x : x);
            if (is_hdr) {
                memcpy(s->rgba + x * 4, (const float *)s->decoded + at * 3, 3 * sizeof(float));
                s->rgba[x * 4 + 3] = 1;
            } else {
                widen((const uint8_t *)s->decoded + at * (size_t)channels, channels,
                      s->whole + x * 4);
            }
        }
        hand_over(s, y, is_hdr ? NULL : s->whole);
    }
    return NULL;
}

static void scan_file(void *context) {
    scan *s = context;
    const char *problem = ug_read_file(&s->scratch, s->path, UG_IMAGE_LARGEST_FILE, &s->file);
    problem = problem ? problem : ug_read_image_header(&s->scratch, s->file, s->image);
    if (!problem) {
        s->colors = s->image->bits < 32
                        ? ug_decoding_table(&s->scratch, s->image->bits, s->decoding)
                        : NULL;
        s->whole = UG_NEW(&s->scratch, uint16_t, (size_t)s->image->width * 4);
        s->rgba = UG_NEW(&s->scratch, float, (size_t)s->image->width * 4);
        problem = strcmp(ug_image_format(s->file), "png") == 0 ? scan_png(s) : scan_with_stb(s);
    }
    s->problem = problem ? ug_copy_string(s->arena, problem) : NULL;
}

const char *ug_scan_image(ug_arena *arena, const char *path, ug_image_decoding decoding,
                          ug_bitmap *image, ug_row_function *take, void *context) {
    scan s = {arena, .path = path, .decoding = decoding, image, take, context};
    bool had_memory = ug_guard(scan_file, &s);
    spng_ctx_free(s.png);
    stbi_image_free(s.decoded);
    ug_arena_free(&s.scratch);
    if (!had_memory)
        ug_out_of_memory();
    return s.problem;
}

typedef struct loading {
    ug_arena *arena;
    ug_bitmap *image;
} loading;

static void keep_row(void *context, const ug_image_row *row) {
    const loading *into = context;
    size_t stride = (size_t)into->image->width * 4;
    if (!row->y)
        into->image->pixels = ug_reserve(into->arena, stride * into->image->height, sizeof(float));
    memcpy(into->image->pixels + row->y * stride, row->rgba, stride * sizeof(float));
}

const char *ug_load_image(ug_arena *arena, const char *path, ug_image_decoding decoding,
                          ug_bitmap *image) {
    return ug_scan_image(arena, path, decoding, image, keep_row, &(loading){arena, image});
}

typedef struct writer {
    ug_buffer out;
    ug_bytes next;
    bool had_memory;
} writer;

static void keep(void *context) {
    writer *to = context;
    ug_buffer_append(&to->out, to->next.data, to->next.size);
}

/* stb frees its own memory only if this returns. */
static void receive(void *context, void *data, int size) {
    writer *to = context;
    to->next = (ug_bytes){data, (size_t)size};
    to->had_memory = to->had_memory && ug_guard(keep, to);
}

ug_bytes ug_encode_hdr(ug_arena *arena, const ug_bitmap *image) {
    size_t count = (size_t)image->width * image->height * 3;
    float *colors = UG_NEW(arena, float, count);
    for (size_t i = 0; i < count; i++)
        colors[i] = ug_clampf(image->pixels[i / 3 * 4 + i % 3], 0, 1e38F);
    writer to = {.out.arena = arena, .had_memory = true};
    stbi_write_hdr_to_func(receive, &to, (int)image->width, (int)image->height, 3, colors);
    if (!to.had_memory)
        ug_out_of_memory();
    return (ug_bytes){to.out.data, to.out.size};
}
