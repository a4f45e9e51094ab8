#include "compiler/eval/texels.h"

#include <math.h>
#include <string.h>

#include "compiler/ir/textures.h"
#include "compiler/support/color.h"
#include "compiler/support/cube.h"
#include "compiler/support/image.h"

enum { MOST_UNPACKED = 1024 * 1024 }; /* Texels. */

static uint32_t half_of(uint32_t size) {
    return size > 1 ? size / 2 : 1;
}

static ug_mip *add_mip(ug_arena *arena, ug_texels *texels, ug_mip mip) {
    mip.rgba = UG_NEW(arena, float, ug_texel_count(&mip) * 4);
    texels->mips[texels->mip_count] = mip;
    return &texels->mips[texels->mip_count++];
}

static ug_mip *add_smaller_mip(ug_arena *arena, ug_texels *texels) {
    const ug_mip *last = &texels->mips[texels->mip_count - 1];
    uint32_t depth = texels->kind == UG_TEXTURE_3D ? half_of(last->depth) : last->depth;
    return add_mip(arena, texels,
                   (ug_mip){half_of(last->width), half_of(last->height), .depth = depth});
}

ug_texels *ug_make_texels(ug_arena *arena, ug_texture_kind kind, uint32_t width, uint32_t height,
                          uint32_t depth) {
    ug_texels *texels = UG_NEW(arena, ug_texels, 1);
    texels->kind = kind;
    add_mip(arena, texels, (ug_mip){width, height, .depth = depth});
    return texels;
}

/* The texels of the larger mip that one of the smaller covers along an axis. */
typedef struct span {
    uint32_t first, count;
    float weights[3];
} span;

static span span_of(uint32_t index, uint32_t from, uint32_t to) {
    if (from == to)
        return (span){index, 1, {1}};
    if (from % 2 == 0)
        return (span){2 * index, 2, {0.5F, 0.5F}};
    float share = 1 / (float)from;
    return (span){
        2 * index, 3, {(float)(to - index) * share, (float)to * share, (float)(index + 1) * share}};
}

static void average(const ug_mip *from, span x, span y, span z, float *restrict color) {
    for (uint32_t k = 0; k < z.count; k++)
        for (uint32_t j = 0; j < y.count; j++) {
            size_t row = (size_t)(z.first + k) * from->height + y.first + j;
            for (uint32_t i = 0; i < x.count; i++) {
                float weight = x.weights[i] * y.weights[j] * z.weights[k];
                float room[4];
                const float *texel = ug_texel_at(from, x.first + i, row, room);
                for (size_t c = 0; c < 4; c++)
                    color[c] += weight * texel[c];
            }
        }
}

const float *ug_unpack_texel(const ug_mip *mip, size_t x, size_t y, float room[4]) {
    if (!mip->packed) {
        const ug_mip *from = mip - 1;
        memset(room, 0, 4 * sizeof *room);
        average(from, span_of((uint32_t)x, from->width, mip->width),
                span_of((uint32_t)y, from->height, mip->height), span_of(0, 1, 1), room);
        return room;
    }
    for (size_t c = 0, at = (y * mip->width + x) * 4; c < 4; c++, at++) {
        uint32_t whole = mip->bits == 8 ? ((const uint8_t *)mip->packed)[at]
                                        : ((const uint16_t *)mip->packed)[at];
        room[c] =
            c < 3 ? mip->colors[whole] : (float)(mip->bits == 8 ? whole * 257 : whole) / UINT16_MAX;
    }
    return room;
}

void ug_add_mips(ug_arena *arena, ug_texels *texels) {
    while (texels->mip_count < UG_MOST_MIPS) {
        const ug_mip *from = &texels->mips[texels->mip_count - 1];
        if (from->width * from->height == 1 && (texels->kind != UG_TEXTURE_3D || from->depth == 1))
            return;
        const ug_mip *to = add_smaller_mip(arena, texels);
        float *color = to->rgba;
        for (uint32_t z = 0; z < to->depth; z++)
            for (uint32_t y = 0; y < to->height; y++)
                for (uint32_t x = 0; x < to->width; x++, color += 4)
                    average(from, span_of(x, from->width, to->width),
                            span_of(y, from->height, to->height),
                            span_of(z, from->depth, to->depth), color);
    }
}

/* Turns each float of every mip into the integer that is nearest to `scale` times it. */
static void hold_integers(ug_texels *texels, float scale) {
    for (const ug_mip *mip = texels->mips; mip < texels->mips + texels->mip_count; mip++)
        for (size_t i = 0; i < ug_texel_count(mip) * 4; i++) {
            int32_t whole = (int32_t)rintf(fminf(fmaxf(mip->rgba[i] * scale, -1e9F), 1e9F));
            memcpy(&mip->rgba[i], &whole, sizeof whole);
        }
}

ug_texels *ug_default_texels(ug_arena *arena, const ug_texture *texture) {
    uint32_t faces = ug_kinds[texture->kind].is_cube ? UG_CUBE_FACES : 1;
    ug_texels *texels = ug_make_texels(arena, texture->kind, 1, 1, faces);
    for (size_t face = 0; face < faces; face++)
        memcpy(texels->mips[0].rgba + face * 4, texture->default_color, 4 * sizeof(float));
    if (texture->type != UG_TEXEL_FLOAT)
        hold_integers(texels, 1);
    return texels;
}

ug_texels *ug_baked_texels(ug_arena *arena, const ug_texture *texture, const void *pixels) {
    ug_texels *texels =
        ug_make_texels(arena, texture->kind, texture->width, texture->height, texture->face_count);
    const uint8_t *next = pixels;
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        const ug_mip *mip = level ? add_smaller_mip(arena, texels) : &texels->mips[0];
        for (size_t i = 0; i < ug_texel_count(mip); i++, next += UG_RGBA16F_SIZE)
            ug_rgba16f_load(next, mip->rgba + i * 4);
    }
    return texels;
}

/* A row of squares, rearranged as a column of them. */
static float *stack_squares(ug_arena *arena, const ug_bitmap *image) {
    size_t side = image->height;
    float *stacked = UG_NEW(arena, float, side * image->width * 4);
    for (size_t row = 0; row < image->width; row++)
        memcpy(stacked + row * side * 4,
               image->pixels + (row % side * image->width + row / side * side) * 4,
               side * 4 * sizeof(float));
    return stacked;
}

typedef struct loading {
    ug_arena *arena;
    bool may_pack;
    ug_bitmap image;
    void *packed; /* In place of its pixels. */
} loading;

static void keep_row(void *context, const ug_image_row *row) {
    loading *into = context;
    ug_bitmap *image = &into->image;
    size_t stride = (size_t)image->width * 4, first = row->y * stride;
    bool packs = into->may_pack && row->whole && image->width * image->height > MOST_UNPACKED;
    if (!row->y && packs)
        into->packed = ug_reserve(into->arena, stride * image->height, image->bits / 8);
    else if (!row->y)
        image->pixels = ug_reserve(into->arena, stride * image->height, sizeof(float));
    if (!packs)
        memcpy(image->pixels + first, row->rgba, stride * sizeof(float));
    else if (image->bits == 16)
        memcpy((uint16_t *)into->packed + first, row->whole, stride * sizeof(uint16_t));
    else
        for (size_t i = 0; i < stride; i++)
            ((uint8_t *)into->packed)[first + i] = (uint8_t)(row->whole[i] >> 8);
}

const char *ug_load_texels(ug_arena *arena, const ug_texture *texture, const char *path,
                           ug_texels **texels) {
    ug_image_decoding decoding =
        texture->space == UG_SPACE_SRGB ? UG_IMAGE_SRGB_TO_LINEAR : UG_IMAGE_RAW;
    loading into = {arena,
                    .may_pack = texture->kind == UG_TEXTURE_2D && texture->type == UG_TEXEL_FLOAT};
    const char *problem = ug_scan_image(arena, path, decoding, &into.image, keep_row, &into);
    if (problem)
        return problem;
    const ug_bitmap image = into.image;
    ug_mip first = {image.width, image.height, 1, .rgba = image.pixels};
    if (texture->kind != UG_TEXTURE_2D && texture->kind != UG_TEXTURE_SHADOW) {
        bool in_a_row = image.width > image.height;
        uint32_t side = in_a_row ? image.height : image.width;
        uint32_t length = in_a_row ? image.width : image.height;
        ug_kind_info kind = ug_kinds[texture->kind];
        uint32_t squares = length / side;
        if (length % side || (kind.is_cube && (kind.has_layers ? squares % UG_CUBE_FACES
                                                               : squares != UG_CUBE_FACES)))
            return ug_format_string(arena, "it is %u by %u, not a row or column of %ssquares%s",
                                    image.width, image.height, kind.is_cube ? "six " : "",
                                    kind.is_cube && kind.has_layers ? " for each cube" : "");
        first = (ug_mip){side, side, squares,
                         .rgba = in_a_row ? stack_squares(arena, &image) : image.pixels};
    }
    *texels = UG_NEW(arena, ug_texels, 1);
    (*texels)->kind = texture->kind;
    (*texels)->mips[(*texels)->mip_count++] = first;
    if (into.packed) {
        ug_mip *mips = (*texels)->mips;
        mips[0] =
            (ug_mip){first.width, first.height, 1,
                     NULL,        into.packed,  ug_decoding_table(arena, image.bits, decoding),
                     image.bits};
        mips[(*texels)->mip_count++] =
            (ug_mip){half_of(first.width), half_of(first.height), .depth = 1};
    }
    ug_add_mips(arena, *texels);
    if (texture->type != UG_TEXEL_FLOAT)
        hold_integers(*texels, image.bits < 32 ? (float)((1U << image.bits) - 1) : 1);
    return NULL;
}
