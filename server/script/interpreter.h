/* The Lua state, and the script that is running in it. Private to server/script/. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "proto/value.h"
#include "server/wait.h"

/* The names of tables in Lua's registry. */
#define COMPILED_SCRIPTS "lapse.scripts"
#define READ_ONLY_SCRIPTS "lapse.read-only"
#define ENVIRONMENT_METATABLE "lapse.environment"

struct script_run {
    struct interpreter *interpreter;
    struct script_name name;
    lua_State *thread;
    struct client *caller; /* NULL once it has gone */
    struct wait wait;
    bool may_yield;
    bool is_yielding;
    bool is_read_only;
    bool has_written;
    const char *abort_reason; /* an error reply, once it must end */
    struct mono_time began;
    struct mono_time yield_at;
    struct unit unit; /* while it is set aside */
};

struct interpreter {
    struct node *node;
    lua_State *lua;
    size_t bytes;
    struct script_run *run; /* NULL except while Lua code runs */
    struct client *client;  /* runs its commands */
    struct random random;   /* for math.random */

    /* Kept here because a Lua error unwinds past whoever would free them. */
    ARRAY(struct slice) args;
    struct resp_value reply;
    struct buffer scratch;
};

struct interpreter *interpreter_new(struct node *node);
void interpreter_free(struct interpreter *interpreter);
struct interpreter *interpreter_of(lua_State *lua);

struct script_name script_name_of(struct slice text);

static inline struct slice lua_slice(lua_State *lua, int index)
{
    struct slice slice;
    slice.data = lua_tolstring(lua, index, &slice.length);
    return slice;
}

static inline struct slice check_slice(lua_State *lua, int argument)
{
    luaL_checkstring(lua, argument);
    return lua_slice(lua, argument);
}

static inline void push_slice(lua_State *lua, struct slice text)
{
    lua_pushlstring(lua, text.data, text.length);
}

/* Each pushes its library's table. */
int msgpack_open(lua_State *lua);
int struct_open(lua_State *lua);

/* In sandbox.c: opens what scripts may use. The second pushes the globals for one run. */
void sandbox_open(lua_State *lua);
void sandbox_push_environment(lua_State *lua);

/* In api.c: pushes the `redis` table. */
void api_push(lua_State *lua);

/* In convert.c. */
void convert_push_reply(lua_State *lua, const struct resp_value *reply, int protocol);
/* Pushes a table with that one field, such as {err = text}. */
void convert_push_tagged(lua_State *lua, const char *tag, struct slice text);
/* Pops the value. It raises no Lua error. */
void convert_reply_with(struct call *call, lua_State *lua, int script_protocol);
