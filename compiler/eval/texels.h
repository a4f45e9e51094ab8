/* Textures in memory, as linear float RGBA. An integer's 32 bits take the place of a float. A large
 * 2D file keeps its own depth, which takes a quarter of the memory, and gives the same values. */
#ifndef UG_TEXELS_H
#define UG_TEXELS_H

#include "compiler/support/arena.h"
#include "runtime/underglow.h"

enum { UG_MOST_MIPS = 15 };

typedef struct ug_mip {
    uint32_t width, height;
    uint32_t depth; /* Layers or slices, else 1; times six for the faces of cubes. */
    float *rgba;    /* Tightly packed, from v = 0. A shadow map's depth is in red. */

    /* Only where `rgba` is null: */
    const void *packed;  /* RGBA in `bits` each. If null, a texel is made from the mip before. */
    const float *colors; /* What each of those stands for, but in alpha. */
    uint32_t bits;
} ug_mip;

typedef struct ug_texels {
    ug_texture_kind kind;
    uint32_t mip_count;
    ug_mip mips[UG_MOST_MIPS];
} ug_texels;

static inline size_t ug_texel_count(const ug_mip *mip) {
    return (size_t)mip->width * mip->height * mip->depth;
}

/* Of a mip with no `rgba`. Returns `room`. */
const float *ug_unpack_texel(const ug_mip *mip, size_t x, size_t y, float room[4]);

/* `row` counts through all layers. The result may lie in `room`. */
static inline const float *ug_texel_at(const ug_mip *mip, size_t x, size_t row, float room[4]) {
    return mip->rgba ? mip->rgba + (row * mip->width + x) * 4 : ug_unpack_texel(mip, x, row, room);
}

/* One mip of zeros, for the caller to fill. */
ug_texels *ug_make_texels(ug_arena *arena, ug_texture_kind kind, uint32_t width, uint32_t height,
                          uint32_t depth);

/* Adds box-filtered mips after the last, down to one texel. */
void ug_add_mips(ug_arena *arena, ug_texels *texels);

/* One texel of its default colour, on each face. */
ug_texels *ug_default_texels(ug_arena *arena, const ug_texture *texture);

/* From the RGBA16F pixels of a baked texture: each mip, and within it each face. */
ug_texels *ug_baked_texels(ug_arena *arena, const ug_texture *texture, const void *pixels);

/* From an image file, with mips. The faces of a cube, the layers of an array and the slices of a 3D
 * texture are squares in one row or one column. Returns null, or what is wrong with the file. */
const char *ug_load_texels(ug_arena *arena, const ug_texture *texture, const char *path,
                           ug_texels **texels);

#endif
