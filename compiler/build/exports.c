/* Files are made in parallel, and written in order, since materials share some. */
#include "compiler/build/exports.h"

#include <string.h>

#include "compiler/build/depfile.h"
#include "compiler/build/engine_files.h"
#include "compiler/build/outputs.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"

/* What a path has been given in this build. */
typedef struct claim {
    uint64_t hash;
    const char *material;
} claim;

typedef struct exporting {
    const ug_build_desc *desc;
    ug_arena *arena;
    ug_watch *watch; /* Or null. */
    ug_depfile depfile;
    ug_set paths;           /* Folded. */
    UG_ARRAY(claim) claims; /* By number in `paths`. */
} exporting;

static void make_files(void *context, ug_batch_file *file) {
    const ug_build_desc *desc = ((const exporting *)context)->desc;
    ug_compile_result *result = &file->result;
    ug_exported_files *files = UG_NEW(&result->arena, ug_exported_files, result->materials.count);
    for (uint32_t i = 0; i < result->materials.count; i++) {
        files[i] = ug_make_engine_files(result, &result->materials.items[i], &desc->options);
        if (files[i].count)
            desc->inspect(&result->materials.items[i], &result->diagnostics);
        file->failed |= !files[i].count;
    }
    file->product = files;
}

/* Leaves the files that this build has not written yet. */
static bool claim_paths(exporting *state, const ug_compiled *material, ug_exported_files *files,
                        ug_diagnostics *diagnostics) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < files->count; i++) {
        const ug_exported_file *file = &files->items[i];
        const char *key = ug_fold_case(diagnostics->arena, file->path);
        uint64_t hash = ug_hash(ug_hash(0, file->path, strlen(file->path)), file->contents.data,
                                file->contents.size);
        uint32_t number = ug_set_add(&state->paths, key, strlen(key));
        if (number == state->claims.count) {
            UG_PUSH(state->arena, &state->claims,
                    ((claim){hash, ug_copy_string(state->arena, material->name)}));
            files->items[kept++] = *file;
        } else if (state->claims.items[number].hash != hash) {
            return ug_report(diagnostics, UG_ERROR, material->where,
                             "'%s' and '%s' would export different files as '%s'; rename one",
                             state->claims.items[number].material, material->name, file->path);
        }
    }
    files->count = kept;
    return true;
}

/* Writes nothing unless every path is free. An image that is exported onto itself is no fault, and
 * no target of the depfile. */
static bool save_files(exporting *state, ug_compile_result *result, ug_exported_files files,
                       ug_diagnostics *diagnostics) {
    ug_arena *arena = &result->arena;
    const char **due = UG_NEW(arena, const char *, files.count);
    for (uint32_t i = 0; i < files.count; i++) {
        const ug_exported_file *file = &files.items[i];
        const char *path = ug_path_join(arena, state->desc->output, file->path);
        bool is_there = file->is_seed ? ug_file_kind_of(path) != UG_MISSING
                                      : ug_file_holds(path, file->contents);
        ug_diagnostics ignored = {.arena = arena};
        bool is_free =
            ug_check_destination(path, &result->dependencies, is_there ? &ignored : diagnostics);
        if (!is_free && !is_there)
            return false;
        due[i] = is_there ? NULL : path;
        if (is_free && !file->is_seed && state->desc->depfile_path)
            ug_depfile_add(&state->depfile, ug_copy_string(state->arena, path),
                           &result->dependencies);
    }
    for (uint32_t i = 0; i < files.count; i++)
        if (due[i] && !ug_save_product(due[i], files.items[i].contents, diagnostics))
            return false;
    return true;
}

static void collect_file(void *context, ug_batch_file *file) {
    exporting *state = context;
    ug_exported_files *files = file->product;
    ug_diagnostics diagnostics = {.arena = &file->result.arena};
    for (uint32_t i = 0; files && i < file->result.materials.count; i++)
        file->failed |=
            !claim_paths(state, &file->result.materials.items[i], &files[i], &diagnostics) ||
            !save_files(state, &file->result, files[i], &diagnostics);
    state->desc->report(&diagnostics);
    if (state->watch)
        ug_watch_remember(state->watch, file);
}

static bool recall_file(void *context, ug_batch_file *file) {
    return ug_watch_recall(((const exporting *)context)->watch, file);
}

static bool export_once(const void *settings, ug_arena *arena, const ug_inputs *inputs,
                        ug_watch *watch) {
    const ug_build_desc *desc = settings;
    exporting state = {desc, arena, watch, .depfile.arena = arena, .paths.arena = arena};
    const ug_batch batch = {desc->options, make_files, collect_file,
                            desc->report,  &state,     .recall = watch ? recall_file : NULL};
    ug_diagnostics diagnostics = {.arena = arena};
    bool done =
        ug_check_folder(desc->output, &diagnostics) && ug_rerun_batch(&batch, inputs) &&
        (!desc->depfile_path || ug_save_depfile(&state.depfile, desc->depfile_path, &diagnostics));
    desc->report(&diagnostics);
    return done;
}

bool ug_export_materials(ug_arena *arena, const ug_build_desc *desc, const ug_strings *paths) {
    ug_remove_drafts(arena, desc->output);
    return ug_run_builds(arena, &(ug_watch_desc){paths, export_once, desc, desc->announce,
                                                 desc->report, &desc->options.lone});
}
