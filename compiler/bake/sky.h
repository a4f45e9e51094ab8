/* A panorama's light on a cube, before any blur. */
#ifndef UG_SKY_H
#define UG_SKY_H

#include "compiler/ir/recipes.h"
#include "compiler/support/cube.h"
#include "compiler/support/image.h"

typedef struct ug_sky_texel {
    float direction[3];
    float light[4]; /* Red, green, blue and 1, each integrated over the texel's solid angle. */
} ug_sky_texel;

typedef struct ug_sky {
    uint32_t size;
    ug_sky_texel *texels; /* By face, then row. */
    /* What every direction has. The texels hold only the rest, so no rounding in a filter can make
     * a uniform sky uneven. */
    float base[3];
} ug_sky;

static inline ug_sky_texel *ug_sky_at(const ug_sky *sky, uint32_t face, uint32_t x, uint32_t y) {
    return &sky->texels[((size_t)face * sky->size + y) * sky->size + x];
}

static inline float ug_sky_cosine(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* `image` is the panorama's, or null.
 *
 * Its centre faces +X, and reads unmirrored from inside in a right-handed world: to the right of
 * the centre lies +Z when Y is up, as in three.js, and -Y when Z is up, as in Blender.
 *
 * A hotspot has its full colour out to 3/4 of its radius, half at its radius and none from 5/4. */
ug_sky ug_paint_sky(ug_arena *arena, const ug_panorama *panorama, const ug_bitmap *image);

#endif
