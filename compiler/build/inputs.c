#include "compiler/build/inputs.h"
#include "compiler/support/extensions.h"

#include <string.h>

#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

typedef struct candidate {
    const char *path;
    const char *real; /* Known for a regular file that a listing gave, and otherwise null. */
} candidate;

typedef UG_ARRAY(candidate) candidates;

typedef struct search {
    ug_arena *arena;
    ug_diagnostics *diagnostics;
    ug_set folders; /* By real path, which ends a cycle of links. */
    candidates sources, packs;
    ug_strings others;
} search;

static const char *identify(ug_arena *arena, candidate file) {
    const char *real = file.real ? file.real : ug_real_path(arena, file.path);
    return real ? real : file.path;
}

static bool is_first_visit(ug_set *visited, const char *real) {
    return ug_set_insert(visited, real, strlen(real));
}

static void add_file(search *found, candidate file) {
    if (ug_is_pack_path(file.path))
        UG_PUSH(found->arena, &found->packs, file);
    else if (ug_path_has_extension(file.path, ".lua") &&
             strcmp(ug_fold_case(found->arena, ug_path_name(file.path)), "underglow.lua") != 0)
        UG_PUSH(found->arena, &found->sources, file);
    else
        UG_PUSH(found->arena, &found->others, file.path);
}

/* Depth first, so that the order is that of the paths' parts. */
static void add_tree(search *found, const char *root) {
    ug_arena *arena = found->arena;
    candidates pending = {0};
    UG_PUSH(arena, &pending, (candidate){.path = root});
    while (pending.count) {
        candidate next = pending.items[--pending.count];
        if (next.real || ug_file_kind_of(next.path) != UG_FOLDER) {
            add_file(found, next);
            continue;
        }
        const char *real = identify(arena, next);
        if (!is_first_visit(&found->folders, real))
            continue;
        ug_entries entries;
        const char *reason = ug_list_entries(arena, next.path, &entries);
        if (reason)
            ug_report(found->diagnostics, UG_ERROR, UG_FILE(next.path), "cannot list it: %s",
                      reason);
        for (uint32_t i = entries.count; i-- > 0;) {
            ug_listed entry = entries.items[i];
            if (entry.name[0] != '_' && entry.name[0] != '.')
                UG_PUSH(
                    arena, &pending,
                    ((candidate){ug_path_join(arena, next.path, entry.name),
                                 entry.is_regular ? ug_path_join(arena, real, entry.name) : NULL}));
        }
    }
}

static const char *why_empty(const char *path, bool takes_shaders) {
    if (takes_shaders)
        return "no materials found: the folder has no shader, .lua or .ugpack files, apart from "
               "includes, modules and the project file";
    if (ug_file_kind_of(path) == UG_FOLDER)
        return "no materials found: the folder has no .lua or .ugpack files, apart from modules "
               "and the project file; --shaders takes its GLSL, HLSL and SPIR-V files";
    /* A shell pattern such as *.lua brings the project file along. */
    return ug_path_has_extension(path, ".lua") ? NULL
                                               : "expected a .lua file or a .ugpack file, or a "
                                                 ".vert, .frag, .comp, .glsl, .hlsl or .spv file";
}

ug_inputs ug_find_inputs(ug_arena *arena, const ug_strings *paths, const ug_lone_shader *flags) {
    ug_inputs inputs = {.diagnostics.arena = arena};
    ug_diagnostics *diagnostics = &inputs.diagnostics;
    ug_set taken = {.arena = arena}, sorted = {.arena = arena};
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (ug_file_kind_of(path) == UG_MISSING) {
            ug_bytes nothing;
            const char *reason = ug_read_file(arena, path, 0, &nothing);
            ug_report(diagnostics, UG_ERROR, UG_FILE(path), "cannot read it: %s",
                      reason ? reason : "it is changing");
            continue;
        }
        search found = {.arena = arena, .diagnostics = diagnostics, .folders = {.arena = arena}};
        add_tree(&found, path);
        for (uint32_t j = 0; j < found.folders.keys.count; j++)
            UG_PUSH(arena, &inputs.folders, found.folders.keys.items[j].data);
        if (ug_is_shader_path(path) && ug_file_kind_of(path) != UG_FOLDER)
            UG_PUSH(arena, &found.sources, (candidate){.path = path});
        bool takes_shaders = flags && flags->in_folders && ug_file_kind_of(path) == UG_FOLDER;
        ug_shader_files shaders = {0};
        if (takes_shaders)
            ug_sort_out_shaders(arena, path, &found.others, flags, &shaders);
        for (uint32_t j = 0; j < shaders.count; j++)
            if (is_first_visit(&sorted,
                               identify(arena, (candidate){.path = shaders.items[j].path})))
                UG_PUSH(arena, &inputs.shaders, shaders.items[j]);
        const candidates *chosen =
            found.sources.count || shaders.count ? &found.sources : &found.packs;
        const char *problem =
            chosen->count || shaders.count ? NULL : why_empty(path, takes_shaders);
        if (problem)
            ug_report(diagnostics, UG_ERROR, UG_FILE(path), "%s", problem);
        for (uint32_t j = 0; j < chosen->count; j++)
            if (is_first_visit(&taken, identify(arena, chosen->items[j])))
                UG_PUSH(arena, &inputs.files, chosen->items[j].path);
    }
    return inputs;
}
