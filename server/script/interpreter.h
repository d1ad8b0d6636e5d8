/* The Lua state, and the script that is running in it. Private to server/script/. */
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <setjmp.h>

#include "base/list.h"
#include "proto/value.h"
#include "server/script/undo.h"

/* The names of tables in Lua's registry. */
#define COMPILED_SCRIPTS "lapse.scripts"
#define LOADED_SCRIPTS "lapse.loaded"
#define GLOBALS "lapse.globals"

#define SCRIPT_CUT_SHORT "ERR Script ended because the server is shutting down"

enum {
    LONGEST_MESSAGE = 1 << 20 /* that a script may put in an error or the log */
};

/* Lua's userdata, in LOADED_SCRIPTS. */
struct loaded_script {
    struct script_name name;
    bool is_read_only;
    struct list_link in_evictable;
};

struct script_run {
    struct interpreter *interpreter;
    struct script_name name;
    lua_State *thread;
    bool is_read_only;
    bool has_written;
    struct undo undo;

    /* See limits.h. */
    struct mono_time began;
    size_t bytes_before;
    size_t work;        /* since the last check */
    const char *ending; /* an error reply, once it must end */
    jmp_buf way_out;
};

struct interpreter {
    struct node *node;
    lua_State *lua;
    size_t bytes;
    bool has_large_value;
    bool has_tuned_collector;
    struct script_run *run; /* NULL between scripts */
    struct client *client;  /* runs its commands */
    struct random random;   /* for math.random */
    struct list evictable;  /* scripts, from the least recently run */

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
int api_open(lua_State *lua);
int json_open(lua_State *lua);
int msgpack_open(lua_State *lua);
int os_open(lua_State *lua);
int struct_open(lua_State *lua);

/* Functions that take the place of Lua's own. Each has that one as its upvalue. */
extern const luaL_Reg base_replacements[];
extern const luaL_Reg bit_replacements[];
extern const luaL_Reg math_replacements[];
extern const luaL_Reg read_only_replacements[];
extern const luaL_Reg string_replacements[];
extern const luaL_Reg table_replacements[];

/* In library.c. Pushes the function of a script that is about to run. */
const struct loaded_script *library_take(lua_State *lua, const struct script_name *name);

/* In sandbox.c. The second pops the value, and the third follows each run. */
void sandbox_open(lua_State *lua);
void sandbox_set_global(lua_State *lua, const char *name);
void sandbox_reset(lua_State *lua);

/* In read_only.c. The first two replace the table on top: by a read-only stand-in, and by the
 * metatable of one. The third raises an error for a stand-in. */
void read_only_wrap(lua_State *lua);
void read_only_push_metatable(lua_State *lua);
void read_only_refuse(lua_State *lua, int index);

/* In convert.c. */
void convert_push_reply(lua_State *lua, const struct resp_value *reply, int protocol);
/* Pushes a table with that one field, such as {err = text}. */
void convert_push_tagged(lua_State *lua, const char *tag, struct slice text);
/* Pops the value. */
void convert_reply_with(struct call *call, lua_State *lua, int script_protocol);
