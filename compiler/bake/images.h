/* Work on images, whose colours are linear. */
#ifndef UG_BAKE_IMAGES_H
#define UG_BAKE_IMAGES_H

#include "compiler/support/image.h"

typedef struct ug_atlas_cell {
    const char *name; /* Distinct. */
    ug_bitmap image;
    uint32_t x, y;     /* Of its first texel. */
    uint32_t last_mip; /* The last on which it shares no texel with another. */
} ug_atlas_cell;

/* Sorts the cells, places them and draws the atlas, whose sides are powers of two. False if that
 * would be beyond the limits of an image. */
bool ug_bake_atlas(ug_arena *arena, ug_atlas_cell *cells, uint32_t count, ug_bitmap *atlas);

/* Gives each texel whose weight is 0 the weighted mean colour of the smallest mip texel around it
 * that holds any weight. Alpha stays. False, with no change, if every weight is 0. */
bool ug_flood(ug_arena *arena, const ug_bitmap *image, const float *weights);

/* Turns the colours into what color.recolor, or color.recolor_oklab, reads. Alpha stays. */
void ug_bake_difference(const ug_bitmap *image, const float placeholder[3], bool in_oklab);

#endif
