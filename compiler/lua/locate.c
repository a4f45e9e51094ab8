/* Finds the line of a user's file to blame. Errors never point into the templates. */
#include <stdlib.h>
#include <string.h>

#include "compiler/lua/run.h"

/* Chunks are named by number: Lua would cut a long path, and output must not depend on one. */
#define USER_CHUNK "file "
#define TEMPLATE_CHUNK "underglow/"

static ug_place make_place(unsigned long source, unsigned long line) {
    return (ug_place)((uint64_t)(source & 0xffffff) << 32 | (uint32_t)line);
}

ug_location ug_location_of(const ug_loader *loader, ug_place place) {
    uint64_t source = (uint64_t)place >> 32;
    source = source < loader->sources.count ? source : 0;
    return (ug_location){loader->sources.items[source], (uint32_t)place};
}

const char *ug_push_chunk_name(lua_State *L, uint32_t source) {
    return lua_pushfstring(L, "=" USER_CHUNK "%d", (int)source);
}

/* ir.at(place, function, ...): what the templates do inside the call is blamed on the place. */
static int call_at(lua_State *L) {
    lua_call(L, lua_gettop(L) - 2, LUA_MULTRET);
    return lua_gettop(L) - 1;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

ug_place ug_current_place(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sf", &frame);
        bool is_at = lua_tocfunction(L, -1) == call_at;
        lua_pop(L, 1);
        if (is_at && lua_getlocal(L, &frame, 1)) {
            ug_place place = lua_tointeger(L, -1);
            lua_pop(L, 1);
            return place;
        }
        if (starts_with(frame.source, "=" USER_CHUNK)) {
            lua_getinfo(L, "l", &frame);
            return make_place(strtoul(frame.source + sizeof USER_CHUNK, NULL, 10),
                              (unsigned long)frame.currentline);
        }
    }
    return 0;
}

ug_graph *ug_begin_nodes(lua_State *L) {
    const ug_run *run = ug_run_of(L);
    run->graph->origin.where = ug_location_of(run->loader, ug_current_place(L));
    return run->graph;
}

static bool is_word(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Past the string or comment that starts here and ends on this line, else past one character. */
static const char *skip_token(const char *at) {
    if (at[0] == '-' && at[1] == '-')
        return at + strcspn(at, "\r\n");
    if (*at != '"' && *at != '\'')
        return at + 1;
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n' && *end != '\r')
        end += end[0] == '\\' && end[1] == *at ? 2 : 1;
    return *end == *at ? end + 1 : end;
}

static bool assigns_key(const char *at, const char *key) {
    if (!starts_with(at, key))
        return false;
    at += strlen(key);
    at += strspn(at, " \t");
    return at[0] == '=' && at[1] != '=';
}

/* Lua knows only the line on which a call starts. This finds, within that call, the line of the
 * shallowest `key =`. */
static ug_place find_key(lua_State *L, ug_place call, const char *key) {
    ug_location where = ug_location_of(ug_run_of(L)->loader, call);
    const char *start = ug_source_line(where.source, where.line);
    ug_place found = call;
    int depth = 0;
    int shallowest = INT32_MAX;
    const char *at = start;
    for (ug_place line = call; at && *at;) {
        if (*at == '\n' || *at == '\r') {
            if (depth <= 0)
                break;
            at = ug_source_line(&(ug_source){.text = at}, 2);
            line++;
            continue;
        }
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        if (depth > 0 && depth < shallowest && (at == start || !is_word(at[-1])) &&
            assigns_key(at, key)) {
            shallowest = depth;
            found = line;
        }
        at = skip_token(at);
    }
    return found;
}

static ug_place place_of_key(lua_State *L, int key) {
    ug_place place = ug_current_place(L);
    return lua_type(L, key) == LUA_TSTRING ? find_key(L, place, lua_tostring(L, key)) : place;
}

/* ir.here(key): the current place, or that of a key in the table being passed there. */
static int here(lua_State *L) {
    lua_pushinteger(L, place_of_key(L, 1));
    return 1;
}

static void push_placed(lua_State *L, ug_place place, const char *message) {
    lua_pushfstring(L, USER_CHUNK "%d:%d: %s", (int)(place >> 32), (int)(uint32_t)place, message);
}

/* ir.fail(message, key) */
static int fail(lua_State *L) {
    push_placed(L, place_of_key(L, 2), luaL_checkstring(L, 1));
    return lua_error(L);
}

/* The rest of a message that starts with a user's chunk and line, or null. */
static const char *read_place(const char *message, ug_place *place) {
    if (!starts_with(message, USER_CHUNK))
        return NULL;
    char *end = NULL;
    unsigned long source = strtoul(message + strlen(USER_CHUNK), &end, 10);
    if (*end != ':')
        return NULL;
    unsigned long line = strtoul(end + 1, &end, 10);
    if (!starts_with(end, ": "))
        return NULL;
    *place = make_place(source, line);
    return end + 2;
}

int ug_locate_error(lua_State *L) {
    const char *message = lua_tostring(L, 1);
    if (!message)
        message = lua_pushfstring(L, "error() was given a %s, not a message", luaL_typename(L, 1));
    if (starts_with(message, TEMPLATE_CHUNK) && strstr(message, ": "))
        message = strstr(message, ": ") + 2;
    ug_place place = ug_current_place(L);
    const char *rest = read_place(message, &place);
    push_placed(L, place, rest ? rest : message);
    return 1;
}

void ug_report_lua_error(const ug_run *run) {
    const ug_loader *loader = run->loader;
    const char *message = lua_type(run->L, -1) == LUA_TSTRING ? lua_tostring(run->L, -1) : "";
    ug_place place = 0;
    const char *rest = read_place(message, &place);
    message = rest ? rest : message;
    message = loader->sandbox.exceeded ? loader->sandbox.exceeded : message;
    const char *hint = strstr(message, "near '<\\")
                           ? ": a character outside ASCII, such as a curly quote or a no-break "
                             "space, can stand only in a string or a comment"
                           : "";
    ug_report(loader->diagnostics, UG_ERROR, ug_location_of(loader, place), "%.2000s%s", message,
              hint);
}

/* ir.suggest(name, candidates) */
static int suggest(lua_State *L) {
    ug_arena *arena = &ug_run_of(L)->arena;
    ug_strings candidates = {0};
    for (int i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        UG_PUSH(arena, &candidates, lua_tostring(L, -1));
    ug_sandbox_charge(L, 1000 * ((uint64_t)candidates.count + 1));
    lua_pushstring(L,
                   ug_suggest(arena, luaL_checkstring(L, 1), candidates.items, candidates.count));
    return 1;
}

/* ir.note(message) */
static int note(lua_State *L) {
    enum { MOST_PRINTS = 1000 };
    ug_loader *loader = ug_run_of(L)->loader;
    if (loader->printed++ < MOST_PRINTS)
        ug_report(loader->diagnostics, UG_NOTE, ug_location_of(loader, ug_current_place(L)),
                  "%.2000s", luaL_checkstring(L, 1));
    return 0;
}

static int call_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* ir.entry(function): the same function, behind one in C. `return f {}` then keeps the caller's
 * frame, and with it the line. */
static int entry(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

void ug_open_locations(lua_State *L) {
    static const luaL_Reg functions[] = {{"at", call_at}, {"here", here},       {"fail", fail},
                                         {"note", note},  {"suggest", suggest}, {"entry", entry},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
