/* Reads the tables that the templates pass, which they have already checked. */
#include "compiler/lua/run.h"
#include "compiler/support/names.h"

double ug_field_number(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

uint32_t ug_field_count(lua_State *L, const char *key) {
    double number = ug_field_number(L, key);
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

bool ug_field_flag(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

ug_ref ug_field_value(lua_State *L, const char *key) {
    ug_ref value = lua_getfield(L, -1, key) == LUA_TNIL ? 0 : ug_check_value(L, -1);
    lua_pop(L, 1);
    return value;
}

ug_location ug_field_location(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    ug_place place = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return ug_location_of(ug_run_of(L)->loader, place);
}

ug_binding ug_field_binding(lua_State *L) {
    return (ug_binding){ug_field_count(L, "set"), ug_field_count(L, "binding"),
                        ug_field_count(L, "slot")};
}

const char *ug_field_string(lua_State *L, const char *key) {
    const char *string = lua_getfield(L, -1, key) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    lua_pop(L, 1);
    return string;
}

const char *ug_field_text(lua_State *L, const char *key) {
    const char *string = ug_field_string(L, key);
    return string ? ug_copy_string(ug_run_of(L)->loader->arena, string) : "";
}

int ug_field_name(lua_State *L, const char *key, const char *const *names) {
    const char *name = ug_field_string(L, key);
    int index = name ? ug_name_index(names, name) : 0;
    return index >= 0 ? index : luaL_error(L, "'%s' is not a valid %s", name, key);
}

bool ug_field_item(lua_State *L, const char *key, int index) {
    ug_sandbox_charge(L, 16);
    lua_pop(L, index > 0);
    if (lua_getfield(L, -1, key) == LUA_TTABLE) {
        lua_rawgeti(L, -1, index + 1);
        lua_remove(L, -2);
    }
    bool found = !lua_isnil(L, -1);
    lua_pop(L, !found);
    return found;
}

double *ug_field_numbers(lua_State *L, const char *key, uint32_t *count) {
    UG_ARRAY(double) numbers = {0};
    for (int i = 0; ug_field_item(L, key, i); i++)
        UG_PUSH(&ug_run_of(L)->arena, &numbers, lua_tonumber(L, -1));
    *count = numbers.count;
    return numbers.items;
}
