/* A picture of square tiles, each with a caption under it. */
#ifndef UG_SHEET_H
#define UG_SHEET_H

#include "compiler/support/arena.h"

typedef struct ug_sheet {
    uint32_t width, height;
    uint32_t tile_size;
    uint8_t *rgba;  /* sRGB, from the top row. */
    uint32_t shots; /* In a preview, the tiles of each tier. If several, a tier is a row. */
} ug_sheet;

/* Any text may be null. */
typedef struct ug_caption {
    const char *title;
    const char *count; /* Beside the title. */
    const char *notes[2];
    bool alarming; /* Shows the count in red. */
} ug_caption;

/* It has no pixels if it would be past the limits of an image. */
ug_sheet ug_make_sheet(ug_arena *arena, uint32_t columns, uint32_t rows, uint32_t tile_size);

/* `pixels` is linear RGBA, with `samples` times as many each way as a tile has. */
void ug_paint_tile(const ug_sheet *sheet, uint32_t column, uint32_t row, const float *pixels,
                   uint32_t samples, const ug_caption *caption);

/* Writes as much of the text as fits on a red band across the top. */
void ug_paint_alarm(const ug_sheet *sheet, const char *text);

/* One tile's pixels, without its caption. */
uint8_t *ug_copy_tile(ug_arena *arena, const ug_sheet *sheet, uint32_t column, uint32_t row);

#endif
