/* One run of a script, as the functions that it calls see it. */
#pragma once

#include <lauxlib.h>

#include "harness/model/execution.h"

struct script_session {
    struct execution *run;
    int db;
    bool may_write;
    const struct resp_value *refusal; /* as error_find_refusal finds it */
    bool has_spelling;                /* whether `spells_all_digits` has been chosen */
    bool spells_all_digits;
    int64_t last_time_ms;

    /* A call has given an answer that is not known. That is harmless if the script drops it, or
     * returns it at once. */
    enum {
        UNKNOWN_ABSENT,
        UNKNOWN_GIVEN,
        UNKNOWN_HELD,
    } unknown;
    int unknown_slot; /* among the caller's locals */
};

struct script_session *session_of(lua_State *lua);
/* Ends the script for good, whatever errors it catches. */
int session_give_up(lua_State *lua);
/* Counts work towards the bound on steps, and gives up beyond it. */
void session_spend(lua_State *lua, size_t steps);
/* Pushes what stands for an answer that is not known. */
void session_push_unknown(lua_State *lua);
bool session_is_unknown(lua_State *lua, int index);
size_t session_choose(lua_State *lua, uint64_t count);
/* Of `count` things whose order is not known, which this attempt puts at `place`. */
size_t session_order(lua_State *lua, size_t place, size_t count);

/* A table for this run only. As a key, it holds what has no known order: a list that a command
 * gave, with its shape, or a text from cjson. */
void session_push_unordered(lua_State *lua);

static inline struct slice lua_slice(lua_State *lua, int index)
{
    struct slice text;
    text.data = luaL_checklstring(lua, index, &text.length);
    return text;
}

static inline void lua_push_slice(lua_State *lua, struct slice text)
{
    lua_pushlstring(lua, text.data, text.length);
}

/* conversion.c */
void conversion_push_number_text(lua_State *lua, double number);
void conversion_push_tagged(lua_State *lua, const char *tag, struct slice text);
void conversion_push_answer(lua_State *lua, const struct answer *answer);
/* Of the value on top, as a script's reply. */
struct answer conversion_to_answer(lua_State *lua, int depth);

/* Each of these pushes a table. */
void environment_push(lua_State *lua);
void redis_library_push(lua_State *lua);
void msgpack_library_push(lua_State *lua);
void struct_library_push(lua_State *lua);

/* Pushes the keys of a table as a list, in an order that a server may have. Returns how many. */
int environment_push_keys(lua_State *lua, int table);
