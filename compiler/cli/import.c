#include "compiler/build/outputs.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/models/convert.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

typedef struct importer {
    ug_arena *arena;
    const char *folder;
    ug_diagnostics diagnostics;
    ug_converted_files files;
    bool *kept;         /* By file: it is there already. */
    ug_set listed, old; /* Folders, and the paths of what they hold, with names in lower case. */
} importer;

/* Runs an empty material from the nearest folder that exists, to learn the project's tiers. */
static bool find_tiers(importer *job, const char *project, ug_strings *tiers) {
    static const char text[] = "return material {}";
    const char *folder = job->folder;
    while (ug_file_kind_of(folder) != UG_FOLDER &&
           strcmp(folder, ug_path_folder(job->arena, folder)) != 0)
        folder = ug_path_folder(job->arena, folder);
    ug_load_desc desc = {
        ug_path_join(job->arena, folder, "import.lua"), {text, strlen(text)}, .project = project};
    ug_unit unit = {0};
    if (!ug_load(job->arena, &desc, &unit, &(ug_strings){0}, &job->diagnostics))
        return false;
    *tiers = unit.tiers;
    return true;
}

static const char *path_of(const importer *job, uint32_t index) {
    return ug_path_join(job->arena, job->folder, job->files.items[index].name);
}

static const char *folded_path(const importer *job, const char *folder, const char *name) {
    return ug_path_join(job->arena, folder, ug_fold_case(job->arena, name));
}

/* A folder's list also shows a link that leads nowhere, and a name in another case, which would be
 * the same file on Windows and the same material anywhere. */
static bool is_taken(importer *job, const char *path) {
    const char *folder = ug_path_folder(job->arena, path);
    ug_strings names = {0};
    if (ug_set_insert(&job->listed, folder, strlen(folder)))
        ug_list_folder(job->arena, folder, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *old = folded_path(job, folder, names.items[i]);
        ug_set_add(&job->old, old, strlen(old));
    }
    const char *key = folded_path(job, folder, ug_path_name(path));
    return ug_set_find(&job->old, key, strlen(key)) >= 0 || ug_file_kind_of(path) != UG_MISSING;
}

static bool refuse(importer *job, const char *path) {
    return ug_report(&job->diagnostics, UG_ERROR, UG_FILE(path),
                     "a different file has this name, and 'import' replaces nothing; move it away "
                     "or choose another folder");
}

static bool check_room(importer *job) {
    job->kept = UG_NEW(job->arena, bool, job->files.count);
    bool is_free = true;
    for (uint32_t i = 0; i < job->files.count; i++) {
        const char *path = path_of(job, i);
        job->kept[i] = ug_file_holds(path, job->files.items[i].contents);
        if (!job->kept[i] && is_taken(job, path))
            is_free = refuse(job, path);
    }
    return is_free;
}

/* The folders that writing the files will make, each before the one that holds it. The first file
 * lies deepest. */
static ug_strings missing_folders(const importer *job) {
    ug_strings folders = {0};
    const char *folder = ug_path_folder(job->arena, path_of(job, 0));
    for (; ug_file_kind_of(folder) == UG_MISSING && ug_strings_find(&folders, folder) < 0;
         folder = ug_path_folder(job->arena, folder))
        UG_PUSH(job->arena, &folders, folder);
    return folders;
}

/* The check is made again for a file system that takes two of the names for one. */
static bool write_one(importer *job, uint32_t index) {
    const char *path = path_of(job, index);
    return ug_file_kind_of(path) == UG_MISSING
               ? ug_save_file(path, job->files.items[index].contents, &job->diagnostics)
               : refuse(job, path);
}

static bool write_all_or_none(importer *job) {
    ug_strings folders = missing_folders(job);
    uint32_t done = 0;
    while (done < job->files.count && (job->kept[done] || write_one(job, done)))
        done++;
    if (done == job->files.count)
        return true;
    for (uint32_t i = 0; i < done; i++)
        if (!job->kept[i])
            ug_remove_file(path_of(job, i));
    for (uint32_t i = 0; i < folders.count; i++)
        ug_remove_folder(folders.items[i]);
    return false;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    importer job = {arena,
                    arguments->flags[UG_FLAG_OUTPUT].text,
                    {.arena = arena},
                    .listed = {.arena = arena},
                    .old = {.arena = arena}};
    ug_strings tiers;
    bool done =
        find_tiers(&job, options.project, &tiers) &&
        ug_convert_model(arena, arguments->paths.items[0], &tiers, &job.files, &job.diagnostics) &&
        check_room(&job) && write_all_or_none(&job);
    for (uint32_t i = 0; done && i < job.files.count; i++)
        ug_print(
            ug_format_string(arena, "%s %s\n", job.kept[i] ? "kept " : "wrote", path_of(&job, i)));
    ug_print_diagnostics(&job.diagnostics);
    return done ? UG_FINE : UG_FAILED;
}

const ug_command ug_import_command = {
    .name = "import",
    .usage = "MODEL -o FOLDER",
    .summary = "write the materials of a glTF or GLB file as Lua",
    .description =
        "Writes a Lua file for each material of a glTF or GLB file, and their textures.\n"
        "It warns of what it leaves out, and replaces none of your files.",
    .flags = {UG_FLAG(OUTPUT), UG_FLAG(PROJECT), UG_FLAG(HELP)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run,
};
