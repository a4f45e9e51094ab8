/* The string functions whose work can far exceed what they allocate. */
#include "compiler/lua/sandbox_library.h"

static int string_rep(lua_State *L) {
    size_t length, separator;
    luaL_checklstring(L, 1, &length);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_optlstring(L, 3, "", &separator);
    if (length + separator == 0) {
        lua_pushliteral(L, "");
        return 1;
    }
    /* Charged afterwards, so that a memory bomb is reported as one. */
    int results = ug_sandbox_stock(L);
    ug_sandbox_charge(L, count > 0 ? (uint64_t)count : 0);
    return results;
}

static int string_byte(lua_State *L) {
    int results = ug_sandbox_stock(L);
    ug_sandbox_charge(L, (uint64_t)results);
    return results;
}

void ug_sandbox_amend_string(lua_State *L) {
    ug_sandbox_wrap(L, "byte", string_byte);
    ug_sandbox_wrap(L, "rep", string_rep);
}
