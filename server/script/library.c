/* The scripts that have been loaded, by name. */
#include "server/script/limits.h"

enum {
    MOST_EVICTABLE = 500 /* as in Redis */
};

static bool read_flags(struct call *call, struct slice flags, bool *is_read_only)
{
    while (flags.length > 0 && !call->has_failed) {
        struct slice flag = slice_take_until(&flags, ',');
        *is_read_only |= slice_is(flag, "no-writes");
        if (!slice_is_among(flag, "no-writes allow-oom allow-stale no-cluster "
                                  "allow-cross-slot-keys")) {
            reply_error(call, "ERR Unexpected flag in script shebang: %.*s", SLICE_ARGS(flag));
        }
    }
    return !call->has_failed;
}

/* Takes "#!lua flags=..." off the text, and leaves its line break so that lines keep their numbers.
 */
static bool read_shebang(struct call *call, struct slice *text, bool *is_read_only)
{
    if (!slice_starts_with(*text, "#!")) {
        return true;
    }
    struct slice rest = *text;
    struct slice line = slice_take_until(&rest, '\n');
    *text = slice_skip(*text, line.length);
    line = slice_trim(line);
    struct slice engine = slice_take_until(&line, ' ');
    if (!slice_is(engine, "#!lua")) {
        reply_error(call, "ERR Unexpected engine in script shebang: %.*s", SLICE_ARGS(engine));
    } else if (slice_starts_with(line, "flags=")) {
        read_flags(call, slice_skip(line, strlen("flags=")), is_read_only);
    } else if (line.length > 0) {
        reply_error(call, "ERR Unknown lua shebang option: %.*s", SLICE_ARGS(line));
    }
    return !call->has_failed;
}

static void keep(lua_State *lua, const char *table, const struct script_name *name)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, table);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, name->text);
    lua_pop(lua, 1);
}

static bool compile(struct call *call, lua_State *lua, struct slice text)
{
    const char *failure = "ERR Error compiling script (new function)";
    /* Lua does not check bytecode, which could therefore do anything. */
    if (slice_starts_with(text, "\033")) {
        reply_error(call, "%s: bytecode is not accepted", failure);
        return false;
    }
    struct script_run run = {.interpreter = interpreter_of(lua), .thread = lua};
    limits_begin(&run);
    int status = limits_compile(lua, text, "@user_script");
    limits_end(&run);
    if (run.ending != NULL) {
        reply_error(call, "%s while it was being compiled", run.ending);
    } else if (status != 0) {
        reply_error(call, "%s: %s", failure, lua_tostring(lua, -1));
    }
    if (call->has_failed) {
        lua_pop(lua, 1);
        lua_gc(lua, run.ending != NULL ? LUA_GCCOLLECT : LUA_GCSTEP, 0);
    }
    return !call->has_failed;
}

static void push_by_name(lua_State *lua, const char *table, const struct script_name *name)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, table);
    lua_getfield(lua, -1, name->text);
    lua_remove(lua, -2);
}

/* NULL if it is not loaded. */
static struct loaded_script *find(lua_State *lua, const struct script_name *name)
{
    push_by_name(lua, LOADED_SCRIPTS, name);
    struct loaded_script *script = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return script;
}

static void evict_oldest(struct interpreter *interpreter)
{
    struct list *list = &interpreter->evictable;
    struct script_name name = LIST_ITEM(list->first, struct loaded_script, in_evictable)->name;
    list_remove(list, list->first);
    lua_pushnil(interpreter->lua);
    keep(interpreter->lua, COMPILED_SCRIPTS, &name);
    lua_pushnil(interpreter->lua);
    keep(interpreter->lua, LOADED_SCRIPTS, &name);
    interpreter->node->stats.evicted_scripts++;
}

bool script_load(struct call *call, struct slice text, bool is_evictable, struct script_name *name)
{
    struct scripts *scripts = &call->node->scripts;
    if (scripts->interpreter == NULL) {
        scripts->interpreter = interpreter_new(call->node);
    }
    lua_State *lua = scripts->interpreter->lua;
    struct list *evictable = &scripts->interpreter->evictable;
    *name = script_name_of(text);
    struct loaded_script *script = find(lua, name);
    if (script == NULL) {
        bool is_read_only = false;
        if (!read_shebang(call, &text, &is_read_only) || !compile(call, lua, text)) {
            return false;
        }
        keep(lua, COMPILED_SCRIPTS, name);
        script = lua_newuserdata(lua, sizeof *script);
        *script = (struct loaded_script){.name = *name, .is_read_only = is_read_only};
        keep(lua, LOADED_SCRIPTS, name);
        list_append(evictable, &script->in_evictable);
    }
    if (!is_evictable) {
        list_remove(evictable, &script->in_evictable);
    } else if (evictable->count > MOST_EVICTABLE) {
        evict_oldest(scripts->interpreter);
    }
    return true;
}

const struct loaded_script *library_take(lua_State *lua, const struct script_name *name)
{
    struct list *evictable = &interpreter_of(lua)->evictable;
    struct loaded_script *script = find(lua, name);
    if (list_holds(evictable, &script->in_evictable)) {
        list_remove(evictable, &script->in_evictable);
        list_append(evictable, &script->in_evictable);
    }
    push_by_name(lua, COMPILED_SCRIPTS, name);
    return script;
}

bool script_find(struct node *node, struct slice typed, struct script_name *name)
{
    if (node->scripts.interpreter == NULL || typed.length != SCRIPT_NAME_LENGTH) {
        return false;
    }
    *name = (struct script_name){0};
    for (size_t i = 0; i < typed.length; i++) {
        name->text[i] = ascii_lower(typed.data[i]);
    }
    return find(node->scripts.interpreter->lua, name) != NULL;
}

void script_forget_all(struct node *node)
{
    interpreter_free(node->scripts.interpreter);
    node->scripts.interpreter = NULL;
}

size_t script_memory(const struct node *node)
{
    return node->scripts.interpreter == NULL ? 0 : node->scripts.interpreter->bytes;
}
