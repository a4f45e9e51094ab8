#include "compiler/preview/sheet.h"

#include <math.h>
#include <string.h>

#include "compiler/preview/font.h"
#include "compiler/support/color.h"
#include "compiler/support/image.h"
#include "compiler/support/text.h"

enum { GAP = 8, TITLE_SCALE = 2, TITLE_HEIGHT = 22, NOTE_HEIGHT = 12 };
enum { CAPTION_HEIGHT = GAP + TITLE_HEIGHT + 2 * NOTE_HEIGHT };

static const uint8_t PAPER[] = {24, 25, 28, 255};
static const uint8_t BRIGHT[] = {236, 238, 242, 255};
static const uint8_t DIM[] = {165, 170, 180, 255};
static const uint8_t COUNT[] = {135, 200, 255, 255};
static const uint8_t ALARM[] = {255, 105, 95, 255};

static uint8_t *pixel_at(const ug_sheet *sheet, uint32_t x, uint32_t y) {
    return sheet->rgba + ((size_t)y * sheet->width + x) * 4;
}

ug_sheet ug_make_sheet(ug_arena *arena, uint32_t columns, uint32_t rows, uint32_t tile_size) {
    uint64_t width = GAP + (uint64_t)columns * (tile_size + GAP);
    uint64_t height = GAP + (uint64_t)rows * (tile_size + CAPTION_HEIGHT + GAP);
    if (width > UG_IMAGE_LONGEST_SIDE || height > UG_IMAGE_LONGEST_SIDE ||
        width * height > UG_IMAGE_MOST_PIXELS)
        return (ug_sheet){0};
    ug_sheet sheet = {(uint32_t)width, (uint32_t)height, tile_size,
                      .rgba = ug_alloc(arena, width * height, 4)};
    for (size_t i = 0; i < width * height; i++)
        memcpy(sheet.rgba + i * 4, PAPER, 4);
    return sheet;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static uint32_t width_of(const char *text) {
    uint32_t width = 0;
    for (; text && *text; text++)
        width += continues_character(*text) ? 0 : UG_GLYPH_WIDTH;
    return width;
}

/* Where the text's first so many characters end. */
static const char *after_characters(const char *text, uint32_t count) {
    while (*text && (continues_character(*text) || count-- > 0))
        text++;
    return text;
}

/* Returns where the next character would go. */
static uint32_t write_part(const ug_sheet *sheet, const char *text, const char *end, uint32_t left,
                           uint32_t top, uint32_t scale, const uint8_t *ink) {
    for (; text < end; text++) {
        if (continues_character(*text))
            continue;
        for (uint32_t y = 0; y < UG_GLYPH_HEIGHT * scale; y++)
            for (uint32_t x = 0; x < UG_GLYPH_WIDTH * scale; x++)
                if (ug_glyph_covers((unsigned char)*text, x / scale, y / scale))
                    memcpy(pixel_at(sheet, left + x, top + y), ink, 4);
        left += UG_GLYPH_WIDTH * scale;
    }
    return left;
}

/* What would reach past `right` ends in "..", and never inside a number. */
static void write_text(const ug_sheet *sheet, const char *text, uint32_t left, uint32_t right,
                       uint32_t top, uint32_t scale, const uint8_t *ink) {
    static const char dots[] = "..";
    uint32_t room = (right - left) / (UG_GLYPH_WIDTH * scale);
    if (!text || !*after_characters(text, room)) {
        write_part(sheet, text, text ? text + strlen(text) : NULL, left, top, scale, ink);
    } else if (room >= 2) {
        const char *end = after_characters(text, room - 2);
        while (end > text && strchr("0123456789. ", end[-1]) && (*end != ' ' || end[-1] == ' '))
            end--;
        write_part(sheet, dots, dots + 2, write_part(sheet, text, end, left, top, scale, ink), top,
                   scale, ink);
    }
}

/* A note's fields have two spaces between them. Those that do not fit take a line that is free. */
static void write_notes(const ug_sheet *sheet, const ug_caption *caption, uint32_t left,
                        uint32_t top) {
    uint32_t right = left + sheet->tile_size;
    const char *first = caption->notes[0], *second = caption->notes[1];
    const char *end = first ? after_characters(first, sheet->tile_size / UG_GLYPH_WIDTH) : NULL;
    while (!second && end && *end && end > first && !ug_starts_with(end, "  "))
        end--;
    if (!second && end && *end && end > first) {
        write_part(sheet, first, end, left, top, 1, DIM);
        second = end + 2;
    } else {
        write_text(sheet, first, left, right, top, 1, DIM);
    }
    write_text(sheet, second, left, right, top + NOTE_HEIGHT, 1, DIM);
}

static void write_caption(const ug_sheet *sheet, const ug_caption *caption, uint32_t left,
                          uint32_t top) {
    uint32_t right = left + sheet->tile_size;
    uint32_t needed = width_of(caption->title) + UG_GLYPH_WIDTH + width_of(caption->count);
    /* Short titles are sized like a usual one, so that neighbours match. */
    uint32_t usual = width_of("minimal 100/100");
    needed = needed > usual ? needed : usual;
    uint32_t scale = needed * TITLE_SCALE <= sheet->tile_size ? TITLE_SCALE : 1;
    uint32_t count_width = width_of(caption->count) * scale;
    uint32_t after_title = left + (width_of(caption->title) + UG_GLYPH_WIDTH) * scale;
    uint32_t middle = count_width <= sheet->tile_size ? right - count_width : right;
    middle = after_title < middle ? after_title : middle;
    write_text(sheet, caption->title, left, middle, top, scale, BRIGHT);
    if (middle < right)
        write_text(sheet, caption->count, middle, right, top, scale,
                   caption->alarming ? ALARM : COUNT);
    write_notes(sheet, caption, left, top + TITLE_HEIGHT);
}

void ug_paint_alarm(const ug_sheet *sheet, const char *text) {
    static const uint8_t band[] = {110, 20, 20, 255};
    uint32_t room = (sheet->width - GAP) / UG_GLYPH_WIDTH;
    for (uint32_t top = 0; *text && top + NOTE_HEIGHT <= sheet->height; top += NOTE_HEIGHT) {
        for (uint32_t i = 0; i < NOTE_HEIGHT * sheet->width; i++)
            memcpy(pixel_at(sheet, i, top), band, 4);
        const char *end = after_characters(text, room), *line_end = text + strcspn(text, "\n");
        end = line_end < end ? line_end : end;
        write_part(sheet, text, end, GAP / 2, top + 2, 1, BRIGHT);
        text = end + (*end == '\n');
    }
}

/* Samples are clamped first, or the edge of a bright light would stay jagged. */
static void resolve(const float *first, size_t row_length, uint32_t samples, uint8_t *pixel) {
    float sum[4] = {0};
    for (size_t y = 0; y < samples; y++)
        for (size_t x = 0; x < samples; x++)
            for (size_t c = 0; c < 4; c++) {
                float value = first[(y * row_length + x) * 4 + c];
                sum[c] += value > 0 ? (value < 1 ? value : 1) : 0;
            }
    for (size_t c = 0; c < 3; c++)
        pixel[c] = (uint8_t)lround(ug_srgb_encode(sum[c] / (float)(samples * samples)) * 255);
}

void ug_paint_tile(const ug_sheet *sheet, uint32_t column, uint32_t row, const float *pixels,
                   uint32_t samples, const ug_caption *caption) {
    uint32_t size = sheet->tile_size;
    uint32_t left = GAP + column * (size + GAP);
    uint32_t top = GAP + row * (size + CAPTION_HEIGHT + GAP);
    size_t row_length = (size_t)size * samples;
    for (uint32_t y = 0; y < size; y++)
        for (uint32_t x = 0; x < size; x++)
            resolve(pixels + (y * row_length + x) * samples * 4, row_length, samples,
                    pixel_at(sheet, left + x, top + y));
    write_caption(sheet, caption, left, top + size + GAP);
}

uint8_t *ug_copy_tile(ug_arena *arena, const ug_sheet *sheet, uint32_t column, uint32_t row) {
    uint32_t size = sheet->tile_size;
    uint8_t *tile = ug_alloc(arena, (size_t)size * size, 4);
    for (uint32_t y = 0; y < size; y++)
        memcpy(tile + (size_t)y * size * 4,
               pixel_at(sheet, GAP + column * (size + GAP),
                        GAP + row * (size + CAPTION_HEIGHT + GAP) + y),
               (size_t)size * 4);
    return tile;
}
