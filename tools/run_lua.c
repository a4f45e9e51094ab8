/* Build tool: runs a script, so that building needs Lua's library but not its program.
 *
 *     run_lua SCRIPT ARGUMENT... */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

int main(int count, char **arguments) {
    lua_State *L = count > 1 ? luaL_newstate() : NULL;
    if (!L)
        return 2;
    luaL_openlibs(L);
    luaL_checkstack(L, count, NULL);
    int failed = luaL_loadfile(L, arguments[1]) != LUA_OK;
    for (int i = 2; !failed && i < count; i++)
        lua_pushstring(L, arguments[i]);
    failed = failed || lua_pcall(L, count - 2, 0, 0) != LUA_OK;
    if (failed)
        (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed;
}
