/* The `redis` table. */
#include "base/contract.h"
#include "base/number.h"
#include "server/admission.h"
#include "server/dispatch.h"
#include "server/script/interpreter.h"

/* Lua's own text for a number keeps only 14 digits. */
static void spell_number(lua_State *lua, int index)
{
    char text[NUMBER_TEXT_SIZE];
    struct slice digits = format_double(text, lua_tonumber(lua, index));
    lua_pushlstring(lua, digits.data, digits.length);
    lua_replace(lua, index);
}

/* Returns an error reply, or NULL. */
static const char *gather_arguments(lua_State *lua, struct interpreter *interpreter)
{
    interpreter->args.count = 0;
    for (int i = 1; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) == LUA_TNUMBER) {
            spell_number(lua, i);
        } else if (lua_type(lua, i) != LUA_TSTRING) {
            return "ERR Lua redis lib command arguments must be strings or integers";
        }
        ARRAY_PUSH(&interpreter->args, lua_slice(lua, i));
    }
    return interpreter->args.count > 0
               ? NULL
               : "ERR Please specify at least one argument for this redis lib call";
}

static const char *find_refusal(const struct interpreter *interpreter)
{
    const struct script_run *run = interpreter->run;
    const struct command_slot *slot = command_resolve(
        &interpreter->node->commands, interpreter->args.items, interpreter->args.count);
    if (slot == NULL) {
        return "ERR Unknown Redis command called from script";
    }
    unsigned flags = slot->command->flags;
    if (!command_accepts_count(slot->command, interpreter->args.count)) {
        return "ERR Wrong number of args calling Redis command from script";
    }
    if (flags & COMMAND_NO_SCRIPT) {
        return "ERR This Redis command is not allowed from script";
    }
    if (run->is_read_only && (flags & (COMMAND_WRITE | COMMAND_MAY_REPLICATE))) {
        return "ERR Write commands are not allowed from read-only scripts.";
    }
    /* Once it has written, stopping it would do more harm than going over the limit. */
    flags &= run->has_written ? ~(unsigned)COMMAND_DENY_OOM : ~0U;
    /* The stream and the AOF carry only what was admitted where it first ran. */
    bool is_replayed = interpreter->node->unit.access.policy->on_expired == EXPIRED_LIVE;
    return is_replayed ? NULL : admission_check(interpreter->client, flags).refusal;
}

/* Pushes the reply, and returns whether it is an error. */
static bool run_command(lua_State *lua)
{
    struct interpreter *interpreter = interpreter_of(lua);
    struct client *client = interpreter->client;
    const char *refusal = gather_arguments(lua, interpreter);
    refusal = refusal != NULL ? refusal : find_refusal(interpreter);
    if (refusal != NULL) {
        convert_push_tagged(lua, "err", slice_of(refusal));
        return true;
    }
    struct request request = {
        .args = interpreter->args.items, .count = interpreter->args.count, .is_inline = true};
    struct call call;
    buffer_clear(&client->output);
    if (dispatch_prepare(&call, client, &request)) {
        interpreter->run->has_written |= (call.command->flags & COMMAND_WRITE) != 0;
        dispatch_run(&call);
    }

    size_t length;
    struct error error;
    resp_value_free(&interpreter->reply);
    interpreter->reply = (struct resp_value){0};
    enum parse_status status =
        resp_parse(buffer_slice(&client->output), &interpreter->reply, &length, &error);
    REQUIRE(status == PARSE_DONE);
    convert_push_reply(lua, &interpreter->reply, client->protocol);
    return interpreter->reply.type == RESP_ERROR;
}

static int api_call(lua_State *lua)
{
    return run_command(lua) ? lua_error(lua) : 1;
}

static int api_pcall(lua_State *lua)
{
    run_command(lua);
    return 1;
}

static int api_error_reply(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    struct slice text = lua_slice(lua, 1);
    text = slice_skip(text, slice_starts_with(text, "-"));
    if (memchr(text.data, ' ', text.length) == NULL) {
        text = slice_of(lua_pushfstring(lua, "ERR %s", text.data));
    }
    convert_push_tagged(lua, "err", text);
    return 1;
}

static int api_status_reply(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    convert_push_tagged(lua, "ok", lua_slice(lua, 1));
    return 1;
}

static int api_sha1hex(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    struct script_name name = script_name_of(lua_slice(lua, 1));
    lua_pushstring(lua, name.text);
    return 1;
}

static int api_log(lua_State *lua)
{
    int level = luaL_checkint(lua, 1);
    luaL_argcheck(lua, level >= LOG_LEVEL_DEBUG && level <= LOG_LEVEL_WARNING, 1, "invalid level");
    luaL_checkstring(lua, 2);
    while (lua_gettop(lua) > 2) {
        lua_pushliteral(lua, " ");
        lua_insert(lua, -2);
        lua_concat(lua, 3);
    }
    log_write(&interpreter_of(lua)->node->log, (enum log_level)level, "%s", lua_tostring(lua, 2));
    return 0;
}

static int api_setresp(lua_State *lua)
{
    int protocol = luaL_checkint(lua, 1);
    luaL_argcheck(lua, protocol == 2 || protocol == 3, 1, "RESP version must be 2 or 3");
    interpreter_of(lua)->client->protocol = protocol;
    return 0;
}

/* Older scripts ask for what is now the only way. */
static int api_replicate_commands(lua_State *lua)
{
    lua_pushboolean(lua, true);
    return 1;
}

void api_push(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"call", api_call},
        {"pcall", api_pcall},
        {"error_reply", api_error_reply},
        {"status_reply", api_status_reply},
        {"sha1hex", api_sha1hex},
        {"log", api_log},
        {"setresp", api_setresp},
        {"replicate_commands", api_replicate_commands},
        {NULL, NULL},
    };
    static const char *const levels[] = {"LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING"};
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        lua_pushinteger(lua, (lua_Integer)level);
        lua_setfield(lua, -2, levels[level]);
    }
    lua_pushliteral(lua, REDIS_COMPATIBLE_VERSION);
    lua_setfield(lua, -2, "REDIS_VERSION");
}
