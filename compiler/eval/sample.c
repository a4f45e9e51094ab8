#include "compiler/eval/sample.h"

#include <float.h>
#include <string.h>

#include "compiler/support/cube.h"

/* NaN gives `least`, so that no coordinate can lead outside a texture. */
static float limit(float value, float least, float most) {
    return value > least ? (value < most ? value : most) : least;
}

/* The two texels that a coordinate lies between along one axis, and the second's weight. */
typedef struct taps {
    int at[2];
    float weight;
} taps;

static inline taps find_taps(ug_filter filter, float coordinate, uint32_t size) {
    bool linear = filter == UG_FILTER_LINEAR;
    float position = limit(coordinate * (float)size - (linear ? 0.5F : 0), -1e9F, 1e9F);
    /* Within rounding of a texel's centre it reads that texel alone, as a GPU's fixed point does.
     */
    float slack = linear ? fabsf(position) * 2 * FLT_EPSILON : 0;
    int first = (int)(position + slack);
    first -= (float)first > position + slack;
    float weight = position - (float)first;
    return (taps){{first, first + linear}, linear && weight > slack ? weight : 0};
}

static inline int wrap_texel(ug_wrap wrap, int index, int size) {
    if (index >= 0 && index < size)
        return index;
    if (wrap == UG_WRAP_CLAMP)
        return index < 0 ? 0 : size - 1;
    int period = wrap == UG_WRAP_MIRROR ? 2 * size : size;
    index %= period;
    index += index < 0 ? period : 0;
    return index < size ? index : period - 1 - index;
}

static inline taps find_wrapped_taps(const ug_sampler *sampler, float coordinate, uint32_t size) {
    taps found = find_taps(sampler->filter, coordinate, size);
    for (int i = 0; i < 2; i++)
        found.at[i] = wrap_texel(sampler->wrap, found.at[i], (int)size);
    return found;
}

static inline const float *texel(const ug_mip *mip, int x, int y, int z) {
    return mip->rgba + (((size_t)z * mip->height + (size_t)y) * mip->width + (size_t)x) * 4;
}

static inline void blend(const float *a, const float *b, float weight, float *color) {
    float blended[4];
    for (int c = 0; c < 4; c++)
        blended[c] = a[c] + (b[c] - a[c]) * weight;
    memcpy(color, blended, sizeof blended);
}

static inline void blend_square(const float *const corners[4], taps x, taps y, float color[4]) {
    float first[4];
    float second[4];
    blend(corners[0], corners[1], x.weight, first);
    blend(corners[2], corners[3], x.weight, second);
    blend(first, second, y.weight, color);
}

static inline void sample_slice(const ug_mip *mip, taps x, taps y, int z, float color[4]) {
    const float *const corners[] = {
        texel(mip, x.at[0], y.at[0], z), texel(mip, x.at[1], y.at[0], z),
        texel(mip, x.at[0], y.at[1], z), texel(mip, x.at[1], y.at[1], z)};
    blend_square(corners, x, y, color);
}

static int nearest_on_face(const ug_mip *mip, float coordinate) {
    float size = (float)mip->width;
    return (int)limit((coordinate + 1) / 2 * size, 0, size - 1);
}

/* A texel past one edge of a face is the neighbour's. Null past a corner, where there is none. */
static const float *cube_texel(const ug_mip *mip, uint32_t face, int x, int y) {
    bool past_x = x < 0 || x >= (int)mip->width;
    bool past_y = y < 0 || y >= (int)mip->width;
    if (past_x == past_y)
        return past_x ? NULL : texel(mip, x, y, (int)face);
    ug_cube_point point = ug_cube_texel(mip->width, face, x, y);
    *(past_x ? &point.s : &point.t) = (past_x ? x : y) < 0 ? -1.00001F : 1.00001F;
    float direction[3];
    ug_cube_direction(point, direction);
    point = ug_cube_project(direction);
    return texel(mip, nearest_on_face(mip, point.s), nearest_on_face(mip, point.t),
                 (int)point.face);
}

static void sample_cube(const ug_mip *mip, ug_filter filter, const float at[3], float color[4]) {
    ug_cube_point point = ug_cube_project(at);
    if (filter == UG_FILTER_NEAREST) {
        memcpy(color,
               texel(mip, nearest_on_face(mip, point.s), nearest_on_face(mip, point.t),
                     (int)point.face),
               4 * sizeof *color);
        return;
    }
    taps x = find_taps(filter, limit((point.s + 1) / 2, 0, 1), mip->width);
    taps y = find_taps(filter, limit((point.t + 1) / 2, 0, 1), mip->width);
    int size = (int)mip->width;
    if (x.at[0] >= 0 && y.at[0] >= 0 && x.at[1] < size && y.at[1] < size) {
        sample_slice(mip, x, y, (int)point.face, color);
        return;
    }
    const float *corners[4];
    float mean[4] = {0};
    for (int i = 0; i < 4; i++)
        corners[i] = cube_texel(mip, point.face, x.at[i % 2], y.at[i / 2]);
    for (int missing = 0; missing < 4; missing++) {
        if (corners[missing])
            continue;
        for (int i = 0; i < 4; i++)
            for (int c = 0; corners[i] && c < 4; c++)
                mean[c] += corners[i][c] / 3;
        corners[missing] = mean;
    }
    blend_square(corners, x, y, color);
}

static void sample_mip(const ug_sampler *sampler, uint32_t level, const float at[3],
                       float color[4]) {
    ug_texture_kind kind = sampler->texels->kind;
    const ug_mip *mip = &sampler->texels->mips[level];
    if (kind == UG_TEXTURE_CUBE) {
        sample_cube(mip, sampler->filter, at, color);
        return;
    }
    taps x = find_wrapped_taps(sampler, at[0], mip->width);
    taps y = find_wrapped_taps(sampler, at[1], mip->height);
    taps z = {0};
    if (kind == UG_TEXTURE_3D)
        z = find_wrapped_taps(sampler, at[2], mip->depth);
    else if (kind == UG_TEXTURE_ARRAY)
        z.at[0] = (int)rintf(limit(at[2], 0, (float)mip->depth - 1));
    sample_slice(mip, x, y, z.at[0], color);
    if (z.weight > 0) {
        float behind[4];
        sample_slice(mip, x, y, z.at[1], behind);
        blend(color, behind, z.weight, color);
    }
}

/* The square of how many of mip 0's texels a change of coordinate crosses. */
static float squared_texels(const ug_texels *texels, const float at[3], const float change[3]) {
    const ug_mip *mip = &texels->mips[0];
    float u = change[0];
    float v = change[1];
    float w = texels->kind == UG_TEXTURE_3D ? change[2] * (float)mip->depth : 0;
    if (texels->kind == UG_TEXTURE_CUBE) {
        uint32_t face = ug_cube_project(at).face;
        float local[3];
        float moved[3];
        ug_cube_to_face(face, at, local);
        ug_cube_to_face(face, change, moved);
        u = (moved[0] - local[0] * moved[2] / local[2]) / local[2] / 2;
        v = (moved[1] - local[1] * moved[2] / local[2]) / local[2] / 2;
    }
    u *= (float)mip->width;
    v *= (float)mip->height;
    return u * u + v * v + w * w;
}

float ug_level_of_detail(const ug_texels *texels, const float at[3], const float dx[3],
                         const float dy[3]) {
    float across = squared_texels(texels, at, dx);
    float down = squared_texels(texels, at, dy);
    return log2f(across > down ? across : down) / 2;
}

void ug_sample(const ug_sampler *sampler, const float at[3], float lod, float color[4]) {
    lod = limit(lod, 0, (float)sampler->texels->mip_count - 1);
    if (sampler->filter == UG_FILTER_NEAREST)
        lod = ceilf(lod + 0.5F) - 1;
    uint32_t level = (uint32_t)lod;
    sample_mip(sampler, level, at, color);
    if (lod > (float)level) {
        float coarser[4];
        sample_mip(sampler, level + 1, at, coarser);
        blend(color, coarser, lod - (float)level, color);
    }
}

float ug_sample_compare(const ug_sampler *sampler, const float at[3], float reference) {
    const ug_mip *mip = &sampler->texels->mips[0];
    taps x = find_wrapped_taps(sampler, at[0], mip->width);
    taps y = find_wrapped_taps(sampler, at[1], mip->height);
    float rows[2];
    for (int i = 0; i < 2; i++) {
        float left = reference <= *texel(mip, x.at[0], y.at[i], 0);
        float right = reference <= *texel(mip, x.at[1], y.at[i], 0);
        rows[i] = left + (right - left) * x.weight;
    }
    return rows[0] + (rows[1] - rows[0]) * y.weight;
}
