/* The table library, with its loops charged for and a stable sort. A length is read once, since
 * __len may give another answer each time. */
#include "compiler/lua/sandbox_library.h"

enum { STEPS_PER_ITEM = 6, STEPS_PER_COMPARISON = 16 };

static void charge_range(lua_State *L, lua_Integer first, lua_Integer last) {
    uint64_t span = last > first ? (uint64_t)last - (uint64_t)first : 0;
    ug_sandbox_charge(L, span < UINT32_MAX ? (span + 1) * STEPS_PER_ITEM : UINT64_MAX);
}

static lua_Integer list_length(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(L, 1);
    luaL_argcheck(L, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of range");
    return length;
}

static void copy_item(lua_State *L, int from, lua_Integer source, int to, lua_Integer target) {
    lua_geti(L, from, source);
    lua_seti(L, to, target);
}

static int table_insert(lua_State *L) {
    lua_Integer end = list_length(L) + 1;
    if (lua_gettop(L) != 2 && lua_gettop(L) != 3)
        return luaL_error(L, "'insert' takes a list, an optional position and a value");
    lua_Integer position = lua_gettop(L) == 3 ? luaL_checkinteger(L, 2) : end;
    luaL_argcheck(L, position >= 1 && position <= end, 2, "position out of bounds");
    charge_range(L, position, end);
    for (; end > position; end--)
        copy_item(L, 1, end - 1, 1, end);
    lua_seti(L, 1, position);
    return 0;
}

static int table_remove(lua_State *L) {
    lua_Integer length = list_length(L), position = luaL_optinteger(L, 2, length);
    luaL_argcheck(L, position == length || (position >= 1 && position <= length + 1), 2,
                  "position out of bounds");
    charge_range(L, position, length);
    lua_geti(L, 1, position);
    for (; position < length; position++)
        copy_item(L, 1, position + 1, 1, position);
    lua_pushnil(L);
    lua_seti(L, 1, position);
    return 1;
}

static int table_move(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 2);
    charge_range(L, first, luaL_checkinteger(L, 3));
    return ug_sandbox_stock(L);
}

static int table_concat(lua_State *L) {
    lua_settop(L, 4);
    if (lua_isnil(L, 4)) {
        lua_pushinteger(L, list_length(L));
        lua_replace(L, 4);
    }
    lua_Integer first = luaL_optinteger(L, 3, 1);
    charge_range(L, first, luaL_checkinteger(L, 4));
    return ug_sandbox_stock(L);
}

/* The size of Lua's stack bounds one call. */
static int table_unpack(lua_State *L) {
    int results = ug_sandbox_stock(L);
    ug_sandbox_charge(L, 2 * (uint64_t)results);
    return results;
}

/* Whether the value on top of the stack must come before the one under it. */
static bool top_goes_first(lua_State *L) {
    uint64_t bytes = lua_type(L, -1) == LUA_TSTRING ? lua_rawlen(L, -1) : 0;
    ug_sandbox_charge(L, STEPS_PER_COMPARISON + bytes);
    if (lua_isnil(L, 2))
        return lua_compare(L, -1, -2, LUA_OPLT);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool first = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return first;
}

/* Merges two neighbouring runs of the list at index 3 into the list at index 4. */
static void merge(lua_State *L, lua_Integer start, lua_Integer width, lua_Integer length) {
    lua_Integer middle = start + width, left = start, right = middle;
    lua_Integer end = middle + width <= length ? middle + width : length + 1;
    for (lua_Integer target = start; target < end; target++) {
        bool take_right = left == middle;
        if (!take_right && right < end) {
            lua_rawgeti(L, 3, left);
            lua_rawgeti(L, 3, right);
            take_right = top_goes_first(L);
            lua_pop(L, 2);
        }
        copy_item(L, 3, take_right ? right++ : left++, 4, target);
    }
}

static int table_sort(lua_State *L) {
    lua_Integer length = list_length(L);
    if (!lua_isnoneornil(L, 2))
        luaL_checktype(L, 2, LUA_TFUNCTION);
    charge_range(L, 1, length);
    lua_settop(L, 2);
    lua_createtable(L, (int)length, 0);
    lua_createtable(L, (int)length, 0);
    for (lua_Integer i = 1; i <= length; i++)
        copy_item(L, 1, i, 3, i);
    for (lua_Integer width = 1; width < length; width *= 2) {
        for (lua_Integer start = 1; start <= length; start += 2 * width)
            merge(L, start, width, length);
        lua_insert(L, 3);
    }
    for (lua_Integer i = 1; i <= length; i++)
        copy_item(L, 3, i, 1, i);
    return 0;
}

void ug_sandbox_amend_table(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"insert", table_insert}, {"remove", table_remove}, {"sort", table_sort}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    ug_sandbox_wrap(L, "concat", table_concat);
    ug_sandbox_wrap(L, "move", table_move);
    ug_sandbox_wrap(L, "unpack", table_unpack);
}
