/*
 * The globals of a script. They hold only what is the same on every server and in every run, and
 * cannot be changed. A script that asks for anything else is not followed.
 */
#include <lualib.h>

#include "harness/model/script/bounded.h"
#include "harness/model/script/session.h"

int luaopen_cjson(lua_State *lua);
int luaopen_bit(lua_State *lua);

/* An address is not the server's. */
static int checked_tostring(lua_State *lua)
{
    bool shows_address = lua_type(lua, 1) > LUA_TSTRING || lua_islightuserdata(lua, 1);
    return shows_address ? session_give_up(lua) : bounded_pass_on(lua);
}

static const struct resp_value *find_alike(const struct resp_value *shown, struct slice text)
{
    if (shown == NULL || text_is_alike(text, shown->text)) {
        return shown;
    }
    const struct resp_value *found = NULL;
    for (size_t i = 0; i < shown->count && found == NULL; i++) {
        found = find_alike(&shown->items[i], text);
    }
    return found;
}

/* cjson takes memory that is not Lua's, so what it will write for the value on top is paid first.
 */
static void spend_on_json(lua_State *lua, int depth)
{
    session_spend(lua, 1 + (lua_type(lua, -1) == LUA_TSTRING ? lua_objlen(lua, -1) : 0));
    if (!lua_istable(lua, -1)) {
        return;
    }
    if (depth == RESP_MAX_DEPTH || !lua_checkstack(lua, LUA_MINSTACK)) {
        session_give_up(lua);
    }
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        spend_on_json(lua, depth + 1);
        lua_pop(lua, 1);
        spend_on_json(lua, depth + 1);
    }
}

/* If the script's reply shows the text, that gives the order in which this server writes it. */
static int encode_json(lua_State *lua)
{
    luaL_checkany(lua, 1);
    spend_on_json(lua, 0);
    bounded_pass_on(lua);
    struct slice text = lua_slice(lua, 1);
    if (memchr(text.data, '{', text.length) == NULL ||
        memchr(text.data, ',', text.length) == NULL) {
        return 1;
    }
    const struct resp_value *shown = find_alike(session_of(lua)->run->shown, text);
    if (shown != NULL) {
        lua_push_slice(lua, shown->text);
        return 1;
    }
    session_push_unordered(lua);
    lua_pushvalue(lua, 1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    return 1;
}

int environment_push_keys(lua_State *lua, int table)
{
    lua_newtable(lua);
    int count = 0;
    int in_sequence = 0;
    for (lua_pushnil(lua); lua_next(lua, table); count++) {
        lua_pop(lua, 1);
        /* Numbers are hashed alike everywhere, but strings are not. */
        in_sequence += in_sequence == count && lua_type(lua, -1) == LUA_TNUMBER;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, count + 1);
    }
    session_spend(lua, (size_t)count);
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        size_t others = (size_t)(count - in_sequence);
        int from = i < in_sequence
                       ? i
                       : in_sequence + (int)session_order(lua, (size_t)(i - in_sequence), others);
        lua_rawgeti(lua, -2, from + 1);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_remove(lua, -2);
    return count;
}

/* Its upvalues are the list of keys, and how many have been given. */
static int next_pair(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    for (int place = (int)lua_tointeger(lua, lua_upvalueindex(2)) + 1;; place++) {
        lua_settop(lua, 1);
        lua_rawgeti(lua, lua_upvalueindex(1), place);
        lua_pushvalue(lua, 2);
        lua_rawget(lua, 1);
        if (lua_isnil(lua, 2) || !lua_isnil(lua, 3)) {
            lua_pushinteger(lua, place);
            lua_replace(lua, lua_upvalueindex(2));
            return 2;
        }
    }
}

/* A server's libraries are tables, whose members are not all known. Here they are userdata. */
static void refuse_library(lua_State *lua)
{
    if (lua_type(lua, 1) == LUA_TUSERDATA) {
        session_give_up(lua);
    }
}

static int unless_library(lua_State *lua)
{
    refuse_library(lua);
    return bounded_pass_on(lua);
}

static int sampled_pairs(lua_State *lua)
{
    refuse_library(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    environment_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 2);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

/* The first key is one of several that it can be. The one after another is not followed. */
static int sampled_next(lua_State *lua)
{
    refuse_library(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    bool is_first = lua_isnoneornil(lua, 2);
    lua_settop(lua, 2);
    if (environment_push_keys(lua, 1) <= 1) {
        lua_pop(lua, 1);
        return bounded_pass_on(lua);
    }
    lua_rawgeti(lua, -1, 1);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return is_first ? 2 : session_give_up(lua);
}

static int look_up(lua_State *lua)
{
    lua_rawget(lua, lua_upvalueindex(1));
    return lua_isnil(lua, -1) ? session_give_up(lua) : 1;
}

/* Replaces the table on top by a metatable that gives its members. */
static void make_metatable(lua_State *lua)
{
    lua_pushcclosure(lua, look_up, 1);
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, session_give_up);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, true);
    lua_setfield(lua, -2, "__metatable");
}

/* Takes the table on top, and sets a stand-in for it in the table below. */
static void set_library(lua_State *lua, const char *name)
{
    make_metatable(lua);
    lua_newuserdata(lua, 0);
    lua_insert(lua, -2);
    lua_setmetatable(lua, -2);
    lua_setfield(lua, -2, name);
}

/* Pushes a table of those members of a library. Some are wrapped, with the original as upvalue. */
static void push_members(lua_State *lua, lua_CFunction open, const char *names,
                         const luaL_Reg *wrappers)
{
    lua_newtable(lua);
    lua_pushcfunction(lua, open);
    lua_pushliteral(lua, "");
    lua_call(lua, 1, 1);
    for (struct slice rest = slice_of(names); rest.length > 0;) {
        lua_push_slice(lua, slice_take_until(&rest, ' '));
        lua_pushvalue(lua, -1);
        lua_rawget(lua, -3);
        lua_rawset(lua, -4);
    }
    for (; wrappers != NULL && wrappers->name != NULL; wrappers++) {
        lua_getfield(lua, -1, wrappers->name);
        lua_pushcclosure(lua, wrappers->func, 1);
        lua_setfield(lua, -3, wrappers->name);
    }
    lua_pop(lua, 1);
}

/* So that text:find() is the string.find of the table on top. */
static void set_string_methods(lua_State *lua)
{
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
}

static int open_base(lua_State *lua)
{
    luaopen_base(lua);
    lua_pushvalue(lua, LUA_GLOBALSINDEX);
    return 1;
}

void environment_push(lua_State *lua)
{
    push_members(lua, open_base, "_VERSION assert error pcall rawequal select tonumber xpcall",
                 (const luaL_Reg[]){{"unpack", bounded_unpack},
                                    {"tostring", checked_tostring},
                                    {"ipairs", unless_library},
                                    {"rawget", unless_library},
                                    {"rawset", unless_library},
                                    {"setmetatable", unless_library},
                                    {"type", unless_library},
                                    {"pairs", sampled_pairs},
                                    {"next", sampled_next},
                                    {NULL, NULL}});
    push_members(lua, luaopen_string, "byte char format len lower reverse sub upper",
                 (const luaL_Reg[]){{"find", bounded_find},
                                    {"gfind", bounded_match},
                                    {"gmatch", bounded_match},
                                    {"gsub", bounded_match},
                                    {"match", bounded_match},
                                    {"rep", bounded_rep},
                                    {NULL, NULL}});
    set_string_methods(lua);
    set_library(lua, "string");
    push_members(lua, luaopen_table, "concat foreachi getn maxn remove sort",
                 (const luaL_Reg[]){{"insert", bounded_insert}, {NULL, NULL}});
    set_library(lua, "table");
    push_members(lua, luaopen_math,
                 "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log "
                 "log10 max min mod modf pi pow rad sin sinh sqrt tan tanh",
                 NULL);
    set_library(lua, "math");
    push_members(lua, luaopen_bit, "arshift band bnot bor bswap bxor lshift rol ror rshift tobit",
                 (const luaL_Reg[]){{"tohex", bounded_tohex}, {NULL, NULL}});
    set_library(lua, "bit");
    push_members(lua, luaopen_cjson, "decode null",
                 (const luaL_Reg[]){{"encode", encode_json}, {NULL, NULL}});
    set_library(lua, "cjson");
    msgpack_library_push(lua);
    set_library(lua, "cmsgpack");
    struct_library_push(lua);
    set_library(lua, "struct");
    redis_library_push(lua);
    set_library(lua, "redis");
    lua_getfield(lua, -1, "redis");
    lua_setfield(lua, -2, "server");
    make_metatable(lua);
}
