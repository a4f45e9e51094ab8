/* Where Lua code comes from: users' files, and the embedded templates. */
#include <string.h>

#include "compiler/lua/run.h"
#include "compiler/lua/templates.h"
#include "compiler/support/files.h"
#include "compiler/support/source.h"
#include "compiler/support/text.h"

const char *ug_add_source(ug_loader *loader, const char *path, ug_bytes text) {
    ug_arena *arena = loader->arena;
    if (!text.data)
        UG_PUSH(arena, loader->dependencies, ug_copy_string(arena, path));
    ug_source *source = NULL;
    if (ug_path_has_extension(path, ".spv")) /* It has no text; `shader` reads it. */
        text = (ug_bytes){"", 0};
    const char *problem = ug_read_source(arena, path, text, &source);
    if (!problem)
        UG_PUSH(arena, &loader->sources, source);
    return problem;
}

/* ir.load(source, environment): the source as a function. */
static int load(lua_State *L) {
    const ug_loader *loader = ug_run_of(L)->loader;
    uint32_t index = (uint32_t)luaL_checkinteger(L, 1);
    luaL_argcheck(L, index < loader->sources.count, 1, "no such source");
    const char *text = loader->sources.items[index]->text;
    ug_sandbox_charge(L, strlen(text));
    if (luaL_loadbufferx(L, text, strlen(text), ug_push_chunk_name(L, index), "t") != LUA_OK)
        return lua_error(L);
    lua_pushvalue(L, 2);
    lua_setupvalue(L, -2, 1);
    return 1;
}

static bool lies_in(ug_arena *arena, const char *folder, const char *real_path) {
    const char *root = ug_real_path(arena, folder);
    size_t length = root ? strlen(root) : 0;
    return root && strncmp(root, real_path, length) == 0 &&
           (length == ug_path_root(root) || real_path[length] == '/');
}

/* A build system's sandbox is a tree of links to the project's files. So a root also counts as seen
 * from where the file that it comes from really is. */
static const char *linked_root(ug_arena *arena, const ug_loader *loader, uint32_t index) {
    const char *file = loader->sources.items[index > 0 && loader->first_module > 1]->path;
    const char *real = ug_real_path(arena, file), *root = loader->roots.items[index];
    if (!real)
        return root;
    const char *folder = ug_path_folder(arena, file);
    const char *way = ug_path_from(arena, folder, ug_path_join(arena, root, "."));
    return ug_path_join(arena, ug_path_folder(arena, real), way);
}

static bool is_inside(ug_arena *arena, const ug_loader *loader, const char *real_path) {
    for (uint32_t i = 0; i < 2 * loader->roots.count; i++) {
        uint32_t index = i % loader->roots.count;
        if (lies_in(arena, i == index ? loader->roots.items[i] : linked_root(arena, loader, index),
                    real_path))
            return true;
    }
    return false;
}

static const char *open_source(ug_run *run, const char *path, const char *real_path,
                               uint32_t *index) {
    ug_loader *loader = run->loader;
    if (!loader->desc->lone && !is_inside(&run->arena, loader, real_path))
        return ug_format_string(
            &run->arena, "'%s' is outside the project; add its folder to the project's 'paths'",
            path);
    bool is_new = ug_set_find(&loader->module_paths, real_path, strlen(real_path)) < 0;
    const char *problem = is_new ? ug_add_source(loader, path, (ug_bytes){0}) : NULL;
    if (!problem)
        *index =
            loader->first_module + ug_set_add(&loader->module_paths, real_path, strlen(real_path));
    return problem;
}

const char *ug_find_source(ug_run *run, const char *folder, const char *file, uint32_t *index) {
    const ug_loader *loader = run->loader;
    ug_strings tried = {0};
    ug_buffer message = {.arena = &run->arena};
    for (uint32_t i = folder ? 0 : 1; i <= loader->roots.count; i++) {
        const char *path = ug_path_join(&run->arena, i ? loader->roots.items[i - 1] : folder, file);
        const char *real_path = ug_real_path(&run->arena, path);
        if (real_path)
            return open_source(run, path, real_path, index);
        if (ug_strings_find(&tried, path) >= 0)
            continue;
        ug_buffer_print(&message, "%s '%s'", tried.count ? " or" : "there is no", path);
        UG_PUSH(&run->arena, &tried, path);
        UG_PUSH(loader->arena, loader->dependencies, ug_copy_string(loader->arena, path));
    }
    return message.data;
}

/* ir.find_module(file): the number of the source. */
static int find_module(lua_State *L) {
    ug_run *run = ug_run_of(L);
    const char *file = luaL_checkstring(L, 1);
    ug_sandbox_charge(L, 5000 + 10 * strlen(file) * run->loader->roots.count);
    uint32_t index = 0;
    const char *problem = ug_find_source(run, NULL, file, &index);
    if (problem)
        return luaL_error(L, "cannot require '%s': %s", file, problem);
    lua_pushinteger(L, index);
    return 1;
}

void ug_push_template(lua_State *L, const char *name) {
    const ug_template *found = ug_templates;
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    if (luaL_loadbufferx(L, (const char *)found->code, found->size, name, "b") != LUA_OK)
        lua_error(L);
}

/* ir.template(name): the template as a function. */
static int template(lua_State *L) {
    ug_push_template(L, luaL_checkstring(L, 1));
    return 1;
}

/* ir.provider(name): the template that defines a global or a field, or nil. */
static int provider(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    const ug_export *found = ug_exports;
    while (found->name && (*found->name != *name || strcmp(found->name, name) != 0))
        found++;
    lua_pushstring(L, found->template_name);
    return 1;
}

/* ir.is_space(name): whether the templates define fields in a global of that name. */
static int is_space(lua_State *L) {
    const char *prefix = lua_pushfstring(L, "%s.", luaL_checkstring(L, 1));
    const ug_export *found = ug_exports;
    while (found->name && (*found->name != *prefix || !ug_starts_with(found->name, prefix)))
        found++;
    lua_pushboolean(L, found->name != NULL);
    return 1;
}

/* ir.exports(): the names that have a provider. */
static int exports(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; ug_exports[i].name; i++) {
        lua_pushstring(L, ug_exports[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void ug_open_sources(lua_State *L) {
    static const luaL_Reg functions[] = {{"load", load},
                                         {"find_module", find_module},
                                         {"template", template},
                                         {"provider", provider},
                                         {"exports", exports},
                                         {"is_space", is_space},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
