#include "compiler/eval/sample.h"

#include <float.h>
#include <string.h>

#include "compiler/ir/textures.h"
#include "compiler/support/cube.h"
#include "compiler/support/numbers.h"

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

static inline taps find_wrapped_taps(const ug_sampler *sampler, const float *at, int axis,
                                     uint32_t size) {
    taps found = find_taps(sampler->filter, at[axis], size);
    for (int i = 0; i < 2; i++)
        found.at[i] = wrap_texel(sampler->wrap, found.at[i] + sampler->offset[axis], (int)size);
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

/* The four texels that a sample blends, row by row, and the weights of the second column and row.
 * One that lies past the corner of a cube is null. */
typedef struct square {
    const float *corners[4];
    float across, down;
} square;

static inline void blend_square(const square *of, float color[4]) {
    float first[4];
    float second[4];
    blend(of->corners[0], of->corners[1], of->across, first);
    blend(of->corners[2], of->corners[3], of->across, second);
    blend(first, second, of->down, color);
}

static inline square square_in_slice(const ug_mip *mip, taps x, taps y, int z) {
    return (square){{texel(mip, x.at[0], y.at[0], z), texel(mip, x.at[1], y.at[0], z),
                     texel(mip, x.at[0], y.at[1], z), texel(mip, x.at[1], y.at[1], z)},
                    x.weight,
                    y.weight};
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

static square square_on_cube(const ug_mip *mip, ug_filter filter, const float *at) {
    ug_cube_point point = ug_cube_project(at);
    if (filter == UG_FILTER_NEAREST) {
        const float *only = texel(mip, nearest_on_face(mip, point.s), nearest_on_face(mip, point.t),
                                  (int)point.face);
        return (square){{only, only, only, only}, 0, 0};
    }
    taps x = find_taps(filter, limit((point.s + 1) / 2, 0, 1), mip->width);
    taps y = find_taps(filter, limit((point.t + 1) / 2, 0, 1), mip->width);
    int size = (int)mip->width;
    if (x.at[0] >= 0 && y.at[0] >= 0 && x.at[1] < size && y.at[1] < size)
        return square_in_slice(mip, x, y, (int)point.face);
    square found = {.across = x.weight, .down = y.weight};
    for (int i = 0; i < 4; i++)
        found.corners[i] = cube_texel(mip, point.face, x.at[i % 2], y.at[i / 2]);
    return found;
}

static square unpack_square(const ug_mip *mip, taps x, taps y, float room[4][4]) {
    square found = {.across = x.weight, .down = y.weight};
    for (int i = 0; i < 4; i++)
        found.corners[i] = ug_unpack_texel(mip, (size_t)x.at[i % 2], (size_t)y.at[i / 2], room[i]);
    return found;
}

/* Of any kind but 3D. The texels may lie in `room`. */
static inline square find_square(const ug_sampler *sampler, uint32_t level, const float *at,
                                 float room[4][4]) {
    const ug_kind_info *kind = &ug_kinds[sampler->texels->kind];
    const ug_mip *mip = &sampler->texels->mips[level];
    uint32_t faces = kind->is_cube ? UG_CUBE_FACES : 1;
    uint32_t last = kind->has_layers ? mip->depth / faces - 1 : 0;
    int layer = last ? (int)rintf(limit(at[kind->axes], 0, (float)last)) : 0;
    if (!kind->is_cube) {
        taps x = find_wrapped_taps(sampler, at, 0, mip->width);
        taps y = find_wrapped_taps(sampler, at, 1, mip->height);
        return mip->rgba ? square_in_slice(mip, x, y, layer) : unpack_square(mip, x, y, room);
    }
    ug_mip cube = *mip;
    cube.rgba += (size_t)layer * faces * mip->width * mip->height * 4;
    return square_on_cube(&cube, sampler->filter, at);
}

/* What is missing past a cube's corner is the mean of the other three, which goes in `mean`. */
static inline void fill_corner(square *of, float mean[4]) {
    for (int missing = 0; missing < 4; missing++) {
        if (of->corners[missing])
            continue;
        memset(mean, 0, 4 * sizeof *mean);
        for (int i = 0; i < 4; i++)
            for (int c = 0; of->corners[i] && c < 4; c++)
                mean[c] += of->corners[i][c] / 3;
        of->corners[missing] = mean;
    }
}

static void sample_mip(const ug_sampler *sampler, uint32_t level, const float *at, float color[4]) {
    float spare[4];
    if (sampler->texels->kind != UG_TEXTURE_3D) {
        float room[4][4];
        square found = find_square(sampler, level, at, room);
        fill_corner(&found, spare);
        blend_square(&found, color);
        return;
    }
    const ug_mip *mip = &sampler->texels->mips[level];
    taps x = find_wrapped_taps(sampler, at, 0, mip->width);
    taps y = find_wrapped_taps(sampler, at, 1, mip->height);
    taps z = find_wrapped_taps(sampler, at, 2, mip->depth);
    square slice = square_in_slice(mip, x, y, z.at[0]);
    blend_square(&slice, color);
    if (z.weight > 0) {
        slice = square_in_slice(mip, x, y, z.at[1]);
        blend_square(&slice, spare);
        blend(color, spare, z.weight, color);
    }
}

/* The square of how many of mip 0's texels a change of coordinate crosses. */
static float squared_texels(const ug_texels *texels, const float *at, const float change[3]) {
    const ug_mip *mip = &texels->mips[0];
    float u = change[0];
    float v = change[1];
    float w = texels->kind == UG_TEXTURE_3D ? change[2] * (float)mip->depth : 0;
    if (ug_kinds[texels->kind].is_cube) {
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

float ug_level_of_detail(const ug_texels *texels, const float *at, const float dx[3],
                         const float dy[3]) {
    float across = squared_texels(texels, at, dx);
    float down = squared_texels(texels, at, dy);
    return ug_log2f(across > down ? across : down) / 2;
}

void ug_sample(const ug_sampler *sampler, const float *at, float lod, float color[4]) {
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

/* A square of the results, which are kept in `passes`. */
static square compare_square(const ug_sampler *sampler, const float *at, float reference,
                             float passes[5][4]) {
    square found = find_square(sampler, 0, at, passes);
    for (int i = 0; i < 4; i++) {
        if (!found.corners[i])
            continue;
        passes[i][0] = reference <= *found.corners[i];
        found.corners[i] = passes[i];
    }
    fill_corner(&found, passes[4]);
    return found;
}

float ug_sample_compare(const ug_sampler *sampler, const float *at, float reference) {
    float passes[5][4] = {{0}};
    float blended[4];
    square found = compare_square(sampler, at, reference, passes);
    blend_square(&found, blended);
    return blended[0];
}

static void list_corners(const square *of, uint32_t channel, float values[4]) {
    static const int order[] = {2, 3, 1, 0};
    for (int i = 0; i < 4; i++)
        values[i] = of->corners[order[i]][channel];
}

void ug_gather(const ug_sampler *sampler, const float *at, uint32_t channel, float values[4]) {
    ug_sampler linear = *sampler;
    linear.filter = UG_FILTER_LINEAR;
    float mean[4], room[4][4];
    square found = find_square(&linear, 0, at, room);
    fill_corner(&found, mean);
    list_corners(&found, channel, values);
}

void ug_gather_compare(const ug_sampler *sampler, const float *at, float reference,
                       float values[4]) {
    ug_sampler linear = *sampler;
    linear.filter = UG_FILTER_LINEAR;
    float passes[5][4] = {{0}};
    square found = compare_square(&linear, at, reference, passes);
    list_corners(&found, 0, values);
}

void ug_fetch_texel(const ug_texels *texels, const int32_t at[3], int32_t lod, float color[4]) {
    const ug_mip *mip = &texels->mips[wrap_texel(UG_WRAP_CLAMP, lod, (int)texels->mip_count)];
    size_t x = (size_t)wrap_texel(UG_WRAP_CLAMP, at[0], (int)mip->width);
    size_t y = (size_t)wrap_texel(UG_WRAP_CLAMP, at[1], (int)mip->height);
    size_t z = (size_t)wrap_texel(UG_WRAP_CLAMP, at[2], (int)mip->depth);
    memmove(color, ug_texel_at(mip, x, z * mip->height + y, color), 4 * sizeof *color);
}
