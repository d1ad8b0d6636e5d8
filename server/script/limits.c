/* Scripts run on a second stack and end by a jump, because Lua 5.1 cannot yield inside pcall or a
 * library function, and a script can catch any error. */
#include "server/script/limits.h"

#include "base/contract.h"
#include "server/script/busy.h"

#define OUT_OF_MEMORY "ERR Script used more than script-memory-limit"
#define OUT_OF_TIME "ERR Script ran for longer than script-time-limit"

/* What a script whose writes are final may take beyond the limit. */
#define FINAL_ALLOWANCE GIB
/* A single instruction on a value of this size, such as a comparison, takes a millisecond. */
#define LARGE_VALUE (8 * MIB)
#define COMPILED_AT_ONCE (4 * KIB)

enum {
    WORK_PER_CHECK = 1000,
    WORK_PER_CHECK_ON_LARGE_VALUES = 20,
    WORK_COST_NS = 5,
    ALLOCATION_WORK = 10,
};

static size_t memory_limit(const struct script_run *run)
{
    size_t limit = (size_t)run->interpreter->node->config->script_max_bytes;
    return run->undo.is_final ? limit + FINAL_ALLOWANCE : limit;
}

static bool has_room(const struct script_run *run, size_t more)
{
    const struct interpreter *interpreter = run->interpreter;
    size_t used = interpreter->bytes - MIN(interpreter->bytes, run->bytes_before);
    return used + undo_footprint(&run->undo, interpreter->node) + more <= memory_limit(run);
}

/* One with final writes can neither go on nor end. The node stays up, and keeps the half to itself.
 */
static void run_out_of_memory(struct script_run *run)
{
    struct node *node = run->interpreter->node;
    if (run->undo.is_final && !busy_is_abandoned(node)) {
        log_warning(&node->log,
                    "Script %s is out of memory, and its writes cannot be undone. Only SHUTDOWN "
                    "NOSAVE can end it",
                    run->name.text);
        busy_hold(node);
    }
    run->ending = OUT_OF_MEMORY;
}

static void review(struct script_run *run)
{
    struct node *node = run->interpreter->node;
    host_bill(node->host, (int64_t)run->work * WORK_COST_NS);
    run->work = 0;
    struct mono_time now = host_now(node->host);
    busy_yield_if_due(node, now);
    if (busy_is_abandoned(node)) {
        run->ending = SCRIPT_CUT_SHORT;
    } else if (!run->undo.is_final &&
               mono_elapsed(run->began, now) / MILLISECOND >= node->config->script_max_ms) {
        run->ending = OUT_OF_TIME;
    } else if (!has_room(run, 0)) {
        run_out_of_memory(run);
    }
}

static size_t work_per_check(const struct interpreter *interpreter)
{
    return interpreter->has_large_value ? WORK_PER_CHECK_ON_LARGE_VALUES : WORK_PER_CHECK;
}

static bool may_go_on(struct interpreter *interpreter, size_t work)
{
    struct script_run *run = interpreter->run;
    run->work += work;
    if (run->work >= work_per_check(interpreter) && run->ending == NULL) {
        review(run);
    }
    return run->ending == NULL;
}

void limits_spend(lua_State *lua, size_t work)
{
    struct interpreter *interpreter = interpreter_of(lua);
    if (!may_go_on(interpreter, work)) {
        longjmp(interpreter->run->way_out, 1);
    }
}

void limits_check(lua_State *lua)
{
    struct script_run *run = interpreter_of(lua)->run;
    if (run->ending == NULL) {
        review(run);
    }
    limits_spend(lua, 0);
}

void limits_expect(lua_State *lua, size_t bytes)
{
    struct script_run *run = interpreter_of(lua)->run;
    if (!has_room(run, bytes)) {
        run_out_of_memory(run);
    }
    limits_spend(lua, 0);
}

static void on_instructions(lua_State *lua, lua_Debug *event);

static void set_hook(const struct interpreter *interpreter, lua_State *lua)
{
    lua_sethook(lua, on_instructions, LUA_MASKCOUNT, (int)work_per_check(interpreter));
}

static void on_instructions(lua_State *lua, lua_Debug *event)
{
    (void)event;
    size_t count = (size_t)lua_gethookcount(lua);
    set_hook(interpreter_of(lua), lua);
    limits_spend(lua, count);
}

void limits_begin(struct script_run *run)
{
    struct node *node = run->interpreter->node;
    node->scripts.run = run->interpreter->run = run;
    run->began = host_now(node->host);
    run->bytes_before = run->interpreter->bytes;
    set_hook(run->interpreter, run->thread);
}

void limits_end(const struct script_run *run)
{
    run->interpreter->node->scripts.run = run->interpreter->run = NULL;
}

static const char *read_chunk(lua_State *lua, void *context, size_t *size)
{
    struct slice *rest = context;
    struct slice piece = slice_head(*rest, COMPILED_AT_ONCE);
    *rest = slice_skip(*rest, piece.length);
    *size = may_go_on(interpreter_of(lua), piece.length) ? piece.length : 0;
    return piece.data;
}

int limits_compile(lua_State *lua, struct slice text, const char *name)
{
    return lua_load(lua, read_chunk, &text, name);
}

/* Lua may be between two steps of its own here, so this refuses, and a later check jumps. */
static void *grow_for_run(struct script_run *run, void *block, size_t old_size, size_t size)
{
    if (!may_go_on(run->interpreter, ALLOCATION_WORK + MIN(size, GIB) / BYTES_PER_WORK)) {
        return NULL;
    }
    void *grown = has_room(run, size - old_size) ? realloc(block, size) : NULL;
    if (grown == NULL) {
        run_out_of_memory(run);
    }
    return grown;
}

void *limits_allocate(void *context, void *block, size_t old_size, size_t size)
{
    struct interpreter *interpreter = context;
    struct script_run *run = interpreter->run;
    if (size >= LARGE_VALUE) {
        interpreter->has_large_value = true;
        if (run != NULL) {
            set_hook(interpreter, run->thread);
        }
    }
    void *resized = NULL;
    if (size == 0) {
        free(block);
    } else {
        /* Outside a run, a Lua error would have no handler. */
        resized = run != NULL && size > old_size ? grow_for_run(run, block, old_size, size)
                                                 : reallocate(block, size);
    }
    if (resized != NULL || size == 0) {
        interpreter->bytes += size - old_size;
    }
    return resized;
}

/* Refused memory gets here when it was for the stack of a coroutine that is not running. */
int limits_panic(lua_State *lua)
{
    struct script_run *run = interpreter_of(lua)->run;
    REQUIRE(run != NULL && run->ending != NULL);
    longjmp(run->way_out, 1);
}
