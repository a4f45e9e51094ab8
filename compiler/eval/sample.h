/* Texture filtering, by the formulas of the Vulkan specification's "Image Operations". */
#ifndef UG_SAMPLE_H
#define UG_SAMPLE_H

#include "compiler/eval/texels.h"

typedef struct ug_sampler {
    const ug_texels *texels;
    ug_wrap wrap;
    ug_filter filter; /* Nearest also takes the nearest mip. */
} ug_sampler;

/* `at` is a uv, a uv and a layer, a uvw or a direction, and has zeros after that. */

/* The mip, not yet clamped, for a coordinate that changes by `dx` and `dy` from pixel to pixel. */
float ug_level_of_detail(const ug_texels *texels, const float at[3], const float dx[3],
                         const float dy[3]);

void ug_sample(const ug_sampler *sampler, const float at[3], float lod, float color[4]);

/* The filtered share of mip 0's texels whose depth is at least `reference`. */
float ug_sample_compare(const ug_sampler *sampler, const float at[3], float reference);

#endif
