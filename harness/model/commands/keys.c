/* Commands on keys of any type. */
#include <limits.h>

#include "harness/model/commands/groups.h"

enum {
    COUNTS,
    DELETES,
};

static struct answer run_count(struct execution *run)
{
    struct args names = take_rest(run, 1);
    int64_t shown;
    bool is_shown = shown_integer(run->shown, &shown);
    int64_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        struct key *key = key_named(run, names.items[i]);
        count += key_exists(key);
        if (key_exists(key) && run->variant == DELETES) {
            key_write(key, NULL);
        }
        /* Going on would try every fate of the other keys in vain. */
        int64_t left = (int64_t)(names.count - 1 - i);
        if (is_shown && left > 0 && (count > shown || count + left < shown)) {
            return answer_of_kind(ANSWER_OTHER);
        }
    }
    return answer_integer(count);
}

static struct answer run_type(struct execution *run)
{
    struct key *key = key_named(run, take_last_arg(run));
    struct slice shown;
    if (!key_exists(key)) {
        return answer_status("none");
    }
    if (key_value(key)->type == MODEL_ANY_TYPE && shown_text(run->shown, &shown)) {
        if (slice_is(shown, "none")) {
            return answer_of_kind(ANSWER_OTHER);
        }
        run->attempt->is_guess = true;
        for (enum model_type type = MODEL_STRING; type <= MODEL_STREAM; type++) {
            if (slice_is(shown, model_type_name(type))) {
                key_narrow(key, value_opaque(run, type, false, key_deadline(key)));
            }
        }
    }
    enum model_type type = key_value(key)->type;
    return type == MODEL_ANY_TYPE ? answer_of_kind(ANSWER_UNKNOWN)
                                  : answer_status(model_type_name(type));
}

static void move(struct key *source, struct key *target)
{
    key_write(target, key_value(source));
    key_write(source, NULL);
}

enum {
    REPLACES,
    IF_FREE,
};

static struct answer run_rename(struct execution *run)
{
    struct key *source = key_named(run, take_arg(run));
    struct slice name = take_last_arg(run);
    if (!key_exists(source)) {
        stop_with_error(run, ERROR_NO_KEY);
    }
    struct key *target = key_named(run, name);
    bool moves = source != target && (run->variant == REPLACES || !key_exists(target));
    if (moves) {
        move(source, target);
    }
    return run->variant == REPLACES ? answer_ok() : answer_integer(moves);
}

int take_db(struct execution *run)
{
    int64_t db = take_at_least(run, 0);
    /* How many there are is a setting, so only a reply shows that one of the others exists. */
    if (db > INT_MAX || choose_whether(run, db >= USUAL_DB_COUNT && run->shown == NULL, true)) {
        stop_rejected(run, "ERR DB index is out of range");
    }
    return (int)db;
}

static void reject_same_key(struct execution *run, struct slice source, int db, struct slice target)
{
    if (db == run->call->db && slice_equal(source, target)) {
        stop_rejected(run, "ERR source and destination objects are the same");
    }
}

static struct answer run_move(struct execution *run)
{
    struct slice name = take_arg(run);
    int db = take_db(run);
    take_end(run);
    reject_same_key(run, name, db, name);
    struct key *source = key_named(run, name);
    if (!key_exists(source) || key_exists(key_in(run, db, name))) {
        return answer_integer(0);
    }
    move(source, key_in(run, db, name));
    return answer_integer(1);
}

static struct answer run_copy(struct execution *run)
{
    struct slice name = take_arg(run);
    struct slice new_name = take_arg(run);
    int db = run->call->db;
    bool replaces = false;
    while (args_remain(run)) {
        if (take_word(run, "db")) {
            db = take_db(run);
        } else if (take_word(run, "replace")) {
            replaces = true;
        } else {
            stop_not_understood(run);
        }
    }
    reject_same_key(run, name, db, new_name);
    struct key *source = key_named(run, name);
    if (!key_exists(source) || (key_exists(key_in(run, db, new_name)) && !replaces)) {
        return answer_integer(0);
    }
    key_write(key_in(run, db, new_name), key_value(source));
    return answer_integer(1);
}

/* Only whether the key exists can be judged. */
static struct answer run_object(struct execution *run)
{
    take_arg(run);
    if (!key_exists(key_named(run, take_last_arg(run)))) {
        return answer_nil();
    }
    return run->shown != NULL ? answer_if(run->shown->type != RESP_NULL)
                              : answer_of_kind(ANSWER_UNKNOWN);
}

static const struct model_command rows[] = {
    {"del", "key [key ...]", MODEL_ANY_TYPE, MODEL_WRITES, run_count, DELETES},
    {"unlink", "key [key ...]", MODEL_ANY_TYPE, MODEL_WRITES, run_count, DELETES},
    {"exists", "key [key ...]", MODEL_ANY_TYPE, 0, run_count, COUNTS},
    {"touch", "key [key ...]", MODEL_ANY_TYPE, 0, run_count, COUNTS},
    {"type", "key", MODEL_ANY_TYPE, 0, run_type, 0},
    {"rename", "key new-key", MODEL_ANY_TYPE, MODEL_WRITES, run_rename, REPLACES},
    {"renamenx", "key new-key", MODEL_ANY_TYPE, MODEL_WRITES, run_rename, IF_FREE},
    {"move", "key db", MODEL_ANY_TYPE, MODEL_WRITES, run_move, 0},
    {"copy", "key target [DB db] [REPLACE]", MODEL_ANY_TYPE, MODEL_WRITES, run_copy, 0},
    {"object|encoding", "key", MODEL_ANY_TYPE, 0, run_object, 0},
    {"object|refcount", "key", MODEL_ANY_TYPE, 0, run_object, 0},
    {"object|idletime", "key", MODEL_ANY_TYPE, 0, run_object, 0},
    {"object|freq", "key", MODEL_ANY_TYPE, 0, run_object, 0},
};

MODEL_GROUP(model_keys, rows);
