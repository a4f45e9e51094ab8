#include "compiler/driver/inputs.h"

#include <string.h>

#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

typedef struct search {
    ug_arena *arena;
    ug_diagnostics *diagnostics;
    ug_set folders; /* By real path, which ends a cycle of links. */
    ug_strings sources, packs;
} search;

bool ug_is_pack_path(const char *path) {
    return ug_path_has_extension(path, ".ugpack");
}

const char *ug_fold_case(ug_arena *arena, const char *name) {
    char *folded = ug_copy_string(arena, name);
    for (char *at = folded; *at; at++)
        *at = ug_lower_case(*at);
    return folded;
}

static bool is_first_visit(ug_set *visited, const char *path) {
    const char *real = ug_real_path(visited->arena, path);
    const char *key = real ? real : path;
    uint32_t count = visited->keys.count;
    return ug_set_add(visited, key, strlen(key)) == count;
}

static void add_file(search *found, const char *path) {
    if (ug_is_pack_path(path))
        UG_PUSH(found->arena, &found->packs, path);
    else if (ug_path_has_extension(path, ".lua") &&
             strcmp(ug_fold_case(found->arena, ug_path_name(path)), "underglow.lua") != 0)
        UG_PUSH(found->arena, &found->sources, path);
}

/* Depth first, so that the order is that of the paths' parts. */
static void add_tree(search *found, const char *root) {
    ug_strings pending = {0};
    UG_PUSH(found->arena, &pending, root);
    while (pending.count) {
        const char *path = pending.items[--pending.count];
        if (ug_file_kind_of(path) != UG_FOLDER) {
            add_file(found, path);
            continue;
        }
        if (!is_first_visit(&found->folders, path))
            continue;
        ug_strings names;
        const char *reason = ug_list_folder(found->arena, path, &names);
        if (reason)
            ug_report(found->diagnostics, UG_ERROR, UG_FILE(path), "cannot list it: %s", reason);
        for (uint32_t i = names.count; i-- > 0;)
            if (names.items[i][0] != '_' && names.items[i][0] != '.')
                UG_PUSH(found->arena, &pending, ug_path_join(found->arena, path, names.items[i]));
    }
}

void ug_find_input_folders(ug_arena *arena, const ug_strings *paths, ug_strings *folders) {
    ug_diagnostics ignored = {.arena = arena};
    search found = {.arena = arena, .diagnostics = &ignored, .folders = {.arena = arena}};
    for (uint32_t i = 0; i < paths->count; i++)
        add_tree(&found, paths->items[i]);
    for (uint32_t i = 0; i < found.folders.keys.count; i++)
        UG_PUSH(arena, folders, found.folders.keys.items[i].data);
}

static const char *why_empty(const char *path) {
    if (ug_file_kind_of(path) == UG_FOLDER)
        return "no materials found: the folder has no .lua or .ugpack files, apart from modules "
               "and the project file";
    /* A shell pattern such as *.lua brings the project file along. */
    return ug_path_has_extension(path, ".lua") ? NULL : "expected a .lua file or a .ugpack file";
}

void ug_find_inputs(ug_arena *arena, const ug_strings *paths, ug_strings *files,
                    ug_diagnostics *diagnostics) {
    ug_set taken = {.arena = arena};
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
        const ug_strings *chosen = found.sources.count ? &found.sources : &found.packs;
        const char *problem = chosen->count ? NULL : why_empty(path);
        if (problem)
            ug_report(diagnostics, UG_ERROR, UG_FILE(path), "%s", problem);
        for (uint32_t j = 0; j < chosen->count; j++)
            if (is_first_visit(&taken, chosen->items[j]))
                UG_PUSH(arena, files, chosen->items[j]);
    }
}
