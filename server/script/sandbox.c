/* What a script may use: no files, no clock, no bytecode, and nothing that outlives its run. */
#include <lualib.h>

#include "server/script/interpreter.h"

/* Neither library ships a header for its one entry point. */
int luaopen_cjson(lua_State *lua);
int luaopen_bit(lua_State *lua);

static int refuse_write(lua_State *lua)
{
    return luaL_error(lua, "Attempt to modify a readonly table");
}

static int find_global(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(1));
    if (lua_isnil(lua, -1)) {
        return luaL_error(lua, "Script attempted to access nonexistent global variable '%s'",
                          luaL_optstring(lua, 2, "?"));
    }
    return 1;
}

/* Replaces the value on top by a metatable that reads from it and refuses writes. */
static void make_guard(lua_State *lua)
{
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

/* Replaces the table on top by a read-only stand-in. As userdata, not even rawset can change it. */
static void make_read_only(lua_State *lua)
{
    make_guard(lua);
    lua_newuserdata(lua, 0);
    lua_insert(lua, -2);
    lua_setmetatable(lua, -2);
}

static int math_random(lua_State *lua)
{
    struct random *random = &interpreter_of(lua)->random;
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, random_fraction(random));
        return 1;
    }
    int low = count > 1 ? luaL_checkint(lua, 1) : 1;
    int high = luaL_checkint(lua, count);
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    lua_pushnumber(lua, (lua_Number)random_between(random, low, high));
    return 1;
}

static int math_randomseed(lua_State *lua)
{
    interpreter_of(lua)->random = random_stream((uint64_t)luaL_checkinteger(lua, 1), "scripts");
    return 0;
}

static int load_text(lua_State *lua)
{
    size_t length;
    const char *text = luaL_checklstring(lua, 1, &length);
    luaL_argcheck(lua, text[0] != LUA_SIGNATURE[0], 1, "bytecode is not accepted");
    if (luaL_loadbuffer(lua, text, length, luaL_optstring(lua, 2, text)) == 0) {
        return 1;
    }
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return 2;
}

static void open_library(lua_State *lua, lua_CFunction open, const char *name)
{
    lua_pushcfunction(lua, open);
    lua_pushstring(lua, name);
    lua_call(lua, 1, 1);
    lua_setglobal(lua, name);
}

static void copy_globals(lua_State *lua, const char *const *names, bool are_tables)
{
    for (; *names != NULL; names++) {
        lua_getglobal(lua, *names);
        if (are_tables) {
            make_read_only(lua);
        }
        lua_setfield(lua, -2, *names);
    }
}

static void open_libraries(lua_State *lua)
{
    static const luaL_Reg seeded_math[] = {
        {"random", math_random}, {"randomseed", math_randomseed}, {NULL, NULL}};
    open_library(lua, luaopen_base, "_G");
    open_library(lua, luaopen_table, "table");
    open_library(lua, luaopen_string, "string");
    open_library(lua, luaopen_math, "math");
    open_library(lua, luaopen_cjson, "cjson");
    open_library(lua, luaopen_bit, "bit");
    open_library(lua, msgpack_open, "cmsgpack");
    open_library(lua, struct_open, "struct");
    luaL_register(lua, "math", seeded_math);
    lua_register(lua, "loadstring", load_text);
    api_push(lua);
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, "redis");
    lua_setglobal(lua, "server");

    /* The strings' metatable would lead to the writable `string`. */
    lua_pushliteral(lua, "");
    lua_getglobal(lua, "string");
    make_guard(lua);
    lua_setmetatable(lua, -2);
    lua_settop(lua, 0);
}

void sandbox_open(lua_State *lua)
{
    static const char *const functions[] = {
        "assert", "collectgarbage", "error",    "getmetatable", "ipairs", "loadstring",
        "next",   "pairs",          "pcall",    "rawequal",     "rawget", "rawset",
        "select", "setmetatable",   "tonumber", "tostring",     "type",   "unpack",
        "xpcall", "_VERSION",       NULL};
    static const char *const tables[] = {"bit",       "cjson", "cmsgpack", "struct",
                                         "coroutine", "math",  "redis",    "server",
                                         "string",    "table", NULL};
    open_libraries(lua);
    lua_newtable(lua);
    copy_globals(lua, functions, false);
    copy_globals(lua, tables, true);
    lua_pushcclosure(lua, find_global, 1);
    make_guard(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT_METATABLE);
}

void sandbox_push_environment(lua_State *lua)
{
    lua_createtable(lua, 0, 4);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "_G");
    lua_getfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT_METATABLE);
    lua_setmetatable(lua, -2);
}
