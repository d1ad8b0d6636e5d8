/* What a script may use: no files, no date, no bytecode, and no variable that outlives its run. */
#include <lualib.h>

#include "server/script/interpreter.h"

/* The library ships no header for its one entry point. */
int luaopen_bit(lua_State *lua);

struct library {
    const char *name;
    lua_CFunction open;
    const luaL_Reg *replacements; /* may be NULL */
};

/* The base library opens `coroutine` too. */
static int open_coroutine(lua_State *lua)
{
    lua_getglobal(lua, "coroutine");
    return 1;
}

static const struct library libraries[] = {
    {"bit", luaopen_bit, bit_replacements},
    {"cjson", json_open, NULL},
    {"cmsgpack", msgpack_open, NULL},
    {"coroutine", open_coroutine, NULL},
    {"math", luaopen_math, math_replacements},
    {"os", os_open, NULL},
    {"redis", api_open, NULL},
    {"string", luaopen_string, string_replacements},
    {"struct", struct_open, NULL},
    {"table", luaopen_table, table_replacements},
};

static const char *const base_names[] = {
    "assert",     "collectgarbage", "error",        "gcinfo",   "getmetatable", "ipairs",
    "loadstring", "next",           "pairs",        "pcall",    "rawequal",     "rawget",
    "rawset",     "select",         "setmetatable", "tonumber", "tostring",     "type",
    "unpack",     "xpcall",         "_VERSION",
};

/* In the table on top. Each gets the function that it replaces as its upvalue. */
static void replace_functions(lua_State *lua, const luaL_Reg *replacements)
{
    for (const luaL_Reg *row = replacements; row != NULL && row->name != NULL; row++) {
        lua_getfield(lua, -1, row->name);
        lua_pushcclosure(lua, row->func, 1);
        lua_setfield(lua, -2, row->name);
    }
}

static void push_library(lua_State *lua, const struct library *library)
{
    lua_pushcfunction(lua, library->open);
    lua_pushstring(lua, library->name);
    lua_call(lua, 1, 1);
    replace_functions(lua, library->replacements);
}

static int refuse_unknown_global(lua_State *lua)
{
    return luaL_error(lua, "Script attempted to access nonexistent global variable '%s'",
                      luaL_optstring(lua, 2, "?"));
}

static void push_globals(lua_State *lua)
{
    push_library(lua, &(struct library){"_G", luaopen_base, base_replacements});
    replace_functions(lua, read_only_replacements);
    lua_newtable(lua);
    for (size_t i = 0; i < COUNT_OF(base_names); i++) {
        lua_getglobal(lua, base_names[i]);
        lua_setfield(lua, -2, base_names[i]);
    }
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        push_library(lua, &libraries[i]);
        read_only_wrap(lua);
        lua_setfield(lua, -2, libraries[i].name);
    }
    lua_getfield(lua, -1, "redis");
    lua_setfield(lua, -2, "server");

    lua_newtable(lua);
    lua_pushcfunction(lua, refuse_unknown_global);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

void sandbox_open(lua_State *lua)
{
    push_globals(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, GLOBALS);

    /* The strings' metatable would lead to the writable `string`. */
    lua_pushliteral(lua, "");
    lua_getglobal(lua, "string");
    read_only_push_metatable(lua);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);

    read_only_wrap(lua);
    lua_pushvalue(lua, -1);
    sandbox_set_global(lua, "_G");
    lua_replace(lua, LUA_GLOBALSINDEX);
    lua_settop(lua, 0);
}

void sandbox_set_global(lua_State *lua, const char *name)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, GLOBALS);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void sandbox_reset(lua_State *lua)
{
    struct interpreter *interpreter = interpreter_of(lua);
    lua_pushboolean(lua, false);
    sandbox_set_global(lua, "KEYS");
    lua_pushboolean(lua, false);
    sandbox_set_global(lua, "ARGV");
    if (interpreter->has_tuned_collector) {
        interpreter->has_tuned_collector = false;
        lua_gc(lua, LUA_GCSETPAUSE, LUAI_GCPAUSE);
        lua_gc(lua, LUA_GCSETSTEPMUL, LUAI_GCMUL);
        lua_gc(lua, LUA_GCRESTART, 0);
    }
}
