#include <string.h>

#include "compiler/lua/run.h"
#include "compiler/support/files.h"
#include "compiler/support/trail.h"

/* Calls the first template with `ir`, the file's name and whether there is a project. */
static int boot(lua_State *L) {
    const ug_loader *loader = ug_run_of(L)->loader;
    ug_push_template(L, "language/boot");
    lua_createtable(L, 0, 64);
    ug_open_locations(L);
    ug_open_values(L);
    ug_open_nodes(L);
    ug_open_control(L);
    ug_open_declarations(L);
    ug_open_contract(L);
    ug_open_hand_over(L);
    ug_open_sources(L);
    ug_open_glsl(L);
    ug_open_shaders(L);
    ug_open_options(L);
    ug_open_engine(L);
    lua_pushboolean(L, loader->desc->views);
    lua_setfield(L, -2, "wants_views");
    lua_pushboolean(L, loader->desc->specimens);
    lua_setfield(L, -2, "wants_specimens");
    lua_pushboolean(L, loader->is_stand_in);
    lua_setfield(L, -2, "wants_stand_in");
    lua_pushglobaltable(L);
    lua_pushstring(L, ug_path_name(loader->desc->path));
    lua_pushboolean(L, loader->first_module > 1);
    lua_call(L, 4, 0);
    return 0;
}

static void run_guarded(void *context) {
    ug_run *run = context;
    run->graph = ug_graph_create(&run->arena, 511);
    run->loader->sandbox.nursery = ug_reserve(&run->arena, UG_NURSERY_SIZE, 1);
    run->L = ug_sandbox_open(&run->loader->sandbox);
    if (!run->L)
        ug_out_of_memory();
    run->loader->sandbox.on_refusal = ug_note_refusal;
    lua_pushcfunction(run->L, ug_locate_error);
    lua_pushcfunction(run->L, boot);
    if (lua_pcall(run->L, 0, 0, 1) != LUA_OK) {
        ug_sandbox_note_error(run->L);
        ug_report_lua_error(run);
    }
}

static void note_options(const ug_loader *loader, uint32_t values) {
    ug_buffer list = {.arena = loader->arena};
    for (uint32_t i = 0; i < loader->options.count; i++)
        if (values >> i & 1)
            ug_buffer_print(&list, " '%s'", loader->options.items[i]);
    if (values && !loader->sandbox.exceeded)
        ug_report(loader->diagnostics, UG_NOTE, (ug_location){loader->unit->source, 0},
                  "with these options on:%s", ug_buffer_text(&list));
}

static bool run_file(ug_loader *loader) {
    uint32_t errors = loader->diagnostics->error_count;
    ug_run run = {.loader = loader, .choice = loader->choices.items[loader->run_index]};
    loader->sandbox.owner = &run;
    loader->sandbox.arenas[0] = loader->arena;
    loader->sandbox.arenas[1] = &run.arena;
    bool had_memory = ug_guard(run_guarded, &run);
    if (run.L)
        ug_sandbox_close(run.L);
    ug_arena_free(&run.arena);
    loader->sandbox.owner = loader->sandbox.nursery = NULL;
    loader->sandbox.arenas[1] = NULL;
    if (!had_memory)
        ug_out_of_memory();
    if (loader->diagnostics->error_count == errors)
        return true;
    note_options(loader, run.choice.values);
    return false;
}

/* Named from the material's own path while that lasts, so that messages stay short. */
static const char *search_above(ug_arena *arena, const char *path) {
    const char *folder = ug_path_folder(arena, path);
    const char *real = ug_real_path(arena, folder);
    while (real) {
        const char *candidate = ug_path_join(arena, folder, "underglow.lua");
        if (ug_file_kind_of(candidate) != UG_MISSING)
            return candidate;
        const char *above = ug_path_folder(arena, real);
        if (strlen(above) >= strlen(real) || strcmp(above, ".") == 0)
            break;
        real = above;
        folder = ug_path_folder(arena, folder);
        const char *reached = ug_real_path(arena, folder);
        folder = reached && strcmp(reached, real) == 0 ? folder : real;
    }
    return NULL;
}

const char *ug_find_project(ug_arena *arena, const char *path) {
    ug_trail *trail = ug_follow_trail(NULL);
    const char *found = search_above(arena, path);
    ug_follow_trail(trail);
    return found;
}

static bool add_root_source(ug_loader *loader, const char *path, ug_bytes text) {
    const char *problem = ug_add_source(loader, path, text);
    if (problem)
        return ug_report(loader->diagnostics, UG_ERROR, UG_FILE(path), "cannot read it: %s",
                         problem);
    UG_PUSH(loader->arena, &loader->roots, ug_path_folder(loader->arena, path));
    loader->first_module++;
    return true;
}

static bool load(ug_arena *arena, const ug_load_desc *desc, bool is_stand_in, ug_unit *unit,
                 ug_strings *dependencies, ug_diagnostics *diagnostics) {
    const ug_set empty = {.arena = arena};
    *unit = (ug_unit){.profile = ug_profiles[0], .names = empty};
    ug_loader loader = {.arena = arena,
                        .desc = desc,
                        .is_stand_in = is_stand_in,
                        .unit = unit,
                        .diagnostics = diagnostics,
                        .dependencies = dependencies,
                        .module_paths = empty,
                        .library_texts = empty,
                        .shader_keys = empty,
                        .parameters = empty,
                        .textures = empty,
                        .buffers = empty,
                        .strips = empty,
                        .comparisons = empty};
    const char *project = desc->project ? desc->project : ug_find_project(arena, desc->path);
    if (!add_root_source(&loader, desc->path, desc->text) ||
        (project && !add_root_source(&loader, project, (ug_bytes){0})))
        return false;
    for (uint32_t i = 0; desc->lone && i < desc->lone->folders.count; i++)
        UG_PUSH(arena, &loader.roots, desc->lone->folders.items[i]);
    unit->source = loader.sources.items[0];
    unit->project = project ? loader.sources.items[1] : NULL;
    UG_PUSH(arena, &loader.choices, (ug_option_choice){0});
    for (; loader.run_index < loader.choices.count; loader.run_index++)
        if (!run_file(&loader))
            return false;
    ug_report_unused_comparisons(&loader);
    ug_finish_materials(&loader);
    return true;
}

bool ug_load(ug_arena *arena, const ug_load_desc *desc, ug_unit *unit, ug_strings *dependencies,
             ug_diagnostics *diagnostics) {
    if (!load(arena, desc, false, unit, dependencies, diagnostics))
        return false;
    if (!desc->pictures || !unit->contract.needs_stand_in)
        return true;
    ug_unit *stand_in = UG_NEW(arena, ug_unit, 1);
    ug_diagnostics *errors = UG_NEW(arena, ug_diagnostics, 1);
    errors->arena = arena;
    if (load(arena, desc, true, stand_in, &(ug_strings){0}, errors))
        unit->stand_in = stand_in;
    else
        unit->stand_in_errors = errors;
    return true;
}
