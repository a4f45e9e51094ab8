#include <string.h>

#include "compiler/build/outputs.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/cli/starter.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"

static const char DEFINITIONS[] = ".underglow/definitions.lua";
static const char MATERIAL[] = "materials/stone.lua";
static const char PROJECT[] = "underglow.lua";
static const char SETTINGS[] = ".luarc.json";

/* What shows the scene, in the order of the flag's choices. */
static const char *const LAUNCHES[] = {"godot", "npm start", "make"};

typedef struct setup {
    ug_arena *arena;
    const char *folder;
    const char *engine; /* Or null. */
    ug_diagnostics diagnostics;
} setup;

static const char *path_of(const setup *s, const char *name) {
    return ug_path_join(s->arena, s->folder, name);
}

/* A link that leads nowhere is in its folder's list, and is the user's too. */
static bool is_taken(const setup *s, const char *name) {
    const char *path = path_of(s, name);
    ug_strings names = {0};
    return ug_file_kind_of(path) != UG_MISSING ||
           (!ug_list_folder(s->arena, ug_path_folder(s->arena, path), &names) &&
            ug_strings_find(&names, ug_path_name(path)) >= 0);
}

static bool write_text(setup *s, const char *name, const unsigned char *text) {
    const char *path = path_of(s, name);
    if (!ug_save_file(path, (ug_bytes){text, strlen((const char *)text)}, &s->diagnostics))
        return false;
    ug_print(ug_format_string(s->arena, "wrote %s\n", path));
    return true;
}

static bool keep(const setup *s, const char *name, const char *advice) {
    ug_print(ug_format_string(s->arena, "kept  %s%s\n", path_of(s, name), advice));
    return true;
}

static bool write_definitions(setup *s) {
    static const char mark[] = "---@meta underglow";
    const char *path = path_of(s, DEFINITIONS);
    ug_bytes old;
    if (is_taken(s, DEFINITIONS) &&
        (ug_read_file(s->arena, path, 1 << 24, &old) || !strstr((const char *)old.data, mark)))
        return ug_report(&s->diagnostics, UG_ERROR, UG_FILE(path),
                         "'init' did not write this, so it will not replace it; move it away");
    return write_text(s, DEFINITIONS, ug_starter_definitions);
}

/* LuaLS reads the second name only if there is no file of the first. */
static bool write_settings(setup *s) {
    const char *name = is_taken(s, SETTINGS) ? SETTINGS : ".luarc.jsonc";
    return is_taken(s, name) ? keep(s, name, "; its workspace.library must list \".underglow\"")
                             : write_text(s, SETTINGS, ug_starter_settings);
}

static bool write_new(setup *s, const char *name, const unsigned char *text) {
    return is_taken(s, name) ? keep(s, name, "") : write_text(s, name, text);
}

static const unsigned char *project_text(const setup *s) {
    const char *text = (const char *)ug_starter_project;
    const char *keys = strstr(text, "{\n") + 2;
    if (s->engine)
        text = ug_format_string(
            s->arena, "%.*s  engine = \"%s\", -- Costs are those of what is exported.\n%s",
            (int)(keys - text), text, s->engine, keys);
    return (const unsigned char *)text;
}

/* The material is left out of a project that exists, which may lack its class and its tiers. So is
 * the scene that shows it. */
static bool write_project(setup *s) {
    if (is_taken(s, PROJECT))
        return keep(s, PROJECT,
                    s->engine ? ug_format_string(s->arena, "; give it engine = \"%s\"", s->engine)
                              : "");
    for (const ug_starter_file *file = ug_starter_scenes; s->engine && file->engine; file++)
        if (strcmp(file->engine, s->engine) == 0 && !write_new(s, file->name, file->text))
            return false;
    return write_new(s, MATERIAL, ug_starter_material) && write_text(s, PROJECT, project_text(s));
}

static void print_next_steps(const setup *s) {
    ug_print(strcmp(s->folder, ".") == 0
                 ? "\nNext:\n"
                 : ug_format_string(s->arena, "\nNext, in %s:\n", s->folder));
    if (s->engine) {
        ug_print(ug_format_string(
            s->arena, "  underglow export materials -o exported\n  %s\n",
            LAUNCHES[ug_name_index(ug_flags[UG_FLAG_STARTER].choices, s->engine)]));
        return;
    }
    if (is_taken(s, MATERIAL))
        ug_print(ug_format_string(s->arena, "  underglow preview %s -o stone.png\n", MATERIAL));
    ug_print("  underglow check . --baseline baseline.txt --update\n"
             "  underglow check . --baseline baseline.txt --strict\n"
             "  underglow build . -o packs\n");
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    (void)options;
    setup s = {arena,
               arguments->paths.count ? arguments->paths.items[0] : ".",
               arguments->flags[UG_FLAG_STARTER].text,
               {.arena = arena}};
    bool whole = !arguments->flags[UG_FLAG_DEFINITIONS].given;
    bool done = write_definitions(&s) && (!whole || (write_settings(&s) && write_project(&s)));
    if (done && whole)
        print_next_steps(&s);
    ug_print_diagnostics(&s.diagnostics);
    return done ? UG_FINE : UG_FAILED;
}

const ug_command ug_init_command = {
    .name = "init",
    .usage = "[FOLDER]",
    .summary = "start a project",
    .description = "Writes a project file with budgets, a material, and definitions with which\n"
                   "editors complete the language. It replaces none of your files.",
    .flags = {UG_FLAG(STARTER), UG_FLAG(DEFINITIONS), UG_FLAG(HELP)},
    .most_paths = 1,
    .run = run,
};
