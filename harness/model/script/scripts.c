#include "harness/model/script/scripts.h"

#include <stdio.h>

#include "base/contract.h"
#include "harness/model/errors.h"
#include "harness/model/script/session.h"
#include "harness/model/script/sha1.h"

#define MOST_MEMORY (64 * MIB)

enum {
    MOST_STEPS = 20 * 1000 * 1000, /* of all attempts at one request */
    STEPS_PER_HOOK = 1000,
};

#define ENVIRONMENT "lapse.environment"
#define COMPILED "lapse.compiled"
#define UNORDERED "lapse.unordered"

struct scripts {
    struct pool pool;
    const struct rope *texts; /* elements named by their SHA-1 */
    lua_State *lua;           /* NULL until a script is run */
    size_t memory;
    struct script_session *session;
};

struct scripts *scripts_new(void)
{
    return NEW(struct scripts);
}

void scripts_free(struct scripts *scripts)
{
    if (scripts->lua != NULL) {
        lua_close(scripts->lua);
    }
    pool_free(&scripts->pool);
    free(scripts);
}

void scripts_add(struct scripts *scripts, struct slice text)
{
    char digits[SHA1_TEXT_SIZE];
    struct slice name = sha1_spell(text, digits);
    if (names_find(scripts->texts, name) == NULL) {
        struct pool *pool = &scripts->pool;
        scripts->texts =
            names_put(pool, scripts->texts, element_new(pool, pool_copy(pool, name), text, 0));
    }
}

bool scripts_find(const struct scripts *scripts, struct slice sha1, struct slice *text)
{
    char digits[SHA1_TEXT_SIZE];
    sha1 = slice_head(sha1, sizeof digits);
    for (size_t i = 0; i < sha1.length; i++) {
        digits[i] = ascii_lower(sha1.data[i]);
    }
    const struct element *script = names_find(scripts->texts, (struct slice){digits, sha1.length});
    *text = script != NULL ? script->value : SLICE("");
    return script != NULL;
}

static void *resize(void *context, void *block, size_t old_size, size_t size)
{
    struct scripts *scripts = context;
    if (size > old_size && size - old_size > MOST_MEMORY - scripts->memory) {
        scripts->session->run->attempt->status = MODEL_NOT_UNDERSTOOD;
        return NULL;
    }
    scripts->memory += size - old_size;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return reallocate(block, size);
}

struct script_session *session_of(lua_State *lua)
{
    void *scripts;
    lua_getallocf(lua, &scripts);
    return ((struct scripts *)scripts)->session;
}

static void on_steps(lua_State *lua, lua_Debug *frame);

int session_give_up(lua_State *lua)
{
    struct attempt *attempt = session_of(lua)->run->attempt;
    attempt->status = attempt->status == MODEL_DONE ? MODEL_NOT_UNDERSTOOD : attempt->status;
    lua_sethook(lua, on_steps, LUA_MASKCOUNT, 1);
    lua_pushnil(lua);
    return lua_error(lua);
}

void session_spend(lua_State *lua, size_t steps)
{
    struct attempt *attempt = session_of(lua)->run->attempt;
    attempt->script_steps += steps;
    if (attempt->status != MODEL_DONE || attempt->script_steps > MOST_STEPS) {
        session_give_up(lua);
    }
}

bool session_is_unknown(lua_State *lua, int index)
{
    return lua_touserdata(lua, index) == session_of(lua);
}

/* A result lands where the function stood, unless the call was a statement of its own. */
static bool is_unknown_held(lua_State *lua, lua_Debug *frame, int slot)
{
    if (lua_getlocal(lua, frame, slot) == NULL) {
        return true;
    }
    bool is_held = !lua_iscfunction(lua, -1);
    lua_pop(lua, 1);
    return is_held;
}

static void on_steps(lua_State *lua, lua_Debug *frame)
{
    struct script_session *session = session_of(lua);
    session_spend(lua, STEPS_PER_HOOK);
    if (session->unknown == UNKNOWN_HELD) {
        session_give_up(lua);
    }
    if (session->unknown == UNKNOWN_GIVEN && is_unknown_held(lua, frame, session->unknown_slot)) {
        session->unknown = UNKNOWN_HELD;
    } else {
        session->unknown = UNKNOWN_ABSENT;
        lua_sethook(lua, on_steps, LUA_MASKCOUNT, STEPS_PER_HOOK);
    }
}

void session_push_unknown(lua_State *lua)
{
    struct script_session *session = session_of(lua);
    lua_Debug caller;
    if (session->unknown != UNKNOWN_ABSENT || !lua_getstack(lua, 1, &caller) ||
        !lua_getinfo(lua, "S", &caller) || strcmp(caller.what, "C") == 0) {
        session_give_up(lua);
    }
    for (session->unknown_slot = 1; lua_getlocal(lua, &caller, session->unknown_slot) != NULL;
         session->unknown_slot++) {
        lua_pop(lua, 1);
    }
    session->unknown = UNKNOWN_GIVEN;
    lua_sethook(lua, on_steps, LUA_MASKCOUNT, 1);
    lua_pushlightuserdata(lua, session);
}

size_t session_choose(lua_State *lua, uint64_t count)
{
    struct attempt *attempt = session_of(lua)->run->attempt;
    size_t taken = attempt_choose(attempt, count);
    if (attempt->status != MODEL_DONE) {
        session_give_up(lua);
    }
    return taken;
}

size_t session_order(lua_State *lua, size_t place, size_t count)
{
    struct attempt *attempt = session_of(lua)->run->attempt;
    attempt->is_sampled |= count > 1;
    const size_t places[SAMPLE_COUNT] = {place, count - 1 - place, (place + count / 2) % count};
    return places[attempt->sample];
}

void session_push_unordered(lua_State *lua)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, UNORDERED);
}

struct invocation {
    struct slice text;
    struct args keys;
    struct args args;
    struct answer answer;
};

static int set_up(lua_State *lua)
{
    environment_push(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, COMPILED);
    return 0;
}

static void push_compiled(lua_State *lua, struct slice text)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, COMPILED);
    lua_push_slice(lua, text);
    lua_rawget(lua, -2);
    if (!lua_isnil(lua, -1)) {
        return;
    }
    if (slice_equal(slice_head(text, 1), slice_head(SLICE(LUA_SIGNATURE), 1)) ||
        luaL_loadbuffer(lua, text.data, text.length, "@user_script") != 0) {
        session_give_up(lua);
    }
    lua_push_slice(lua, text);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, -5);
}

static void set_list(lua_State *lua, const char *name, struct args list)
{
    lua_createtable(lua, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++) {
        lua_push_slice(lua, list.items[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_setfield(lua, -2, name);
}

/* Whether the error on top may come of a library being userdata, which on a server it is not. */
static bool is_about_a_library(lua_State *lua)
{
    return lua_isstring(lua, -1) && strstr(lua_tostring(lua, -1), "userdata") != NULL;
}

static int invoke(lua_State *lua)
{
    struct invocation *invocation = lua_touserdata(lua, 1);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, UNORDERED);
    push_compiled(lua, invocation->text);
    lua_createtable(lua, 0, 2);
    set_list(lua, "KEYS", invocation->keys);
    set_list(lua, "ARGV", invocation->args);
    lua_getfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT);
    lua_setmetatable(lua, -2);
    lua_setfenv(lua, -2);
    lua_sethook(lua, on_steps, LUA_MASKCOUNT, STEPS_PER_HOOK);
    if (lua_pcall(lua, 0, 1, 0) == 0) {
        invocation->answer = conversion_to_answer(lua, 0);
    } else if (session_of(lua)->unknown != UNKNOWN_ABSENT || is_about_a_library(lua)) {
        session_give_up(lua);
    } else {
        struct slice message = lua_isstring(lua, -1) ? lua_slice(lua, -1) : SLICE("from error()");
        invocation->answer = answer_error(pool_copy(session_of(lua)->run->scratch, message));
    }
    return 0;
}

static uint64_t digest_of(const struct attempt *attempt, const struct answer *answer)
{
    uint64_t digest = answer_hash(answer);
    for (const struct key *key = attempt->first_key; key != NULL; key = key->next) {
        if (key->touch.is_written) {
            digest += text_hash(model_value_hash(key->touch.left), key->touch.key);
        }
    }
    return hash_mix(digest, 0);
}

struct answer scripts_run(struct execution *run, struct slice text, struct args keys,
                          struct args args)
{
    struct attempt *attempt = run->attempt;
    struct scripts *scripts = attempt->scripts;
    struct script_session session = {
        .run = run,
        .db = run->call->db,
        .may_write = run->call->command->flags & MODEL_WRITES,
        .refusal = run->shown != NULL ? error_find_refusal(run->shown) : NULL,
        .last_time_ms = attempt->request->wall.low,
    };
    if (slice_starts_with(text, "#!")) {
        struct slice line = slice_take_until(&text, '\n');
        session.may_write &=
            memmem(line.data, line.length, "no-writes", strlen("no-writes")) == NULL;
    }
    scripts->session = &session;
    if (scripts->lua == NULL) {
        scripts->lua = lua_newstate(resize, scripts);
        REQUIRE(lua_cpcall(scripts->lua, set_up, NULL) == 0);
    }
    struct invocation invocation = {text, keys, args, answer_of_kind(ANSWER_OTHER)};
    if (lua_cpcall(scripts->lua, invoke, &invocation) != 0 && attempt->status == MODEL_DONE) {
        attempt->status = MODEL_NOT_UNDERSTOOD;
    }
    lua_settop(scripts->lua, 0);
    if (scripts->memory > MOST_MEMORY / 2) {
        lua_close(scripts->lua);
        scripts->lua = NULL;
    }
    scripts->session = NULL;
    attempt->digest += digest_of(attempt, &invocation.answer);
    return invocation.answer;
}
