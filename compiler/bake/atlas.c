/* Each image gets a slot whose sides are powers of two, and repeats its edges to fill it. Slots lie
 * on shelves from the tallest down, which keeps each on a multiple of its shorter side. */
#include <stdlib.h>
#include <string.h>

#include "compiler/bake/images.h"

static uint32_t slot_of(uint32_t length) {
    uint32_t side = 1;
    while (side < length)
        side *= 2;
    return side;
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static int compare_cells(const void *first, const void *second) {
    const ug_atlas_cell *a = first;
    const ug_atlas_cell *b = second;
    int order = (int)slot_of(b->image.height) - (int)slot_of(a->image.height);
    order = order ? order : (int)slot_of(b->image.width) - (int)slot_of(a->image.width);
    return order ? order : strcmp(a->name, b->name);
}

/* Returns the atlas's height, or 0 if it does not fit. */
static uint32_t shelve(ug_atlas_cell *cells, uint32_t count, uint32_t width) {
    uint32_t x = width;
    uint32_t top = 0;
    uint32_t bottom = 0;
    for (ug_atlas_cell *cell = cells; cell < cells + count; cell++) {
        uint32_t across = slot_of(cell->image.width);
        uint32_t down = slot_of(cell->image.height);
        uint32_t grid = least(across, down);
        x = (x + grid - 1) / grid * grid;
        if (x + across > width) {
            x = 0;
            top = bottom;
            bottom += down;
        }
        if (across > width || bottom > UG_IMAGE_LONGEST_SIDE)
            return 0;
        cell->x = x;
        cell->y = top;
        x += across;
    }
    return slot_of(bottom);
}

static void draw_cell(const ug_bitmap *atlas, const ug_atlas_cell *cell) {
    const ug_bitmap *image = &cell->image;
    uint32_t across = slot_of(image->width);
    uint32_t down = slot_of(image->height);
    for (uint32_t y = 0; y < down; y++) {
        const float *from = image->pixels + (size_t)least(y, image->height - 1) * image->width * 4;
        float *to = atlas->pixels + ((size_t)(cell->y + y) * atlas->width + cell->x) * 4;
        for (uint32_t x = 0; x < across; x++, to += 4)
            memcpy(to, from + (size_t)least(x, image->width - 1) * 4, 4 * sizeof *to);
    }
}

bool ug_bake_atlas(ug_arena *arena, ug_atlas_cell *cells, uint32_t count, ug_bitmap *atlas) {
    qsort(cells, count, sizeof *cells, compare_cells);
    *atlas = (ug_bitmap){.bits = 8};
    uint32_t area = UG_IMAGE_MOST_PIXELS + 1;
    for (uint32_t width = 1; width <= UG_IMAGE_LONGEST_SIDE; width *= 2) {
        uint32_t height = shelve(cells, count, width);
        bool squarer = width * height == area && width <= 2 * height;
        if (height && (width * height < area || squarer)) {
            area = width * height;
            atlas->width = width;
            atlas->height = height;
        }
    }
    if (!atlas->width)
        return false;
    shelve(cells, count, atlas->width);
    atlas->pixels = UG_NEW(arena, float, (size_t)area * 4);
    for (size_t i = 0; i < area; i++)
        atlas->pixels[i * 4 + 3] = 1;
    for (ug_atlas_cell *cell = cells; cell < cells + count; cell++) {
        cell->last_mip = 0;
        while (2U << cell->last_mip <= least(cell->image.width, cell->image.height))
            cell->last_mip++;
        atlas->bits = cell->image.bits > atlas->bits ? cell->image.bits : atlas->bits;
        draw_cell(atlas, cell);
    }
    return true;
}
