#include "harness/check/facts/waits.h"

/* Put before a script, this makes every WAIT in it answer with one number. */
#define FIXED_WAIT                                                                                 \
    "local function fix(call) return function(name, ...) "                                         \
    "if string.lower(name) == 'wait' then return %d end return call(name, ...) end end "           \
    "local redis = setmetatable({call = fix(redis.call), pcall = fix(redis.pcall)}, "              \
    "{__index = redis}) "

/* WAITAOF counts the node itself, and then its replicas. */
static int64_t count_of_waitaof(const struct history_operation *operation, size_t place)
{
    const struct resp_value *reply = operation->reply;
    bool has_counts = slice_is(operation->args[0], "waitaof") && reply != NULL &&
                      reply->type == RESP_ARRAY && reply->count == 2;
    return has_counts && reply->items[place].type == RESP_INTEGER ? reply->items[place].integer
                                                                  : -1;
}

static int64_t count_of_wait(const struct history_operation *operation)
{
    bool is_wait = slice_is(operation->args[0], "wait") && operation->reply != NULL &&
                   operation->reply->type == RESP_INTEGER;
    return is_wait ? operation->reply->integer : count_of_waitaof(operation, 1);
}

static int64_t count_of_syncs(const struct history_operation *operation)
{
    return count_of_waitaof(operation, 0);
}

/* 0 for an EVAL whose text calls WAIT. */
static int64_t least_count_of_script(const struct history_operation *operation)
{
    if (!slice_is_among(operation->args[0], "eval eval_ro") || operation->count < 3 ||
        operation->reply == NULL || operation->reply->type == RESP_ERROR) {
        return -1;
    }
    for (struct slice text = operation->args[1]; text.length > 0;) {
        slice_take_until(&text, '(');
        if (slice_is_among(slice_head(slice_trim(text), strlen("'wait'")), "'wait' \"wait\"")) {
            return 0;
        }
    }
    return -1;
}

/* `count_of` is negative for any other operation. */
static wait_array pair_with_writes(const struct facts *facts,
                                   int64_t (*count_of)(const struct history_operation *))
{
    const struct history *history = facts->history;
    const struct unit **answered = allocate_zeroed(history->operations.count + 1, sizeof *answered);
    const struct unit **last_writes =
        allocate_zeroed(facts->session_count + 1, sizeof *last_writes);
    wait_array waits = {0};
    ARRAY_EACH(unit, &facts->units) {
        if (unit_surely_wrote(*unit) && (*unit)->tenure != NO_TENURE) {
            answered[(*unit)->answer] = *unit;
        }
    }
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        const struct unit **write = &last_writes[facts->places[i].session];
        int64_t count = *write != NULL ? count_of(operation) : -1;
        if (count >= 0 && operation->end < facts->tenures.items[(*write)->tenure].surely_until) {
            ARRAY_PUSH(&waits, (struct wait){i, *write, count});
        }
        *write = answered[i] != NULL ? answered[i] : *write;
    }
    free(last_writes);
    free(answered);
    return waits;
}

wait_array waits_of(const struct facts *facts)
{
    return pair_with_writes(facts, count_of_wait);
}

wait_array waits_for_own_disk(const struct facts *facts)
{
    return pair_with_writes(facts, count_of_syncs);
}

static bool get_anything(void *context, int db, struct slice key, const struct model_value **value)
{
    (void)context, (void)db, (void)key;
    *value = model_anything();
    return true;
}

static enum model_fate either_fate(void *context, const struct model_deadline *deadline)
{
    (void)context, (void)deadline;
    return FATE_EITHER;
}

static bool note_fit(void *context, const struct model_outcome *outcome)
{
    (void)outcome;
    *(bool *)context = true;
    return false;
}

static bool script_may_have_counted(struct facts *facts, size_t index, int count)
{
    const struct history_operation *script = &facts->history->operations.items[index];
    struct buffer text = {0};
    buffer_printf(&text, FIXED_WAIT, count);
    buffer_append(&text, script->args[1]);
    struct slice *args = ARENA_NEW(&facts->arena, struct slice, script->count);
    memcpy(args, script->args, script->count * sizeof *args);
    args[1] = arena_copy(&facts->arena, buffer_slice(&text));
    buffer_free(&text);

    struct model_call call = {.command = model_command_find(args, script->count),
                              .db = facts->places[index].db,
                              .args = args,
                              .count = script->count,
                              .reply = script->reply};
    struct model_request request = {
        .calls = &call,
        .count = 1,
        .wall = clock_range(&facts->nodes[script->node].clock, script->start, script->end),
        .has_no_epoch = facts->history->epoch_us == 0};
    struct model_world world = {.get = get_anything, .fate = either_fate, .due_by_ms = FAR_AWAY};
    bool fits = false;
    return model_run(facts->model, &request, &world, note_fit, &fits) != MODEL_DONE || fits;
}

/* A reply that no count explains came of a WAIT that was refused. */
wait_array waits_in_scripts(struct facts *facts)
{
    wait_array waits = pair_with_writes(facts, least_count_of_script);
    int most = (int)facts->history->nodes.count;
    ARRAY_EACH(wait, &waits) {
        int count = 0;
        while (count <= most && !script_may_have_counted(facts, wait->operation, count)) {
            count++;
        }
        wait->replicas = count <= most ? count : 0;
    }
    return waits;
}
