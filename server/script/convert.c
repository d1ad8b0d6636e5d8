/* Between replies and Lua values, by the rules of Redis's EVAL. */
#include "base/number.h"
#include "proto/encode.h"
#include "server/script/limits.h"

enum {
    DEEPEST_REPLY = 32,
};

/* Replaces the value on top by {tag = value}. */
static void wrap(lua_State *lua, const char *tag)
{
    lua_createtable(lua, 0, 1);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, tag);
}

void convert_push_tagged(lua_State *lua, const char *tag, struct slice text)
{
    push_slice(lua, text);
    wrap(lua, tag);
}

static void push_aggregate(lua_State *lua, const struct resp_value *reply, int protocol)
{
    luaL_checkstack(lua, 4, "the reply is too deep");
    lua_newtable(lua);
    for (size_t i = 0; i < reply->count; i++) {
        convert_push_reply(lua, &reply->items[i], protocol);
        if (reply->type == RESP_SET) {
            lua_pushboolean(lua, true);
            lua_rawset(lua, -3);
        } else if (reply->type != RESP_MAP) {
            lua_rawseti(lua, -2, (int)i + 1);
        } else if (i % 2 == 1) {
            lua_rawset(lua, -3);
        }
    }
    if (reply->type == RESP_SET || reply->type == RESP_MAP) {
        wrap(lua, reply->type == RESP_SET ? "set" : "map");
    }
}

void convert_push_reply(lua_State *lua, const struct resp_value *reply, int protocol)
{
    double number = 0;
    if (resp_is_aggregate(reply->type)) {
        push_aggregate(lua, reply, protocol);
    } else if (reply->type == RESP_STATUS || reply->type == RESP_ERROR) {
        convert_push_tagged(lua, reply->type == RESP_STATUS ? "ok" : "err", reply->text);
    } else if (reply->type == RESP_INTEGER) {
        lua_pushnumber(lua, (lua_Number)reply->integer);
    } else if (reply->type == RESP_DOUBLE && parse_double(reply->text, &number)) {
        lua_pushnumber(lua, number);
        wrap(lua, "double");
    } else if (reply->type != RESP_NULL) {
        push_slice(lua, reply->text);
    } else if (protocol == 2) {
        lua_pushboolean(lua, false);
    } else {
        lua_pushnil(lua);
    }
}

struct conversion {
    struct call *call;
    lua_State *lua;
    bool has_booleans;
};

static void reply_with(const struct conversion *conversion, int depth);

/* Pushes the field if it is of that type. Metatables play no part, as they could raise errors. */
static bool push_field(lua_State *lua, const char *name, int type)
{
    lua_pushstring(lua, name);
    lua_rawget(lua, -2);
    bool is_there = lua_type(lua, -1) == type;
    lua_pop(lua, !is_there);
    return is_there;
}

static void reply_with_pairs(const struct conversion *conversion, bool has_values, int depth)
{
    lua_State *lua = conversion->lua;
    size_t mark = reply_mark(conversion->call);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; count++) {
        lua_pushvalue(lua, -2);
        reply_with(conversion, depth + 1);
        if (has_values) {
            reply_with(conversion, depth + 1);
        } else {
            lua_pop(lua, 1);
        }
    }
    reply_insert_header(conversion->call, mark, has_values ? reply_map : reply_set, count);
}

/* An array ends at its first nil. */
static void reply_with_items(const struct conversion *conversion, int depth)
{
    lua_State *lua = conversion->lua;
    int count = 0;
    for (bool has_more = true; has_more; count += has_more) {
        lua_rawgeti(lua, -1, count + 1);
        has_more = !lua_isnil(lua, -1);
        lua_pop(lua, 1);
    }
    limits_spend(lua, (size_t)count);
    reply_array(conversion->call, (size_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        reply_with(conversion, depth + 1);
    }
}

static void reply_with_table(const struct conversion *conversion, int depth)
{
    struct call *call = conversion->call;
    lua_State *lua = conversion->lua;
    int top = lua_gettop(lua);
    if (push_field(lua, "err", LUA_TSTRING)) {
        reply_error(call, "%.*s", LONGEST_MESSAGE, lua_tostring(lua, -1));
    } else if (push_field(lua, "ok", LUA_TSTRING)) {
        resp_append_line(&call->client->output, '+',
                         slice_head(slice_of(lua_tostring(lua, -1)), LONGEST_MESSAGE));
    } else if (push_field(lua, "double", LUA_TNUMBER)) {
        reply_double(call, lua_tonumber(lua, -1));
    } else if (push_field(lua, "map", LUA_TTABLE)) {
        reply_with_pairs(conversion, true, depth);
    } else if (push_field(lua, "set", LUA_TTABLE)) {
        reply_with_pairs(conversion, false, depth);
    } else {
        reply_with_items(conversion, depth);
    }
    lua_settop(lua, top);
}

static void reply_with_boolean(const struct conversion *conversion, bool value)
{
    struct call *call = conversion->call;
    if (conversion->has_booleans && call->client->protocol == 3) {
        resp_append_line(&call->client->output, '#', value ? SLICE("t") : SLICE("f"));
    } else if (value || conversion->has_booleans) {
        reply_integer(call, value);
    } else {
        reply_null(call);
    }
}

static void reply_with(const struct conversion *conversion, int depth)
{
    struct call *call = conversion->call;
    lua_State *lua = conversion->lua;
    int type = lua_type(lua, -1);
    limits_spend(lua, 10);
    /* A few tables that hold each other twice would otherwise make an endless reply. */
    if (!reply_has_room(call, 0)) {
        lua_pop(lua, 1);
        return;
    }
    if (depth > DEEPEST_REPLY || !lua_checkstack(lua, 4)) {
        reply_error(call, "ERR reached lua stack limit");
    } else if (type == LUA_TSTRING) {
        reply_bulk(call, lua_slice(lua, -1));
    } else if (type == LUA_TNUMBER) {
        double number = lua_tonumber(lua, -1);
        reply_integer(call, number > -0x1p63 && number < 0x1p63 ? (int64_t)number : INT64_MIN);
    } else if (type == LUA_TBOOLEAN) {
        reply_with_boolean(conversion, lua_toboolean(lua, -1));
    } else if (type == LUA_TTABLE) {
        reply_with_table(conversion, depth);
    } else {
        reply_null(call);
    }
    lua_pop(lua, 1);
}

void convert_reply_with(struct call *call, lua_State *lua, int script_protocol)
{
    size_t mark = reply_mark(call);
    reply_with(&(struct conversion){call, lua, script_protocol == 3}, 0);
    reply_refuse_if_too_long(call, mark);
}
