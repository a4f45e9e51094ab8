/* `glsl [[ ... ]]`: compiles functions once for a file, and calls them on Lua's values. */
#include <string.h>

#include "compiler/import/import.h"
#include "compiler/ir/textures.h"
#include "compiler/lua/run.h"
#include "compiler/support/names.h"
#include "compiler/support/source.h"

enum { STEPS_TO_COMPILE = 500000, STEPS_PER_WORK = 10 };

/* ---- Compiling ------------------------------------------------------------------------------ */

/* Where a string's first line is: Lua knows only the line of the call that it is passed to. */
static ug_location find_string(ug_arena *arena, ug_location call, const char *text) {
    size_t blank = strspn(text, "\n");
    const char *first = ug_copy(arena, text + blank, strcspn(text + blank, "\n"));
    const char *from = ug_source_line(call.source, call.line);
    const char *found = from ? strstr(from, first) : NULL;
    if (!found) {
        found = strstr(call.source->text, first);
        from = call.source->text;
        call.line = found ? 1 : call.line;
    }
    while (found && (from = ug_source_line(&(ug_source){.text = from}, 2)) && from <= found)
        call.line++;
    call.line -= found && call.line > blank ? (uint32_t)blank : 0;
    return call;
}

static const ug_library *compile(lua_State *L, ug_location start, const char *text) {
    ug_run *run = ug_run_of(L);
    ug_loader *loader = run->loader;
    ug_sandbox_charge(L, STEPS_TO_COMPILE + 100 * strlen(text));
    char *whole = ug_format_string(&run->arena, "%s\nvoid main() {}\n", text);
    ug_unify_line_ends(whole);
    const ug_code_desc desc = {
        .shader = {.file.text = whole, .stage = UG_FRAGMENT_SHADER, .is_library = true},
        .start = start,
        .include = ug_find_include,
        .context = run};
    ug_library *library = UG_NEW(loader->arena, ug_library, 1);
    ug_diagnostics messages = {.arena = &run->arena};
    bool compiled = ug_compile_code(loader->arena, &desc, &library->code, &messages);
    ug_diagnostics_merge(loader->diagnostics, &messages);
    if (!compiled)
        ug_sandbox_stop(L, UG_ALREADY_REPORTED);
    ug_open_library(loader->arena, library);
    return library;
}

/* ir.compile_glsl(text, file): the library's number, and the names of its functions in order. */
static int compile_glsl(lua_State *L) {
    ug_run *run = ug_run_of(L);
    ug_loader *loader = run->loader;
    ug_location start = ug_location_of(loader, ug_current_place(L));
    const char *text = lua_tostring(L, 1);
    if (text) {
        ug_sandbox_charge(L, strlen(text) + strlen(start.source->text) / 8);
        start = find_string(&run->arena, start, text);
    } else {
        const char *problem =
            ug_find_include(run, luaL_checkstring(L, 2), start.source, &start.source);
        if (problem)
            return luaL_error(L, "cannot read '%s': %s", lua_tostring(L, 2), problem);
        start.line = 1;
        text = start.source->text;
    }
    const char *key = lua_pushfstring(L, "%s:%d:%s", start.source->path, (int)start.line, text);
    int number = ug_set_find(&loader->library_texts, key, strlen(key));
    if (number < 0) {
        const ug_library *library = compile(L, start, text);
        UG_PUSH(loader->arena, &loader->libraries, library);
        number = (int)ug_set_add(&loader->library_texts, key, strlen(key));
    }
    const ug_library *library = loader->libraries.items[number];
    lua_pushinteger(L, number);
    lua_newtable(L);
    for (uint32_t i = 0; i < library->functions.count; i++) {
        lua_pushstring(L, library->functions.items[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

/* ---- Calling -------------------------------------------------------------------------------- */

enum { LIBRARY = 1, NAME, TEXTURES, FIRST_ARGUMENT };

typedef struct conversion {
    lua_State *L;
    bool exact;          /* Scalars do not broadcast, nor ints become floats. */
    const char *problem; /* A phrase, after the parameter's name. */
} conversion;

static bool read_leaf(conversion *c, ug_ir_type type, ug_object *object) {
    ug_graph *graph = ug_run_of(c->L)->graph;
    ug_ref given = ug_to_value(c->L, -1);
    /* As in GLSL, a whole number suits an int better than a uint. */
    ug_ir_type scalar = ug_scalar_of(type);
    if (lua_isinteger(c->L, -1) && (scalar == UG_INT || (scalar == UG_UINT && !c->exact)) &&
        ug_integer_holds(scalar, lua_tonumber(c->L, -1)))
        given = ug_filled(graph, scalar, lua_tonumber(c->L, -1));
    if (given && (!c->exact || ug_type_of(graph, given) == type))
        object->leaf = ug_coerce(graph, given, type);
    c->problem = ug_type_name(type);
    return object->leaf;
}

static bool read_sampler(conversion *c, const ug_glsl_type *shape, ug_object *object) {
    const ug_unit *unit = ug_run_of(c->L)->loader->unit;
    lua_pushvalue(c->L, -1);
    uint32_t index =
        lua_rawget(c->L, TEXTURES) == LUA_TNUMBER ? (uint32_t)lua_tointeger(c->L, -1) : UINT32_MAX;
    lua_pop(c->L, 1);
    object->texture = index + 1;
    c->problem = "texture of the sampler's kind and type";
    const ug_texture *given =
        index < unit->textures.count ? &unit->textures.items[index].texture : NULL;
    return given && given->kind == shape->sampler && ug_texel_type_of(given->type) == shape->leaf;
}

/* From the value on top of the stack. Null if it does not fit. */
static const ug_object *read_object(conversion *c, const ug_glsl_type *shape) {
    lua_State *L = c->L;
    ug_arena *arena = &ug_run_of(L)->arena;
    ug_object *object = UG_NEW(arena, ug_object, 1);
    luaL_checkstack(L, 4, NULL);
    ug_sandbox_charge(L, 20 + (uint64_t)shape->count);
    if (shape->kind == UG_GLSL_LEAF)
        return read_leaf(c, shape->leaf, object) ? object : NULL;
    if (shape->kind == UG_GLSL_SAMPLER)
        return read_sampler(c, shape, object) ? object : NULL;
    c->problem =
        shape->kind ? "table" : "type that materials have, which a double or a 1D sampler is not";
    if (!shape->kind || !lua_istable(L, -1))
        return NULL;
    *object =
        (ug_object){.count = shape->count, .items = UG_NEW(arena, const ug_object *, shape->count)};
    for (uint32_t i = 0; i < shape->count; i++) {
        if (shape->kind == UG_GLSL_STRUCT)
            lua_getfield(L, -1, shape->names[i]);
        else
            lua_geti(L, -1, i + 1);
        object->items[i] = read_object(c, shape->items[shape->kind == UG_GLSL_STRUCT ? i : 0]);
        lua_pop(L, 1);
        if (!object->items[i]) {
            const char *part = shape->kind == UG_GLSL_STRUCT ? shape->names[i] : "each item";
            c->problem = ug_format_string(arena, "table with, as %s, a %s", part, c->problem);
            return NULL;
        }
    }
    return object;
}

static void push_object(lua_State *L, const ug_glsl_type *shape, const ug_object *object) {
    luaL_checkstack(L, 4, NULL);
    if (object->leaf) {
        ug_push_value(L, object->leaf);
        return;
    }
    lua_newtable(L);
    for (uint32_t i = 0; i < object->count; i++) {
        push_object(L, shape->items[shape->kind == UG_GLSL_STRUCT ? i : 0], object->items[i]);
        if (shape->kind == UG_GLSL_STRUCT)
            lua_setfield(L, -2, shape->names[i]);
        else
            lua_rawseti(L, -2, i + 1);
    }
}

/* Null if the arguments fit, else why they do not. */
static const char *read_arguments(conversion *c, ug_call *call, uint32_t given) {
    const ug_function *function = call->function;
    call->arguments = UG_NEW(call->arena, const ug_object *, function->parameters.count);
    if (c->exact && given != function->parameters.count)
        return "";
    for (uint32_t i = 0; i < function->parameters.count && i < given; i++) {
        lua_pushvalue(c->L, FIRST_ARGUMENT + (int)i);
        call->arguments[i] = read_object(c, function->parameters.items[i]);
        lua_pop(c->L, 1);
        if (!call->arguments[i])
            return ug_format_string(call->arena, "the argument '%s' of %s must be a %s",
                                    function->parameter_names.items[i], function->name, c->problem);
    }
    return NULL;
}

/* Takes the overload that fits exactly, else the first that fits. */
static void choose_overload(lua_State *L, ug_call *call, uint32_t given) {
    const char *problem = "no such function";
    for (int exact = 1; exact >= 0; exact--) {
        for (uint32_t i = 0; i < call->library->functions.count; i++) {
            call->function = &call->library->functions.items[i];
            if (strcmp(call->function->name, luaL_checkstring(L, NAME)) != 0)
                continue;
            problem = read_arguments(&(conversion){L, exact, NULL}, call, given);
            if (!problem)
                return;
        }
    }
    luaL_error(L, "%s", problem);
}

static ug_ref call_language(void *context, const char *name, const ug_ref *operands,
                            uint32_t count) {
    lua_State *L = context;
    lua_getglobal(L, name);
    for (uint32_t i = 0; i < count; i++)
        ug_push_value(L, operands[i]);
    lua_call(L, (int)count, 1);
    ug_ref result = ug_check_value(L, -1);
    lua_pop(L, 1);
    return result;
}

/* ir.call_glsl(library, name, textures, ...): what the function returns, then its outputs, which
 * are the parameters past the arguments. `textures` gives each texture's number. */
static int call_glsl(lua_State *L) {
    ug_run *run = ug_run_of(L);
    uint32_t number = (uint32_t)luaL_checkinteger(L, LIBRARY);
    luaL_argcheck(L, number < run->loader->libraries.count, LIBRARY, "no such library");
    int top = lua_gettop(L);
    uint32_t given = (uint32_t)(top - TEXTURES);
    ug_call call = {&run->arena,
                    ug_begin_nodes(L),
                    run->loader->libraries.items[number],
                    .call_language = call_language,
                    .context = L,
                    .loop_depth = run->open_loops};
    choose_overload(L, &call, given);
    run->loader->unit->imports_code = true;
    bool imported = ug_import_call(&call);
    ug_sandbox_charge(L, STEPS_PER_WORK * (uint64_t)call.work);
    if (!imported) {
        ug_report(run->loader->diagnostics, UG_ERROR, call.where, "%s", call.problem);
        return ug_sandbox_stop(L, UG_ALREADY_REPORTED);
    }
    const ug_function *function = call.function;
    if (call.result)
        push_object(L, function->result, call.result);
    for (uint32_t i = given; i < function->parameters.count; i++) {
        if (!call.arguments[i])
            return luaL_error(L, "%s needs the argument '%s'", function->name,
                              function->parameter_names.items[i]);
        push_object(L, function->parameters.items[i], call.arguments[i]);
    }
    return lua_gettop(L) - top;
}

void ug_open_glsl(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"compile_glsl", compile_glsl}, {"call_glsl", call_glsl}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
