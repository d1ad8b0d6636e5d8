/* The `redis` table: what a script calls, the model runs. */
#include "base/number.h"
#include "harness/model/script/session.h"
#include "harness/model/script/sha1.h"

enum {
    STEPS_PER_CALL = 20,
    US_PER_MS = 1000,
    MS_PER_SECOND = 1000,
};

/* Each millisecond is tried, but only samples of the microseconds within it. */
static struct answer read_time(lua_State *lua)
{
    static const int64_t samples_us[SAMPLE_COUNT] = {0, US_PER_MS - 1, US_PER_MS / 2};
    struct script_session *session = session_of(lua);
    struct attempt *attempt = session->run->attempt;
    if (attempt->request->has_no_epoch) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    uint64_t width = (uint64_t)attempt->request->wall.high - (uint64_t)session->last_time_ms;
    session->last_time_ms += (int64_t)session_choose(lua, MIN(width, MOST_ATTEMPTS) + 1);
    attempt->is_sampled = true;
    int64_t us = session->last_time_ms % MS_PER_SECOND * US_PER_MS + samples_us[attempt->sample];
    char *digits = pool_take(attempt->scratch, 2 * NUMBER_TEXT_SIZE);
    return answer_pair(attempt->scratch,
                       answer_bulk(format_int64(digits, session->last_time_ms / MS_PER_SECOND)),
                       answer_bulk(format_int64(digits + NUMBER_TEXT_SIZE, us)));
}

static struct answer run_without_data(lua_State *lua, const struct model_call *call)
{
    int64_t db = 0;
    if (slice_is(call->args[0], "time")) {
        return read_time(lua);
    }
    if (slice_is(call->args[0], "select")) {
        if (call->count != 2 || !parse_int64(call->args[1], &db) || db < 0 ||
            db >= USUAL_DB_COUNT) {
            session_give_up(lua);
        }
        session_of(lua)->db = (int)db;
        return answer_ok();
    }
    if (slice_is_among(call->args[0], "ping echo") && call->count == 2) {
        return answer_bulk(call->args[1]);
    }
    return slice_is(call->args[0], "ping") ? answer_status("PONG") : answer_of_kind(ANSWER_UNKNOWN);
}

/* False if one is neither a string nor a number. */
static bool gather_args(lua_State *lua, struct slice *args, size_t count)
{
    struct script_session *session = session_of(lua);
    for (int i = 1; i <= (int)count; i++) {
        if (lua_type(lua, i) == LUA_TNUMBER) {
            conversion_push_number_text(lua, lua_tonumber(lua, i));
            lua_replace(lua, i);
        }
        if (lua_type(lua, i) != LUA_TSTRING) {
            return false;
        }
        struct slice text = lua_slice(lua, i);
        session_spend(lua, text.length / sizeof(uint64_t));
        args[i - 1] = pool_copy(session->run->kept, text);
    }
    return count > 0;
}

/* Members are found and ranked by their exact bytes, which only the server's cjson knows. */
static bool has_unordered_member(lua_State *lua, const struct model_call *call)
{
    bool is_found = false;
    if (call->command->type == MODEL_SET || call->command->type == MODEL_SORTED_SET) {
        session_push_unordered(lua);
        for (int i = 1; i <= (int)call->count; i++) {
            lua_pushvalue(lua, i);
            lua_rawget(lua, -2);
            is_found |= lua_toboolean(lua, -1);
            lua_pop(lua, 1);
        }
        lua_pop(lua, 1);
    }
    return is_found;
}

/* A node may turn a call away for reasons of its own. A script that catches the error may show it,
 * lose it by failing later, or keep it to itself. */
static bool is_refused(lua_State *lua, bool writes, bool raises, struct slice *error)
{
    const struct script_session *session = session_of(lua);
    const struct execution *run = session->run;
    bool has_failed = run->shown != NULL && run->shown->type == RESP_ERROR;
    bool may_be_refused =
        raises ? session->refusal != NULL && session->refusal->type != RESP_ERROR && writes
               : session->refusal != NULL ||
                     (writes && (has_failed || run->attempt->request->may_refuse_writes));
    *error = session->refusal != NULL ? session->refusal->text : SLICE("READONLY No writes now.");
    return may_be_refused && session_choose(lua, 2);
}

static struct answer run_call(lua_State *lua, bool raises)
{
    struct script_session *session = session_of(lua);
    struct attempt *attempt = session->run->attempt;
    size_t count = (size_t)lua_gettop(lua);
    struct slice *args = POOL_TAKE(attempt->scratch, struct slice, count);
    session_spend(lua, STEPS_PER_CALL);
    if (!gather_args(lua, args, count)) {
        return answer_error(SLICE("ERR Command arguments must be strings or integers"));
    }
    struct model_call call = {.command = model_command_find(args, count),
                              .db = session->db,
                              .args = args,
                              .count = count};
    if (call.command == NULL || (call.command->flags & MODEL_SCRIPT) ||
        has_unordered_member(lua, &call)) {
        session_give_up(lua);
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    if ((call.command->flags & MODEL_WRITES) && !session->may_write) {
        return answer_error(SLICE("ERR Write commands are not allowed from read-only scripts."));
    }
    struct slice error;
    if (is_refused(lua, call.command->flags & MODEL_WRITES, raises, &error)) {
        return answer_error(error);
    }
    return call.command->flags & MODEL_NO_DATA ? run_without_data(lua, &call)
                                               : execute(attempt, &call, true);
}

static int call(lua_State *lua, bool raises)
{
    struct script_session *session = session_of(lua);
    struct answer answer = run_call(lua, raises);
    if (session->run->attempt->status != MODEL_DONE || session->unknown != UNKNOWN_ABSENT) {
        return session_give_up(lua);
    }
    if (answer.kind == ANSWER_ERROR && raises) {
        lua_push_slice(lua, answer.text);
        return lua_error(lua);
    }
    if (answer.kind == ANSWER_UNKNOWN) {
        session_push_unknown(lua);
    } else {
        conversion_push_answer(lua, &answer);
    }
    return 1;
}

static int redis_call(lua_State *lua)
{
    return call(lua, true);
}

static int redis_pcall(lua_State *lua)
{
    return call(lua, false);
}

static int error_reply(lua_State *lua)
{
    conversion_push_tagged(lua, "err", lua_slice(lua, 1));
    return 1;
}

static int status_reply(lua_State *lua)
{
    conversion_push_tagged(lua, "ok", lua_slice(lua, 1));
    return 1;
}

static int sha1hex(lua_State *lua)
{
    char digits[SHA1_TEXT_SIZE];
    lua_push_slice(lua, sha1_spell(lua_isstring(lua, 1) ? lua_slice(lua, 1) : SLICE(""), digits));
    return 1;
}

static int do_nothing(lua_State *lua)
{
    (void)lua;
    return 0;
}

static int say_yes(lua_State *lua)
{
    lua_pushboolean(lua, true);
    return 1;
}

static int setresp(lua_State *lua)
{
    return lua_tonumber(lua, 1) == 2 ? 0 : session_give_up(lua);
}

void redis_library_push(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"call", redis_call},
        {"pcall", redis_pcall},
        {"error_reply", error_reply},
        {"status_reply", status_reply},
        {"sha1hex", sha1hex},
        {"log", do_nothing},
        {"replicate_commands", say_yes},
        {"setresp", setresp},
        {NULL, NULL},
    };
    static const char *const levels[] = {"LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING"};
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    for (int level = 0; level < (int)COUNT_OF(levels); level++) {
        lua_pushinteger(lua, level);
        lua_setfield(lua, -2, levels[level]);
    }
}
