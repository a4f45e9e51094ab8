#include "compiler/build/watch.h"

#include <string.h>
#include <uv.h>

#include "compiler/build/inputs.h"
#include "compiler/build/watcher.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"

typedef struct claim {
    const char *name;
    uint32_t line;
} claim;

typedef struct input {
    ug_arena arena;
    UG_ARRAY(claim) materials;
    UG_ARRAY(uint32_t) dependencies; /* The watcher's numbers. */
    ug_strings read;                 /* Their paths. */
    uint64_t setting;                /* As ug_batch_file has it. */
    /* One that failed never is: the cause may lie in another file, such as a name that both use. */
    bool current;
} input;

struct ug_watch {
    const ug_watch_desc *desc;
    ug_arena arena, listing_arena, round_arena;
    ug_watcher *watcher;
    ug_set input_paths;
    UG_ARRAY(input) inputs; /* By number in `input_paths`. */
    ug_inputs found;        /* What `paths` stand for. */
    uint64_t listing;       /* A hash of its files. */
    uint32_t compiled_count;
    bool failed, is_relisted;
};

static const input *find_current(const ug_watch *watch, const ug_batch_file *file) {
    int number = ug_set_find(&watch->input_paths, file->path, strlen(file->path));
    const input *item = number < 0 ? NULL : &watch->inputs.items[number];
    return item && item->current && item->setting == file->setting ? item : NULL;
}

bool ug_watch_recall(const ug_watch *watch, ug_batch_file *file) {
    const input *item = find_current(watch, file);
    if (!item)
        return false;
    ug_arena *arena = &file->result.arena;
    for (uint32_t i = 0; i < item->read.count; i++)
        UG_PUSH(arena, &file->result.dependencies, item->read.items[i]);
    ug_source *source = UG_NEW(arena, ug_source, 1);
    source->path = file->path;
    ug_compiled_list *materials = &file->result.materials;
    materials->capacity = materials->count = item->materials.count;
    materials->items = UG_NEW(arena, ug_compiled, materials->count);
    for (uint32_t i = 0; i < materials->count; i++) {
        materials->items[i].name = item->materials.items[i].name;
        materials->items[i].where = (ug_location){source, item->materials.items[i].line};
    }
    return true;
}

bool ug_watch_has_seen(const ug_watch *watch, const ug_batch_file *file) {
    return find_current(watch, file) != NULL;
}

bool ug_watch_is_relisted(const ug_watch *watch) {
    return watch->is_relisted;
}

/* A project file that appears in any folder above the input could take over. */
static void watch_for_projects(ug_watch *watch, input *item, const char *path) {
    ug_arena *arena = &watch->round_arena;
    const char *folder = ug_real_path(arena, ug_path_folder(arena, path));
    while (folder) {
        const char *candidate = ug_path_join(arena, folder, "underglow.lua");
        UG_PUSH(&item->arena, &item->dependencies, ug_watcher_add_file(watch->watcher, candidate));
        const char *above = ug_path_folder(arena, folder);
        bool is_last = ug_file_kind_of(candidate) != UG_MISSING || strcmp(above, ".") == 0 ||
                       strlen(above) >= strlen(folder);
        folder = is_last ? NULL : above;
    }
}

void ug_watch_remember(ug_watch *watch, ug_batch_file *file) {
    if (file->provenance >= UG_RECORDED && find_current(watch, file))
        return;
    uint32_t number = ug_set_add(&watch->input_paths, file->path, strlen(file->path));
    if (number == watch->inputs.count)
        UG_PUSH(&watch->arena, &watch->inputs, (input){0});
    input *item = &watch->inputs.items[number];
    ug_arena_free(&item->arena);
    *item = (input){.setting = file->setting};
    const ug_strings *read = &file->result.dependencies;
    for (uint32_t i = 0; i < read->count; i++) {
        UG_PUSH(&item->arena, &item->dependencies,
                ug_watcher_add_file(watch->watcher, read->items[i]));
        UG_PUSH(&item->arena, &item->read, ug_copy_string(&item->arena, read->items[i]));
    }
    watch_for_projects(watch, item, file->path);
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        const ug_compiled *material = &file->result.materials.items[i];
        UG_PUSH(&item->arena, &item->materials,
                ((claim){ug_copy_string(&item->arena, material->name), material->where.line}));
    }
    item->current = !file->failed;
    watch->compiled_count += file->provenance < UG_RECORDED;
}

/* Returns whether they are other files than before. */
static bool list_inputs(ug_watch *watch) {
    ug_arena_free(&watch->listing_arena);
    watch->found = ug_find_inputs(&watch->listing_arena, watch->desc->paths, watch->desc->flags);
    const ug_inputs *found = &watch->found;
    for (uint32_t i = 0; i < found->folders.count; i++)
        ug_watcher_add_folder(watch->watcher, found->folders.items[i]);
    for (uint32_t i = 0; i < watch->desc->paths->count; i++)
        ug_watcher_add_file(watch->watcher, watch->desc->paths->items[i]);

    ug_strings files = found->files;
    uint64_t listing = 1;
    for (uint32_t i = 0; i < files.count; i++)
        listing = ug_hash(listing, files.items[i], strlen(files.items[i]) + 1);
    for (uint32_t i = 0; i < found->shaders.count; i++) {
        const ug_shader_file *shader = &found->shaders.items[i];
        listing = ug_hash(listing, shader->how.name, strlen(shader->how.name) + 1);
        listing = ug_hash(listing, shader->path, strlen(shader->path) + 1);
    }
    bool changed = listing != watch->listing;
    watch->listing = listing;
    return changed;
}

/* Returns whether there is anything to do. */
static bool take_stock(ug_watch *watch) {
    /* What a file holds decides whether it is a shader, so a save may change those. */
    bool is_sound = !watch->desc->flags->in_folders && watch->found.files.count &&
                    !watch->found.diagnostics.error_count;
    bool changed = !(is_sound && ug_watcher_saw_only_saves(watch->watcher)) && list_inputs(watch);
    watch->is_relisted = changed;
    for (uint32_t i = 0; i < watch->inputs.count; i++) {
        input *item = &watch->inputs.items[i];
        for (uint32_t j = 0; j < item->dependencies.count; j++) {
            if (ug_watcher_changed(watch->watcher, item->dependencies.items[j])) {
                item->current = false;
                changed = true;
            }
        }
    }
    return changed;
}

static void run_rounds(void *context) {
    ug_watch *watch = context;
    ug_arena *arena = &watch->round_arena;
    ug_diagnostics diagnostics = {.arena = &watch->arena};
    watch->watcher = ug_watcher_start(&watch->arena);
    if (!watch->watcher)
        ug_report(&diagnostics, UG_ERROR, (ug_location){0}, "cannot start watching files");
    for (bool going = watch->watcher; going;
         going = ug_watcher_wait(watch->watcher, &diagnostics)) {
        uint64_t start = uv_hrtime();
        if (take_stock(watch)) {
            watch->compiled_count = 0;
            bool built = watch->desc->build(watch->desc->settings, arena, &watch->found, watch);
            watch->desc->announce(arena, watch->compiled_count, (double)(uv_hrtime() - start) / 1e6,
                                  built);
        }
        ug_arena_free(arena);
    }
    watch->desc->report(&diagnostics);
    watch->failed = diagnostics.error_count > 0;
}

bool ug_run_builds(ug_arena *arena, const ug_watch_desc *desc) {
    if (!desc->announce) {
        const ug_inputs inputs = ug_find_inputs(arena, desc->paths, desc->flags);
        return desc->build(desc->settings, arena, &inputs, NULL);
    }
    ug_watch watch = {.desc = desc};
    watch.input_paths.arena = &watch.arena;
    bool had_memory = ug_guard(run_rounds, &watch);
    if (watch.watcher)
        ug_watcher_stop(watch.watcher);
    for (uint32_t i = 0; i < watch.inputs.count; i++)
        ug_arena_free(&watch.inputs.items[i].arena);
    ug_arena_free(&watch.round_arena);
    ug_arena_free(&watch.listing_arena);
    ug_arena_free(&watch.arena);
    if (!had_memory)
        ug_out_of_memory();
    return !watch.failed;
}
