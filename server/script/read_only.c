/* Read-only tables. Each is an empty stand-in whose metatable leads to the real one, so the few
 * functions that pass metatables by must know of them. */
#include "server/script/interpreter.h"

static int refuse_write(lua_State *lua)
{
    return luaL_error(lua, "Attempt to modify a readonly table");
}

void read_only_push_metatable(lua_State *lua)
{
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

void read_only_wrap(lua_State *lua)
{
    read_only_push_metatable(lua);
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setmetatable(lua, -2);
}

static bool is_stand_in(lua_State *lua, int index)
{
    if (!luaL_getmetafield(lua, index, "__newindex")) {
        return false;
    }
    bool is_ours = lua_tocfunction(lua, -1) == refuse_write;
    lua_pop(lua, 1);
    return is_ours;
}

void read_only_refuse(lua_State *lua, int index)
{
    if (is_stand_in(lua, index)) {
        refuse_write(lua);
    }
}

static void check_table_to_read(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (is_stand_in(lua, 1)) {
        luaL_getmetafield(lua, 1, "__index");
        lua_replace(lua, 1);
    }
}

static int next_pair(lua_State *lua)
{
    check_table_to_read(lua);
    lua_settop(lua, 2);
    if (lua_next(lua, 1) != 0) {
        return 2;
    }
    lua_pushnil(lua);
    return 1;
}

/* Lua's own `pairs` would give its own `next`. */
static int pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_getfield(lua, LUA_REGISTRYINDEX, GLOBALS);
    lua_getfield(lua, -1, "next");
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

static int raw_get(lua_State *lua)
{
    check_table_to_read(lua);
    luaL_checkany(lua, 2);
    lua_settop(lua, 2);
    lua_rawget(lua, 1);
    return 1;
}

static int raw_set(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 2);
    luaL_checkany(lua, 3);
    read_only_refuse(lua, 1);
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 1;
}

const luaL_Reg read_only_replacements[] = {
    {"next", next_pair}, {"pairs", pairs}, {"rawget", raw_get}, {"rawset", raw_set}, {NULL, NULL},
};
