#include "harness/report/life/writes.h"

struct attempt {
    struct retold_keyspace *keyspace;
    struct range wall;
    int64_t time;
    bool trusts_keyspace;
    ARRAY(struct model_touch) writes;
    bool has_outcome;
};

static bool get(void *context, int db, struct slice key, const struct model_value **value)
{
    struct attempt *attempt = context;
    *value = attempt->trusts_keyspace ? retold_get(attempt->keyspace, db, key) : model_anything();
    return true;
}

static enum model_fate fate(void *context, const struct model_deadline *deadline)
{
    const struct attempt *attempt = context;
    return deadline->ms.high < attempt->wall.low ? FATE_DUE : FATE_EITHER;
}

static bool take_outcome(void *context, const struct model_outcome *outcome)
{
    struct attempt *attempt = context;
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->touches[i].is_written) {
            ARRAY_PUSH(&attempt->writes, outcome->touches[i]);
        }
    }
    attempt->has_outcome = true;
    return false;
}

static bool try_request(struct attempt *attempt, struct model *model,
                        const struct model_request *request)
{
    struct model_world world = {
        .get = get, .fate = fate, .due_by_ms = attempt->wall.high, .context = attempt};
    attempt->writes.count = 0;
    attempt->has_outcome = false;
    return model_run(model, request, &world, take_outcome, attempt) == MODEL_DONE &&
           attempt->has_outcome;
}

static void lose_track(void *context, int db, struct slice key, bool is_written)
{
    struct attempt *attempt = context;
    if (is_written) {
        retold_set(attempt->keyspace, db, key, model_anything(), attempt->time);
    }
}

static void run(struct attempt *attempt, struct model *model, const struct model_request *request,
                bool is_certain)
{
    attempt->trusts_keyspace = true;
    bool fits = is_certain && try_request(attempt, model, request);
    /* The replies count for more than the picture so far, which may have had the order wrong. */
    attempt->trusts_keyspace = false;
    if (fits || (is_certain && try_request(attempt, model, request))) {
        ARRAY_EACH(write, &attempt->writes) {
            retold_set(attempt->keyspace, write->db, write->key, write->left, attempt->time);
        }
        return;
    }
    for (const struct model_call *call = request->calls; call < request->calls + request->count;
         call++) {
        if (call->only_key.data != NULL) {
            retold_forget(attempt->keyspace, call->only_key, attempt->time);
        }
        model_command_keys(call->command, call->db, call->args, call->count, lose_track, attempt);
    }
}

/* The model takes a write to a whole database one name at a time. */
static void run_on_every_key(struct attempt *attempt, struct model *model,
                             struct model_request request)
{
    struct retold_keyspace *keyspace = attempt->keyspace;
    struct model_call call = request.calls[0];
    json_t *done = json_object();
    request.calls = &call;
    retold_prune(keyspace);
    for (size_t i = 0, count = keyspace->listed.count; i < count; i++) {
        call.only_key = keyspace->keys.items[keyspace->listed.items[i]].span.key;
        if (json_object_getn(done, call.only_key.data, call.only_key.length) == NULL) {
            json_object_setn_new_nocheck(done, call.only_key.data, call.only_key.length,
                                         json_true());
            run(attempt, model, &request, true);
        }
    }
    json_decref(done);
}

static bool has_flags(const struct model_request *request, unsigned flags)
{
    for (size_t i = 0; i < request->count; i++) {
        if ((request->calls[i].command->flags & flags) == flags) {
            return true;
        }
    }
    return false;
}

void retold_apply(struct retold_keyspace *keyspace, struct model *model,
                  struct model_request request, int64_t start, int64_t end)
{
    bool is_certain = end != TIME_NEVER;
    struct attempt attempt = {.keyspace = keyspace, .time = start};
    int64_t error_us = keyspace->history->clock_error_us;
    attempt.wall.low = retold_wall_ms(keyspace, start);
    attempt.wall.high =
        MAX(retold_wall_ms(keyspace, (is_certain ? end : start) + error_us), attempt.wall.low);
    request.wall = attempt.wall;
    request.has_no_epoch = keyspace->history->epoch_us == 0;
    request.ignores_ttl_replies = true;
    if (!has_flags(&request, MODEL_WRITES | MODEL_DATABASE)) {
        if (has_flags(&request, MODEL_WRITES) || has_flags(&request, MODEL_SCRIPT)) {
            run(&attempt, model, &request, is_certain);
        }
    } else if (request.count == 1 && is_certain) {
        run_on_every_key(&attempt, model, request);
    } else {
        retold_forget(keyspace, SLICE(""), start);
    }
    ARRAY_FREE(&attempt.writes);
}
