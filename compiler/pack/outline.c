/* A description is a pack of the material with no contents, and then which content goes where. */
#include "compiler/pack/outline.h"

#include "compiler/pack/pack.h"
#include "compiler/support/set.h"

typedef UG_ARRAY(ug_bytes *) places;

static places list_places(ug_arena *arena, const ug_compiled *material) {
    places all = {0};
    for (uint32_t i = 0; i < material->textures.count; i++)
        UG_PUSH(arena, &all, &material->textures.items[i].pixels);
    for (uint32_t i = 0; i < material->variants.count; i++)
        for (ug_target target = UG_TARGET_SPIRV; target < UG_TARGET_COUNT; target++)
            for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++)
                UG_PUSH(arena, &all, &material->variants.items[i].code[target][stage]);
    return all;
}

/* A pack holds them only beside pixels. */
static void code_shapes(ug_coder *coder, const ug_compiled *material) {
    for (uint32_t i = 0; i < material->textures.count; i++) {
        ug_texture *texture = &material->textures.items[i].texture;
        UG_CODE(coder, texture->format);
        UG_CODE(coder, texture->width);
        UG_CODE(coder, texture->height);
        UG_CODE(coder, texture->face_count);
        UG_CODE(coder, texture->mip_count);
    }
}

ug_outline ug_make_outline(ug_arena *arena, const ug_compiled *material) {
    ug_compiled bare = *material;
    bare.textures.items =
        ug_copy(arena, bare.textures.items, bare.textures.count * sizeof *bare.textures.items);
    bare.variants.items =
        ug_copy(arena, bare.variants.items, bare.variants.count * sizeof *bare.variants.items);
    const places all = list_places(arena, &bare);
    ug_outline outline = {0};
    ug_set addresses = {.arena = arena};
    uint32_t *numbers = UG_NEW(arena, uint32_t, all.count); /* From 1. */
    for (uint32_t i = 0; i < all.count; i++) {
        const ug_bytes bytes = *all.items[i];
        numbers[i] = bytes.size ? ug_set_add(&addresses, &bytes, sizeof bytes) + 1 : 0;
        if (numbers[i] > outline.contents.count)
            UG_PUSH(arena, &outline.contents,
                    ((ug_content){ug_digest_of(bytes.data, bytes.size), bytes.size, bytes.data}));
        *all.items[i] = (ug_bytes){0};
    }
    ug_coder coder = ug_writer(arena, "");
    ug_code_material(&coder, &bare);
    code_shapes(&coder, &bare);
    ug_code_raw(&coder, numbers, all.count * sizeof *numbers);
    outline.description = ug_written(&coder);
    return outline;
}

void ug_code_outline(ug_coder *coder, ug_outline *outline) {
    ug_code_bytes(coder, &outline->description);
    UG_CODE_COUNT(coder, outline->contents);
    for (uint32_t i = 0; i < outline->contents.count; i++) {
        UG_CODE(coder, outline->contents.items[i].digest);
        UG_CODE(coder, outline->contents.items[i].size);
    }
}

bool ug_read_outline(ug_arena *arena, const ug_outline *outline, ug_compiled *material) {
    ug_coder coder = ug_reader(arena, "", outline->description);
    if (!ug_code_material(&coder, material))
        return false;
    code_shapes(&coder, material);
    const places all = list_places(arena, material);
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t number = 0;
        UG_CODE(&coder, number);
        coder.failed |= number > outline->contents.count;
        if (number && !coder.failed)
            *all.items[i] = (ug_bytes){&outline->contents.items[number - 1].digest,
                                       (size_t)outline->contents.items[number - 1].size};
    }
    return !coder.failed;
}

bool ug_code_material(ug_coder *coder, ug_compiled *material) {
    ug_bytes pack = coder->reads ? (ug_bytes){0} : ug_write_pack(coder->arena, material, 1);
    ug_code_bytes(coder, &pack);
    if (!coder->reads)
        return true;
    ug_compiled_list read = {0};
    /* The runtime wants a pack aligned. */
    pack.data = ug_copy(coder->arena, pack.data, pack.size);
    coder->failed |= ug_read_pack(coder->arena, pack, &read) != UG_OK || read.count != 1;
    if (!coder->failed)
        *material = read.items[0];
    return !coder->failed;
}
