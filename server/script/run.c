/* Runs a script in a Lua thread of its own, so that a long one can be set aside and resumed. */
#include "server/dispatch.h"
#include "server/script/interpreter.h"

#define BUSY_SLICE_US (10 * MILLISECOND)

enum {
    INSTRUCTIONS_PER_CHECK = 10000,
    INSTRUCTION_COST_NS = 5,
};

/* Lua 5.1 cannot yield across C: a C function, a metamethod or a for loop's iterator. The last
 * two show as frames with no name, or with one in brackets. */
static bool can_yield(lua_State *lua)
{
    lua_Debug frame;
    lua_Debug caller;
    for (int level = 0; lua_getstack(lua, level + 1, &caller); level++) {
        lua_getstack(lua, level, &frame);
        lua_getinfo(lua, "Sn", &frame);
        if (frame.what[0] == 'C' || frame.name == NULL || frame.name[0] == '(') {
            return false;
        }
    }
    return true;
}

static void check_limits(lua_State *lua, lua_Debug *event)
{
    (void)event;
    struct interpreter *interpreter = interpreter_of(lua);
    struct script_run *run = interpreter->run;
    struct node *node = interpreter->node;
    host_bill(node->host, INSTRUCTIONS_PER_CHECK * INSTRUCTION_COST_NS);
    struct mono_time now = host_now(node->host);
    if (mono_elapsed(run->began, now) / MILLISECOND >= node->config->script_max_ms) {
        run->abort_reason = "ERR Script ran for longer than script-time-limit";
    }
    if (run->abort_reason != NULL) {
        /* From now on every instruction fails, so that pcall cannot keep it alive. */
        lua_sethook(lua, check_limits, LUA_MASKCOUNT, 1);
        lua_sethook(run->thread, check_limits, LUA_MASKCOUNT, 1);
        convert_push_tagged(lua, "err", slice_of(run->abort_reason));
        lua_error(lua);
    }
    if (run->may_yield && !mono_before(now, run->yield_at) && lua == run->thread &&
        can_yield(lua)) {
        run->is_yielding = true;
        lua_yield(lua, 0);
    }
}

static void set_strings(lua_State *lua, const char *name, const struct slice *args, size_t count)
{
    lua_pushstring(lua, name);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushlstring(lua, args[i].data, args[i].length);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_rawset(lua, -3);
}

static void push_by_name(lua_State *lua, const char *table, const struct script_name *name)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, table);
    lua_getfield(lua, -1, name->text);
    lua_remove(lua, -2);
}

/* The thread stays on the main stack, which keeps it from being collected. */
static void prepare_thread(struct script_run *run, const struct call *call, size_t key_count)
{
    lua_State *lua = run->thread = lua_newthread(run->interpreter->lua);
    push_by_name(lua, READ_ONLY_SCRIPTS, &run->name);
    run->is_read_only |= lua_toboolean(lua, -1) != 0;
    lua_pop(lua, 1);

    push_by_name(lua, COMPILED_SCRIPTS, &run->name);
    sandbox_push_environment(lua);
    set_strings(lua, "KEYS", call->args + 3, key_count);
    set_strings(lua, "ARGV", call->args + 3 + key_count, call->count - 3 - key_count);
    lua_pushvalue(lua, -1);
    lua_replace(lua, LUA_GLOBALSINDEX);
    lua_setfenv(lua, -2);
    lua_sethook(lua, check_limits, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
}

static int failing_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "l", &frame);
        if (frame.currentline > 0) {
            return frame.currentline;
        }
    }
    return 1;
}

static void reply_with_failure(struct call *call, const struct script_run *run, int status)
{
    lua_State *lua = run->thread;
    bool has_code = status == LUA_ERRRUN && lua_istable(lua, -1);
    if (has_code) {
        lua_checkstack(lua, 2);
        lua_pushliteral(lua, "err");
        lua_rawget(lua, -2);
    }
    const char *message = status == LUA_ERRMEM    ? "Script used more than script-memory-limit"
                          : status == LUA_YIELD   ? "attempt to yield from outside a coroutine"
                          : lua_isstring(lua, -1) ? lua_tostring(lua, -1)
                                                  : "unknown error";
    reply_error(call, "%s%s script: %s, on @user_script:%d.",
                has_code && lua_isstring(lua, -1) ? "" : "ERR ", message, run->name.text,
                failing_line(lua));
}

static void reply_with_outcome(struct call *call, const struct script_run *run, int status)
{
    if (status != 0) {
        reply_with_failure(call, run, status);
        return;
    }
    lua_settop(run->thread, 1);
    convert_reply_with(call, run->thread, run->interpreter->client->protocol);
}

static int resume(struct script_run *run)
{
    run->is_yielding = false;
    run->interpreter->run = run;
    int status = lua_resume(run->thread, 0);
    run->interpreter->run = NULL;
    return status;
}

static void free_run(struct script_run *run, int status)
{
    lua_State *lua = run->interpreter->lua;
    lua_settop(lua, 0);
    if (status == LUA_ERRMEM) {
        lua_gc(lua, LUA_GCCOLLECT, 0);
    }
    buffer_free(&run->unit.effects.commands);
    free(run);
}

static void swap_units(struct node *node, struct script_run *run)
{
    struct unit other = node->unit;
    node->unit = run->unit;
    run->unit = other;
}

static void set_aside(struct node *node, struct script_run *run)
{
    swap_units(node, run);
    node->scripts.suspended = run;
    node_request_turn(node);
}

static void lose_caller(struct wait *wait)
{
    CONTAINER_OF(wait, struct script_run, wait)->caller = NULL;
}

static const struct wait_ops ops = {.release = lose_caller, .is_internal = true};

void script_run(struct call *call, const struct script_name *name, size_t key_count,
                bool is_read_only)
{
    struct node *node = call->node;
    struct script_run *run = NEW(struct script_run);
    int64_t patience_ms = node->config->busy_threshold_ms;
    *run = (struct script_run){.interpreter = node->scripts.interpreter,
                               .name = *name,
                               .caller = call->client,
                               .may_yield = call->may_wait && patience_ms > 0,
                               .is_read_only = is_read_only,
                               .began = host_now(node->host)};
    run->yield_at = mono_after(run->began, wait_duration_us(patience_ms));
    run->interpreter->client->db = call->client->db;
    run->interpreter->client->protocol = 2;
    run->interpreter->client->write_offset = call->client->write_offset;
    run->interpreter->client->aof_position = call->client->aof_position;
    prepare_thread(run, call, key_count);

    int status = resume(run);
    if (run->is_yielding) {
        log_warning(&node->log, "Script %s is slow; SCRIPT KILL may end it", name->text);
        host_mark(node->host, "busy script");
        wait_begin(call, &run->wait, &ops, 0);
        set_aside(node, run);
    } else {
        reply_with_outcome(call, run, status);
        free_run(run, status);
    }
}

void script_end_turn(struct node *node)
{
    struct script_run *run = node->scripts.suspended;
    if (run == NULL) {
        return;
    }
    node->scripts.suspended = NULL;
    swap_units(node, run);
    run->yield_at = mono_after(host_now(node->host), BUSY_SLICE_US);
    int status = resume(run);
    if (run->is_yielding) {
        set_aside(node, run);
        return;
    }
    if (run->caller != NULL) {
        struct call call = call_for_reply(run->caller);
        node->clients.reply_start = reply_mark(&call);
        reply_with_outcome(&call, run, status);
        dispatch_end_unit(run->caller);
        wait_finish(&run->wait);
    } else {
        unit_end(node);
    }
    free_run(run, status);
}

void script_kill(struct call *call)
{
    struct script_run *run = call->node->scripts.suspended;
    if (run == NULL) {
        reply_error(call, "NOTBUSY No scripts in execution right now.");
    } else if (run->has_written) {
        reply_error(call, "UNKILLABLE Sorry the script already executed write commands against the "
                          "dataset. You can either wait the script termination or kill the server "
                          "in a hard way using the SHUTDOWN NOSAVE command.");
    } else {
        run->abort_reason = "ERR Script killed by user with SCRIPT KILL...";
        reply_ok(call);
    }
}

bool script_is_running(const struct node *node)
{
    return node->scripts.suspended != NULL;
}

void script_stop(struct node *node)
{
    struct script_run *run = node->scripts.suspended;
    if (run != NULL) {
        if (run->caller != NULL) {
            wait_abandon(run->caller);
        }
        free_run(run, 0);
    }
    script_forget_all(node);
}
