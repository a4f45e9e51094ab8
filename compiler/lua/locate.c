/* Finds the line of a user's file to blame. Errors never point into the templates. */
#include <stdlib.h>
#include <string.h>

#include "compiler/lua/run.h"
#include "compiler/lua/scan.h"
#include "compiler/support/text.h"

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

/* 0 unless the frame, whose source is known, is in a user's file. */
static ug_place place_of_frame(lua_State *L, lua_Debug *frame) {
    const char *number = ug_after(frame->source, "=" USER_CHUNK);
    return number && lua_getinfo(L, "l", frame)
               ? make_place(strtoul(number, NULL, 10), (unsigned long)frame->currentline)
               : 0;
}

void ug_note_refusal(lua_State *L) {
    ug_place place = 0;
    lua_Debug frame;
    for (int level = 0; !place && lua_getstack(L, level, &frame); level++)
        place = lua_getinfo(L, "S", &frame) ? place_of_frame(L, &frame) : 0;
    if (place)
        ug_run_of(L)->refused_at = place;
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
        ug_place place = place_of_frame(L, &frame);
        if (place)
            return place;
    }
    return 0;
}

ug_graph *ug_begin_nodes(lua_State *L) {
    const ug_run *run = ug_run_of(L);
    run->graph->origin.where = ug_location_of(run->loader, ug_current_place(L));
    return run->graph;
}

/* The current place, narrowed by each argument from `first` on that is a key or an index. */
static ug_place place_of_keys(lua_State *L, int first) {
    ug_run *run = ug_run_of(L);
    ug_place place = ug_current_place(L);
    ug_location where = ug_location_of(run->loader, place);
    if (lua_isnoneornil(L, first) || !where.line)
        return place;
    if (run->cursor.where.source != where.source || run->cursor.where.line > where.line)
        run->cursor = (ug_cursor){{where.source, 1}, where.source->text};
    const char *start = ug_source_line(&(ug_source){.text = run->cursor.text},
                                       where.line - run->cursor.where.line + 1);
    if (!start)
        return place;
    ug_sandbox_charge(L, (uint64_t)(start - run->cursor.text) / 8);
    run->cursor = (ug_cursor){where, start};
    const char *found = start;
    for (int i = first; i <= lua_gettop(L); i++) {
        const char *next = NULL;
        if (lua_type(L, i) == LUA_TSTRING)
            next = ug_scan_for_key(found, lua_tostring(L, i));
        else if (lua_isinteger(L, i))
            next = ug_scan_for_item(found, lua_tointeger(L, i));
        if (!next)
            break;
        found = next;
    }
    while ((start = ug_source_line(&(ug_source){.text = start}, 2)) && start <= found)
        place++;
    return place;
}

/* ir.here(key, ...): the current place, or that of a key in the table being passed there. */
static int here(lua_State *L) {
    lua_pushinteger(L, place_of_keys(L, 1));
    return 1;
}

/* ir.place_of_function(function): the line on which a user's function starts, else the current one.
 */
static int place_of_function(lua_State *L) {
    lua_Debug about;
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_getinfo(L, ">S", &about);
    lua_pushinteger(L, ug_starts_with(about.source, "=" USER_CHUNK)
                           ? make_place(strtoul(about.source + sizeof USER_CHUNK, NULL, 10),
                                        (unsigned long)about.linedefined)
                           : ug_current_place(L));
    return 1;
}

static void push_placed(lua_State *L, ug_place place, const char *message) {
    lua_pushfstring(L, USER_CHUNK "%d:%d: %s", (int)(place >> 32), (int)(uint32_t)place, message);
}

/* ir.fail(message, key) */
static int fail(lua_State *L) {
    push_placed(L, place_of_keys(L, 2), luaL_checkstring(L, 1));
    return lua_error(L);
}

/* The rest of a message that starts with a user's chunk and line, or null. */
static const char *read_place(const char *message, ug_place *place) {
    if (!ug_starts_with(message, USER_CHUNK))
        return NULL;
    char *end = NULL;
    unsigned long source = strtoul(message + strlen(USER_CHUNK), &end, 10);
    if (*end != ':')
        return NULL;
    unsigned long line = strtoul(end + 1, &end, 10);
    if (!ug_starts_with(end, ": "))
        return NULL;
    *place = make_place(source, line);
    return end + 2;
}

int ug_locate_error(lua_State *L) {
    const char *message = lua_tostring(L, 1);
    if (!message)
        message = lua_pushfstring(L, "error() was given a %s, not a message", luaL_typename(L, 1));
    ug_place place = ug_current_place(L);
    const char *rest = read_place(message, &place);
    push_placed(L, place, rest ? rest : message);
    return 1;
}

/* Lua's wording in users' terms. Places stand inside a message when users pass on what pcall
 * caught. */
static const char *reword(const ug_loader *loader, const char *message) {
    enum { LONGEST = 2000 };
    ug_buffer text = {.arena = loader->arena};
    for (const char *at = message; *at && at - message < LONGEST;) {
        ug_place place = 0;
        const char *rest = read_place(at, &place);
        if (rest) {
            ug_location where = ug_location_of(loader, place);
            ug_buffer_print(&text, "%s:%u: ", where.source->path, where.line);
            at = rest;
        } else if (ug_starts_with(at, TEMPLATE_CHUNK) && (rest = strchr(at, ' ')) &&
                   rest[-1] == ':' && rest[-2] >= '0' && rest[-2] <= '9') {
            at = rest + 1;
        } else if ((rest = ug_after(at, "?:-1: ")) || (rest = ug_after(at, "?:?: "))) {
            at = rest; /* The place of stripped code, as one or another release of Lua gives it. */
        } else if (ug_starts_with(at, " userdata")) {
            ug_buffer_print(&text,
                            ug_starts_with(at, " userdata value") ? " shader" : " shader value");
            at += strlen(" userdata");
        } else {
            ug_buffer_append(&text, at++, 1);
        }
    }
    return ug_buffer_text(&text);
}

static const char *find_hint(const char *message) {
    static const char *const hints[][2] = {
        {"near '<\\", ": a character outside ASCII, such as a curly quote or a no-break space, can "
                      "stand only in a string or a comment"},
        {"bad 'for' ", "; loops unroll, so their bounds are Lua numbers"},
        {"number expected, got shader value",
         "; Lua's own functions need Lua numbers, so write sin(x), not math.sin(x)"},
        {"symbol near '//'", "; a comment starts with '--'"},
        {"symbol near '/'", "; a comment starts with '--'"},
        {"syntax error near '+'", "; Lua has no '+=' or '++', so write x = x + y"},
        {"syntax error near '*'", "; Lua has no '*=', so write x = x * y"},
        {"malformed number", "; a number takes no suffix, so write 1.0, not 1.0f"},
        {"near '!'", "; Lua spells '!=' as '~=', and '!' as 'not'"},
    };
    for (size_t i = 0; i < UG_COUNT(hints); i++)
        if (strstr(message, hints[i][0]))
            return hints[i][1];
    return "";
}

void ug_report_lua_error(const ug_run *run) {
    const ug_loader *loader = run->loader;
    if (loader->sandbox.exceeded && strcmp(loader->sandbox.exceeded, UG_ALREADY_REPORTED) == 0)
        return;
    const char *message = lua_type(run->L, -1) == LUA_TSTRING ? lua_tostring(run->L, -1) : "";
    ug_place place = run->refused_at;
    const char *rest = read_place(message, &place);
    message = rest ? rest : message;
    message = loader->sandbox.exceeded ? loader->sandbox.exceeded : message;
    message = reword(loader, message);
    ug_report(loader->diagnostics, UG_ERROR, ug_location_of(loader, place), "%s%s", message,
              find_hint(message));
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
        ug_report(loader->diagnostics, UG_NOTE, ug_location_of(loader, ug_current_place(L)), "%s",
                  reword(loader, luaL_checkstring(L, 1)));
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
    if (!lua_iscfunction(L, 1))
        lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

void ug_open_locations(lua_State *L) {
    static const luaL_Reg functions[] = {{"at", call_at},
                                         {"here", here},
                                         {"fail", fail},
                                         {"note", note},
                                         {"suggest", suggest},
                                         {"entry", entry},
                                         {"place_of_function", place_of_function},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
