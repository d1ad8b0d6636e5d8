/* Runs a script in a Lua thread of its own, which can be dropped in any state. */
#include "server/script/busy.h"
#include "server/script/encoding.h"
#include "server/script/limits.h"

#define KEPT_CAPACITY (64 * KIB)

static void set_strings(lua_State *lua, const char *name, const struct slice *args, size_t count)
{
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_slice(lua, args[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    sandbox_set_global(lua, name);
}

/* The thread stays on the main stack, which keeps it from being collected. */
static void prepare_thread(struct script_run *run, const struct call *call, size_t key_count)
{
    lua_State *lua = run->thread = lua_newthread(run->interpreter->lua);
    set_strings(lua, "KEYS", call->args + 3, key_count);
    set_strings(lua, "ARGV", call->args + 3 + key_count, call->count - 3 - key_count);
    run->is_read_only |= library_take(lua, &run->name)->is_read_only;
}

/* The script's commands go on from where its caller stands. */
static void prepare_client(struct client *client, const struct client *caller)
{
    client->db = caller->db;
    client->protocol = 2;
    client->write_offset = caller->write_offset;
    client->aof_position = caller->aof_position;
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

static void reply_with_failure(struct call *call, const struct script_run *run, const char *prefix,
                               const char *message)
{
    reply_error(call, "%s%.*s script: %s, on @user_script:%d.", prefix, LONGEST_MESSAGE, message,
                run->name.text, failing_line(run->thread));
}

static void reply_with_error(struct call *call, const struct script_run *run, int status)
{
    lua_State *lua = run->thread;
    bool has_code = status == LUA_ERRRUN && lua_istable(lua, -1);
    if (has_code) {
        lua_checkstack(lua, 2);
        lua_pushliteral(lua, "err");
        lua_rawget(lua, -2);
    }
    const char *message = status == LUA_YIELD     ? "attempt to yield from outside a coroutine"
                          : lua_isstring(lua, -1) ? lua_tostring(lua, -1)
                                                  : "unknown error";
    reply_with_failure(call, run, has_code && lua_isstring(lua, -1) ? "" : "ERR ", message);
}

/* Leaves `ending` set, and perhaps part of a reply, if the script was ended from outside. */
static void execute(struct call *call, struct script_run *run)
{
    if (setjmp(run->way_out) != 0) {
        return;
    }
    int status = lua_resume(run->thread, 0);
    limits_spend(run->thread, 0);
    if (status != 0) {
        reply_with_error(call, run, status);
        return;
    }
    lua_settop(run->thread, 1);
    convert_reply_with(call, run->thread, run->interpreter->client->protocol);
}

static void tidy(const struct script_run *run)
{
    struct interpreter *interpreter = run->interpreter;
    lua_State *lua = interpreter->lua;
    lua_settop(lua, 0);
    sandbox_reset(lua);
    scratch_free(interpreter);
    resp_value_free(&interpreter->reply);
    interpreter->reply = (struct resp_value){0};
    buffer_clear(&interpreter->client->output);
    buffer_shrink(&interpreter->client->output, KEPT_CAPACITY);
    /* Nothing else would collect it until the next script. */
    if (run->ending != NULL || interpreter->has_large_value ||
        interpreter->bytes > 2 * run->bytes_before + 16 * MIB) {
        lua_gc(lua, LUA_GCCOLLECT, 0);
        interpreter->has_large_value = false;
    }
}

void script_run(struct call *call, const struct script_name *name, size_t key_count,
                bool is_read_only)
{
    struct node *node = call->node;
    struct interpreter *interpreter = node->scripts.interpreter;
    struct script_run run = {
        .interpreter = interpreter, .name = *name, .is_read_only = is_read_only};
    size_t mark = reply_mark(call);
    prepare_client(interpreter->client, call->client);
    prepare_thread(&run, call, key_count);

    limits_begin(&run);
    busy_start_clock(node, run.began);
    execute(call, &run);
    limits_end(&run);

    node->unit.withheld_from = 0;
    if (run.ending != NULL && !run.undo.is_final && !busy_is_abandoned(node)) {
        undo_writes(&run.undo, node);
    }
    if (run.ending != NULL) {
        reply_withdraw(call, mark);
        reply_with_failure(call, &run, "", run.ending);
    }
    undo_free(&run.undo);
    tidy(&run);
}

void script_note_change(const struct access *access, struct slice key)
{
    const struct node *node = access->context;
    undo_note_change(&node->scripts.run->undo, access->db, key);
}

void script_kill(struct call *call)
{
    struct script_run *run = call->node->scripts.run;
    if (run == NULL) {
        reply_error(call, "NOTBUSY No scripts in execution right now.");
    } else if (run->has_written || run->undo.is_final) {
        reply_error(call, "UNKILLABLE Sorry the script already executed write commands against the "
                          "dataset. You can either wait the script termination or kill the server "
                          "in a hard way using the SHUTDOWN NOSAVE command.");
    } else {
        run->ending = "ERR Script killed by user with SCRIPT KILL...";
        reply_ok(call);
    }
}

bool script_is_running(const struct node *node)
{
    return node->scripts.is_set_aside;
}

void script_cut_short(struct node *node)
{
    struct script_run *run = node->scripts.run;
    if (run != NULL && !run->undo.is_final) {
        run->ending = SCRIPT_CUT_SHORT;
    }
}

void script_stop(struct node *node)
{
    busy_stop(node);
    script_forget_all(node);
}
