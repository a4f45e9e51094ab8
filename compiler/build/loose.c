#include "compiler/build/loose.h"

#include <string.h>

#include "compiler/bake/bake.h"
#include "compiler/build/outputs.h"
#include "compiler/pack/reflection.h"
#include "compiler/support/drafts.h"
#include "compiler/support/text.h"

static const char reflection_name[] = "reflection.json";
static const char *const stage_extensions[] = {"vert", "frag", "comp"};
static const char *const target_extensions[UG_TARGET_COUNT] = {
    [UG_TARGET_SPIRV] = "spv", [UG_TARGET_GLSL] = "glsl", [UG_TARGET_ESSL] = "essl",
    [UG_TARGET_HLSL] = "hlsl", [UG_TARGET_MSL] = "metal", [UG_TARGET_WGSL] = "wgsl",
    [UG_TARGET_DXBC] = "dxbc",
};

const char *ug_shader_file_name(ug_arena *arena, const char *stem, ug_target target,
                                const char *stage) {
    return ug_format_string(arena, "%s.%s.%s", stem, stage, target_extensions[target]);
}

/* Whether the name has the shape TIER.PASS[.OPTION...].STAGE.TARGET. */
static bool is_shader_file_name(ug_arena *arena, const char *name) {
    const char *after_tier = strchr(name, '.');
    if (!after_tier || after_tier == name)
        return false;
    size_t length = strlen(after_tier);
    for (ug_target target = UG_TARGET_NONE + 1; target < UG_TARGET_COUNT; target++) {
        for (size_t stage = 0; stage < UG_COUNT(stage_extensions); stage++) {
            const char *ending = ug_shader_file_name(arena, "", target, stage_extensions[stage]);
            if (length > strlen(ending) &&
                strcmp(after_tier + length - strlen(ending), ending) == 0)
                return true;
        }
    }
    return false;
}

static bool is_ours(ug_arena *arena, const char *name) {
    bool is_baked = ug_starts_with(name, "t_") &&
                    (ug_path_has_extension(name, ".ktx2") || ug_path_has_extension(name, ".dds"));
    return is_baked || strcmp(name, reflection_name) == 0 || is_shader_file_name(arena, name);
}

static void add_loose(ug_loose_files *files, const char *name, ug_bytes contents) {
    if (ug_set_add(&files->names, name, strlen(name)) == files->contents.count)
        UG_PUSH(files->names.arena, &files->contents, contents);
}

static bool remove_stale(const char *folder, const ug_loose_files *files,
                         ug_diagnostics *diagnostics) {
    ug_arena *arena = files->names.arena;
    ug_strings present = {0};
    const char *reason =
        ug_file_kind_of(folder) == UG_FOLDER ? ug_list_folder(arena, folder, &present) : NULL;
    if (reason)
        return ug_report(diagnostics, UG_ERROR, UG_FILE(folder), "cannot list it: %s", reason);
    for (uint32_t i = 0; i < present.count; i++) {
        const char *name = present.items[i];
        if (ug_set_find(&files->names, name, strlen(name)) >= 0 || !is_ours(arena, name))
            continue;
        const char *path = ug_path_join(arena, folder, name);
        reason = ug_file_kind_of(path) == UG_REGULAR_FILE ? ug_remove_file(path) : NULL;
        if (reason)
            return ug_report(diagnostics, UG_ERROR, UG_FILE(path), "cannot remove it: %s", reason);
    }
    return true;
}

ug_loose_files ug_list_loose(ug_arena *arena, const ug_compiled *material) {
    ug_loose_files files = {.names = {.arena = arena}};
    for (uint32_t i = 0; i < material->variants.count; i++) {
        const ug_compiled_variant *variant = &material->variants.items[i];
        const char *stem = ug_variant_stem(arena, material, variant);
        for (ug_target target = UG_TARGET_NONE + 1; target < UG_TARGET_COUNT; target++)
            for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++)
                if (variant->code[target][stage].size)
                    add_loose(&files,
                              ug_shader_file_name(arena, stem, target,
                                                  ug_stage_extension(material, stage)),
                              variant->code[target][stage]);
    }
    for (uint32_t i = 0; i < material->textures.count; i++) {
        const ug_compiled_texture *baked = &material->textures.items[i];
        if (!baked->pixels.size)
            continue;
        /* One from a pack may be called anything. */
        const char *stem = baked->texture.identifier;
        stem = ug_is_safe_name(stem) ? stem : ug_format_string(arena, "t_%u", i);
        add_loose(&files, ug_format_string(arena, "%s.ktx2", stem),
                  ug_encode_ktx2(arena, &baked->texture, baked->pixels));
        add_loose(&files, ug_format_string(arena, "%s.dds", stem),
                  ug_encode_dds(arena, &baked->texture, baked->pixels));
    }
    const char *reflection = ug_reflection_json(arena, material);
    add_loose(&files, reflection_name, (ug_bytes){reflection, strlen(reflection)});
    return files;
}

bool ug_save_loose(const char *folder, const ug_loose_files *files, ug_diagnostics *diagnostics) {
    ug_arena *arena = files->names.arena;
    /* Removal comes first: where case is ignored, a stale name can be a new file's too. */
    ug_remove_drafts(arena, folder);
    bool saved = remove_stale(folder, files, diagnostics);
    for (uint32_t i = 0; saved && i < files->contents.count; i++)
        saved = ug_save_product(ug_path_join(arena, folder, files->names.keys.items[i].data),
                                files->contents.items[i], diagnostics);
    return saved;
}

static uint64_t hash_file(const char *name, ug_bytes contents) {
    return ug_hash(ug_hash(0, name, strlen(name)), contents.data, contents.size);
}

uint64_t ug_hash_loose(const ug_loose_files *files) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < files->contents.count; i++)
        sum += hash_file(files->names.keys.items[i].data, files->contents.items[i]);
    return sum;
}

uint64_t ug_hash_saved_loose(ug_arena *arena, const char *folder) {
    ug_strings names;
    ug_list_folder(arena, folder, &names);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        ug_bytes contents;
        if (is_ours(arena, names.items[i]) &&
            !ug_read_file(arena, ug_path_join(arena, folder, names.items[i]), UINT32_MAX,
                          &contents))
            sum += hash_file(names.items[i], contents);
    }
    return sum;
}
