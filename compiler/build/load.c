#include "compiler/build/load.h"

#include "compiler/build/compress.h"
#include "compiler/pack/pack.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"

static void drop_images(ug_compiled *material) {
    for (uint32_t i = 0; i < material->textures.count; i++) {
        ug_texture *texture = &material->textures.items[i].texture;
        texture->format = UG_FORMAT_NONE;
        texture->width = texture->height = texture->face_count = texture->mip_count = 0;
        material->textures.items[i].pixels = (ug_bytes){0};
    }
}

static bool keep_targets(ug_compiled *material, uint32_t targets, ug_diagnostics *diagnostics) {
    for (int target = UG_TARGET_NONE + 1; target < UG_TARGET_COUNT; target++) {
        if (targets >> target & 1) {
            if (!material->target_versions[target])
                return ug_report(diagnostics, UG_ERROR, material->where,
                                 "material '%s' was not built for target '%s'", material->name,
                                 ug_target_names[target]);
            continue;
        }
        material->target_versions[target] = 0;
        for (uint32_t i = 0; i < material->variants.count; i++)
            for (int stage = 0; stage < UG_STAGE_COUNT; stage++)
                material->variants.items[i].code[target][stage] = (ug_bytes){0};
    }
    for (uint32_t i = 0; i < material->textures.count && !(targets >> UG_TARGET_WGSL & 1); i++)
        material->textures.items[i].texture.sampler_binding = 0;
    if (targets == 1U << UG_TARGET_NONE)
        drop_images(material);
    return true;
}

static bool keep_tiers(ug_arena *arena, ug_compiled *material, const ug_strings *wanted,
                       ug_diagnostics *diagnostics) {
    ug_strings names = {0};
    for (uint32_t i = 0; i < material->tiers.count; i++)
        UG_PUSH(arena, &names, material->tiers.items[i].name);
    for (uint32_t i = 0; i < wanted->count; i++)
        if (ug_strings_find(&names, wanted->items[i]) < 0)
            return ug_report(diagnostics, UG_ERROR, material->where,
                             "material '%s' was not built for tier '%s'%s", material->name,
                             wanted->items[i],
                             ug_suggest(arena, wanted->items[i], names.items, names.count));

    const ug_compiled whole = *material;
    material->tiers.count = material->variants.count = 0;
    uint32_t *renumbered = UG_NEW(arena, uint32_t, names.count);
    for (uint32_t i = 0; i < names.count; i++) {
        bool kept = ug_strings_find(wanted, names.items[i]) >= 0;
        renumbered[i] = kept ? material->tiers.count : UINT32_MAX;
        if (kept)
            material->tiers.items[material->tiers.count++] = whole.tiers.items[i];
    }
    for (uint32_t i = 0; i < whole.variants.count; i++) {
        ug_compiled_variant variant = whole.variants.items[i];
        variant.tier = renumbered[variant.tier];
        if (variant.tier != UINT32_MAX)
            material->variants.items[material->variants.count++] = variant;
    }
    return true;
}

bool ug_load_pack(const char *path, const ug_compile_options *options, ug_compile_result *result) {
    ug_arena *arena = &result->arena;
    ug_diagnostics *diagnostics = &result->diagnostics;
    diagnostics->arena = arena;
    ug_source *source = UG_NEW(arena, ug_source, 1);
    source->path = ug_copy_string(arena, path);
    const ug_location where = {source, 0};
    UG_PUSH(arena, &result->dependencies, source->path);

    ug_bytes bytes;
    const char *reason = ug_read_file(arena, path, UINT32_MAX, &bytes);
    if (!reason && ug_is_compressed_pack_path(path))
        reason = ug_decompress_pack(arena, bytes, &bytes);
    if (reason)
        return ug_report(diagnostics, UG_ERROR, where, "cannot read it: %s", reason);
    ug_compiled_list stored = {0};
    ug_result status = ug_read_pack(arena, bytes, &stored);
    if (status != UG_OK)
        return ug_report(diagnostics, UG_ERROR, where, "%s", ug_result_text(status));

    for (uint32_t i = 0; i < stored.count; i++) {
        ug_compiled *material = &stored.items[i];
        material->where = material->budget_where = where;
        material->from_pack = true;
        if ((!options->targets || keep_targets(material, options->targets, diagnostics)) &&
            (!options->tiers.count || keep_tiers(arena, material, &options->tiers, diagnostics)))
            UG_PUSH(arena, &result->materials, *material);
    }
    return diagnostics->error_count == 0;
}
