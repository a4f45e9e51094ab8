/* Where Lua code comes from: users' files, and the embedded templates. */
#include <string.h>

#include "compiler/lua/run.h"
#include "compiler/lua/templates.h"
#include "compiler/support/files.h"

enum { LARGEST_SOURCE = 16 << 20 };

static const char *check_text(ug_bytes text) {
    const unsigned char *bytes = text.data;
    if (text.size >= 2 && bytes[0] + bytes[1] == 0xfe + 0xff)
        return "it is saved as UTF-16; save it as UTF-8";
    if (text.size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
        !bytes[1] == !bytes[3])
        return "it looks like UTF-16; save it as UTF-8";
    if (text.size && (memchr(bytes, 0, text.size) || bytes[0] == LUA_SIGNATURE[0]))
        return "it is a binary file, not Lua source";
    return text.size > LARGEST_SOURCE ? "it is larger than the limit of 16 MiB" : NULL;
}

const char *ug_add_source(ug_loader *loader, const char *path, ug_bytes text) {
    static const char mark[] = "\xef\xbb\xbf";
    ug_arena *arena = loader->arena;
    path = ug_copy_string(arena, path);
    const char *problem = NULL;
    if (text.data) {
        text.data = ug_copy(arena, text.data, text.size);
    } else {
        UG_PUSH(arena, loader->dependencies, path);
        problem = ug_read_file(arena, path, LARGEST_SOURCE, &text);
    }
    problem = problem ? problem : check_text(text);
    if (problem)
        return problem;
    const char *start = text.data;
    start += strncmp(start, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    ug_source *source = UG_NEW(arena, ug_source, 1);
    *source = (ug_source){path, start};
    UG_PUSH(arena, &loader->sources, source);
    return NULL;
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

static bool is_inside(ug_arena *arena, const ug_loader *loader, const char *real_path) {
    for (uint32_t i = 0; i < loader->roots.count; i++) {
        const char *root = ug_real_path(arena, loader->roots.items[i]);
        size_t length = root ? strlen(root) : 0;
        if (root && strncmp(root, real_path, length) == 0 &&
            (length == 1 || real_path[length] == '/' || real_path[length] == '\\'))
            return true;
    }
    return false;
}

static int push_module(lua_State *L, const char *path, const char *real_path) {
    ug_run *run = ug_run_of(L);
    ug_loader *loader = run->loader;
    if (!is_inside(&run->arena, loader, real_path))
        return luaL_error(L,
                          "cannot require '%s': it is outside the project; add its folder to "
                          "the project's 'paths'",
                          path);
    int number = ug_set_find(&loader->module_paths, real_path, strlen(real_path));
    if (number < 0) {
        const char *problem = ug_add_source(loader, path, (ug_bytes){0});
        if (problem)
            return luaL_error(L, "cannot require '%s': %s", path, problem);
        number = (int)ug_set_add(&loader->module_paths, real_path, strlen(real_path));
    }
    lua_pushinteger(L, (lua_Integer)loader->first_module + number);
    return 1;
}

/* ir.find_module(file): the number of the source, which is read if it is new. */
static int find_module(lua_State *L) {
    ug_run *run = ug_run_of(L);
    const ug_loader *loader = run->loader;
    const char *file = luaL_checkstring(L, 1);
    ug_sandbox_charge(L, 5000 + 10 * strlen(file) * loader->roots.count);
    ug_buffer tried = {.arena = &run->arena};
    for (uint32_t i = 0; i < loader->roots.count; i++) {
        const char *path = ug_path_join(&run->arena, loader->roots.items[i], file);
        const char *real_path = ug_real_path(&run->arena, path);
        if (real_path)
            return push_module(L, path, real_path);
        UG_PUSH(loader->arena, loader->dependencies, ug_copy_string(loader->arena, path));
        if (ug_strings_find(&loader->roots, loader->roots.items[i]) == (int)i)
            ug_buffer_print(&tried, "%s'%s'", i ? " or " : "", path);
    }
    return luaL_error(L, "cannot find the module: there is no %s", ug_buffer_text(&tried));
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
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    lua_pushstring(L, found->template_name);
    return 1;
}

/* ir.is_space(name): whether the templates define fields in a global of that name. */
static int is_space(lua_State *L) {
    const char *prefix = lua_pushfstring(L, "%s.", luaL_checkstring(L, 1));
    const ug_export *found = ug_exports;
    while (found->name && strncmp(found->name, prefix, strlen(prefix)) != 0)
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
