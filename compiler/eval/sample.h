/* Texture filtering, by the formulas of the Vulkan specification's "Image Operations". */
#ifndef UG_SAMPLE_H
#define UG_SAMPLE_H

#include "compiler/eval/texels.h"

typedef struct ug_sampler {
    const ug_texels *texels;
    ug_wrap wrap;
    ug_filter filter; /* Nearest also takes the nearest mip. */
    int offset[3];    /* In texels of each mip that is read. */
} ug_sampler;

/* `at` is a uv, a uvw or a direction, and then any layer. */

/* The mip, not yet clamped, for a coordinate that changes by `dx` and `dy` from pixel to pixel. */
float ug_level_of_detail(const ug_texels *texels, const float *at, const float dx[3],
                         const float dy[3]);

void ug_sample(const ug_sampler *sampler, const float *at, float lod, float color[4]);

/* The filtered share of mip 0's texels whose depth is at least `reference`. */
float ug_sample_compare(const ug_sampler *sampler, const float *at, float reference);

/* Of the four texels of mip 0 that a linear sample blends: one channel, or whether each passes. */
void ug_gather(const ug_sampler *sampler, const float *at, uint32_t channel, float values[4]);
void ug_gather_compare(const ug_sampler *sampler, const float *at, float reference,
                       float values[4]);

/* The four words of the texel that is nearest to `at`. */
void ug_fetch_texel(const ug_texels *texels, const int32_t at[3], int32_t lod, float color[4]);

#endif
