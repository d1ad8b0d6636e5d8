/* Functions that differ from Lua's own, to be safe, repeatable or like those of Redis. */
#include "server/script/encoding.h"
#include "server/script/limits.h"

/* Lua's compiler counts the bytes of a token in an int. */
#define LONGEST_CHUNK (512 * MIB)

/* Lua's own overflows in counting a huge range. */
static int unpack(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    int first = luaL_optint(lua, 2, 1);
    int64_t last = luaL_optint(lua, 3, (int)lua_objlen(lua, 1));
    int64_t count = MAX(last - first + 1, 0);
    if (count > LUAI_MAXCSTACK || !lua_checkstack(lua, (int)count)) {
        return luaL_error(lua, "too many results to unpack");
    }
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, 1, first + i);
    }
    return (int)count;
}

/* As in Redis, the error of a command is caught as its text. */
static int protected_call(lua_State *lua)
{
    luaL_checkany(lua, 1);
    bool ok = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0) == 0;
    limits_spend(lua, 1);
    if (!ok && lua_istable(lua, -1)) {
        lua_pushliteral(lua, "err");
        lua_rawget(lua, -2);
        lua_remove(lua, lua_isstring(lua, -1) ? -2 : -1);
    }
    luaL_checkstack(lua, 1, "too many results");
    lua_pushboolean(lua, ok);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* Lua does not check bytecode, which could therefore do anything. */
static int load_text(lua_State *lua)
{
    struct slice text = check_slice(lua, 1);
    luaL_argcheck(lua, text.data[0] != LUA_SIGNATURE[0], 1, "bytecode is not accepted");
    luaL_argcheck(lua, text.length <= LONGEST_CHUNK, 1, "the text is too long");
    int status = limits_compile(lua, text, luaL_optstring(lua, 2, text.data));
    limits_spend(lua, 0);
    if (status == 0) {
        return 1;
    }
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return 2;
}

static int collect_garbage(lua_State *lua)
{
    interpreter_of(lua)->has_tuned_collector = true;
    limits_check(lua);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

const luaL_Reg base_replacements[] = {
    {"unpack", unpack},
    {"pcall", protected_call},
    {"loadstring", load_text},
    {"collectgarbage", collect_garbage},
    {NULL, NULL},
};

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

const luaL_Reg math_replacements[] = {
    {"random", math_random}, {"randomseed", math_randomseed}, {NULL, NULL}};

/* The library overflows in negating the lowest width, and no width gives more than 8 digits. */
static int bit_tohex(lua_State *lua)
{
    if (lua_isnumber(lua, 2)) {
        /* This is how the library takes the low 32 bits of a number. */
        union double_bits shifted = {.number = lua_tonumber(lua, 2) + 0x1.8p52};
        lua_pushinteger(lua, MAX((int32_t)shifted.bits, -8));
        lua_replace(lua, 2);
    }
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

const luaL_Reg bit_replacements[] = {{"tohex", bit_tohex}, {NULL, NULL}};

/* Not processor time, which would stand still in the simulator. */
static int os_clock(lua_State *lua)
{
    const struct node *node = interpreter_of(lua)->node;
    lua_pushnumber(lua, (lua_Number)mono_elapsed(node->started, host_now(node->host)) / SECOND);
    return 1;
}

int os_open(lua_State *lua)
{
    lua_newtable(lua);
    lua_pushcfunction(lua, os_clock);
    lua_setfield(lua, -2, "clock");
    return 1;
}
