/* The `redis` table. */
#include "base/contract.h"
#include "base/number.h"
#include "server/admission.h"
#include "server/dispatch.h"
#include "server/script/limits.h"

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
    /* Once it has written, a refusal for want of memory, disk or replicas would leave half of it.
     */
    flags &= run->has_written ? ~(unsigned)(COMMAND_DENY_OOM | COMMAND_WRITE) : ~0U;
    /* The stream and the AOF carry only what was admitted where it first ran. */
    bool is_replayed = interpreter->node->unit.access.policy->on_expired == EXPIRED_LIVE;
    return is_replayed ? NULL : admission_check(interpreter->client, flags).refusal;
}

/* Pushes the reply, and returns whether it is an error. */
static bool run_command(lua_State *lua)
{
    struct interpreter *interpreter = interpreter_of(lua);
    struct client *client = interpreter->client;
    limits_spend(lua, 0);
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
        struct script_run *run = interpreter->run;
        run->has_written |= (call.command->flags & COMMAND_WRITE) != 0;
        undo_prepare(&run->undo, &call);
        dispatch_run(&call);
        undo_settle(&run->undo, &call);
    }
    limits_check(lua);
    limits_expect(lua, client->output.length);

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
    limits_spend(lua, lua_objlen(lua, 1));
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
    log_write(&interpreter_of(lua)->node->log, (enum log_level)level, "%.*s", LONGEST_MESSAGE,
              lua_tostring(lua, 2));
    limits_check(lua);
    return 0;
}

static int api_setresp(lua_State *lua)
{
    int protocol = luaL_checkint(lua, 1);
    luaL_argcheck(lua, protocol == 2 || protocol == 3, 1, "RESP version must be 2 or 3");
    interpreter_of(lua)->client->protocol = protocol;
    return 0;
}

static int raise_reply(lua_State *lua, const char *error)
{
    convert_push_tagged(lua, "err", slice_of(error));
    return lua_error(lua);
}

/* Older scripts ask to be replicated by their effects, which is the only way here. */
static int api_agree(lua_State *lua)
{
    lua_pushboolean(lua, true);
    return 1;
}

static int api_set_repl(lua_State *lua)
{
    lua_Integer readers = lua_tointeger(lua, 1);
    if (lua_gettop(lua) != 1) {
        return raise_reply(lua, "ERR redis.set_repl() requires one argument.");
    }
    if (readers < 0 || readers > EFFECTS_FOR_ALL) {
        return raise_reply(
            lua,
            "ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
    }
    interpreter_of(lua)->node->unit.withheld_from = EFFECTS_FOR_ALL & ~(unsigned)readers;
    return 0;
}

/* There is one user, who may run every command. */
static int api_acl_check_cmd(lua_State *lua)
{
    struct interpreter *interpreter = interpreter_of(lua);
    const char *refusal = gather_arguments(lua, interpreter);
    if (refusal == NULL && command_resolve(&interpreter->node->commands, interpreter->args.items,
                                           interpreter->args.count) == NULL) {
        refusal = "ERR Invalid command passed to redis.acl_check_cmd()";
    }
    return refusal != NULL ? raise_reply(lua, refusal) : api_agree(lua);
}

/* There is no debugger to speak to. */
static int api_ignore(lua_State *lua)
{
    (void)lua;
    return 0;
}

int api_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"call", api_call},
        {"pcall", api_pcall},
        {"error_reply", api_error_reply},
        {"status_reply", api_status_reply},
        {"sha1hex", api_sha1hex},
        {"log", api_log},
        {"setresp", api_setresp},
        {"set_repl", api_set_repl},
        {"replicate_commands", api_agree},
        {"acl_check_cmd", api_acl_check_cmd},
        {"breakpoint", api_ignore},
        {"debug", api_ignore},
        {NULL, NULL},
    };
    static const struct {
        const char *name;
        lua_Integer value;
    } constants[] = {
        {"LOG_DEBUG", LOG_LEVEL_DEBUG},
        {"LOG_VERBOSE", LOG_LEVEL_VERBOSE},
        {"LOG_NOTICE", LOG_LEVEL_NOTICE},
        {"LOG_WARNING", LOG_LEVEL_WARNING},
        {"REPL_NONE", 0},
        {"REPL_AOF", EFFECTS_FOR_AOF},
        {"REPL_REPLICA", EFFECTS_FOR_STREAM},
        {"REPL_SLAVE", EFFECTS_FOR_STREAM},
        {"REPL_ALL", EFFECTS_FOR_ALL},
        {"REDIS_VERSION_NUM", REDIS_COMPATIBLE_VERSION_NUMBER},
    };
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        lua_pushinteger(lua, constants[i].value);
        lua_setfield(lua, -2, constants[i].name);
    }
    lua_pushliteral(lua, REDIS_COMPATIBLE_VERSION);
    lua_setfield(lua, -2, "REDIS_VERSION");
    return 1;
}
