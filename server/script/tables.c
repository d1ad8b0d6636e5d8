/* The functions of the `table` table that Lua's own versions could hang in. A table with thirty
 * keys can have a length of a billion. */
#include <limits.h>

#include "server/script/limits.h"

static int check_length(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    size_t length = lua_objlen(lua, 1);
    luaL_argcheck(lua, length < INT_MAX, 1, "the table is too long");
    return (int)length;
}

static void move_item(lua_State *lua, int from, int to)
{
    limits_spend(lua, 2);
    lua_rawgeti(lua, 1, from);
    lua_rawseti(lua, 1, to);
}

static int table_insert_item(lua_State *lua)
{
    int end = check_length(lua) + 1;
    int count = lua_gettop(lua);
    read_only_refuse(lua, 1);
    if (count != 2 && count != 3) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    int position = count == 3 ? luaL_checkint(lua, 2) : end;
    for (int to = end; to > position; to--) {
        move_item(lua, to - 1, to);
    }
    lua_rawseti(lua, 1, position);
    return 0;
}

static int table_remove_item(lua_State *lua)
{
    int last = check_length(lua);
    int position = luaL_optint(lua, 2, last);
    if (position < 1 || position > last) {
        return 0;
    }
    lua_rawgeti(lua, 1, position);
    for (int to = position; to < last; to++) {
        move_item(lua, to + 1, to);
    }
    lua_pushnil(lua);
    lua_rawseti(lua, 1, last);
    return 1;
}

/* Its upvalue is a C function to call, or nil to compare two values. */
static int call_and_spend(lua_State *lua)
{
    limits_spend(lua, 5);
    if (lua_isnil(lua, lua_upvalueindex(1))) {
        lua_pushboolean(lua, lua_lessthan(lua, 1, 2));
        return 1;
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    return 1;
}

/* Only a Lua function counts its own work, so any other second argument is wrapped in one that
 * does. The upvalue is Lua's function, which runs in this frame so that errors name it. */
static int run_with_callback(lua_State *lua, bool is_optional)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (lua_iscfunction(lua, 2) || (is_optional && lua_isnil(lua, 2))) {
        lua_pushcclosure(lua, call_and_spend, 1);
    }
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int table_sort(lua_State *lua)
{
    return run_with_callback(lua, true);
}

static int table_visit(lua_State *lua)
{
    return run_with_callback(lua, false);
}

const luaL_Reg table_replacements[] = {
    {"insert", table_insert_item}, {"remove", table_remove_item}, {"sort", table_sort},
    {"foreach", table_visit},      {"foreachi", table_visit},     {NULL, NULL},
};
