/* Commands on whole databases, as far as they concern the call's `only_key`. */
#include "base/glob.h"
#include "harness/model/commands/groups.h"

static struct slice only_key(struct execution *run)
{
    if (run->call->only_key.data != NULL) {
        return run->call->only_key;
    }
    if (run->call->command->flags & MODEL_WRITES) {
        stop_not_understood(run);
    }
    stop_opaque(run);
}

static void flush(struct execution *run, int db)
{
    const struct model_world *world = run->attempt->world;
    const struct model_value *stored;
    if (world->get(world->context, db, only_key(run), &stored)) {
        struct key *key = key_in(run, db, only_key(run));
        if (key_exists(key) || stored != NULL) {
            key_write(key, NULL);
        }
    }
}

enum {
    THIS_DB,
    EVERY_DB,
};

static struct answer run_flush(struct execution *run)
{
    take_flag(run, "sync async");
    take_end(run);
    flush(run, run->call->db);
    for (int db = 0; run->variant == EVERY_DB && db < USUAL_DB_COUNT; db++) {
        flush(run, db);
    }
    return answer_ok();
}

static struct answer run_swapdb(struct execution *run)
{
    int first = take_db(run);
    int second = take_db(run);
    take_end(run);
    struct key *a = key_in(run, first, only_key(run));
    struct key *b = key_in(run, second, only_key(run));
    const struct model_value *value = key_value(a);
    /* A key that is due moves too. */
    if (a != b &&
        (key_exists(a) || key_exists(b) || a->touch.stored != NULL || b->touch.stored != NULL)) {
        key_write(a, key_value(b));
        key_write(b, value);
    }
    return answer_ok();
}

static bool is_listed(const struct resp_value *list, struct slice name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (slice_equal(list->items[i].text, name)) {
            return true;
        }
    }
    return false;
}

static struct answer judge_listing(struct execution *run, const struct resp_value *list,
                                   const struct scan_options *options)
{
    struct slice name = only_key(run);
    if (!shown_is_list(list)) {
        stop_opaque(run);
    }
    bool is_there = is_listed(list, name);
    if (!is_there && !options->is_whole) {
        return answer_if(true);
    }
    if (!slice_is(options->pattern, "*") && !glob_match(options->pattern, name)) {
        return answer_if(!is_there);
    }
    struct key *key = key_named(run, name);
    if (!key_exists(key) || options->type.data == NULL) {
        return answer_if(is_there == key_exists(key));
    }
    enum model_type type = key_value(key)->type;
    return answer_if(type == MODEL_ANY_TYPE ||
                     is_there == slice_is(options->type, model_type_name(type)));
}

static struct answer run_keys(struct execution *run)
{
    struct scan_options options = {.pattern = take_last_arg(run), .is_whole = true};
    return judge_listing(run, run->shown, &options);
}

struct scan_options take_scan_options(struct execution *run)
{
    int64_t next;
    struct scan_options options = {
        .pattern = SLICE("*"),
        .is_whole = slice_is(take_arg(run), "0") &&
                    shown_integer(shown_item(run->shown, 0), &next) && next == 0,
    };
    while (args_remain(run)) {
        if (take_word(run, "match")) {
            options.pattern = take_arg(run);
        } else if (take_word(run, "type")) {
            options.type = take_arg(run);
        } else if (take_word(run, "count")) {
            take_at_least(run, 1);
        } else if (take_flag(run, "novalues noscores") != 0) {
            options.has_no_values = true;
        } else {
            stop_not_understood(run);
        }
    }
    return options;
}

static struct answer run_scan(struct execution *run)
{
    struct scan_options options = take_scan_options(run);
    return judge_listing(run, shown_item(run->shown, 1), &options);
}

static struct answer run_randomkey(struct execution *run)
{
    struct slice name = only_key(run);
    struct slice shown;
    if (run->shown == NULL) {
        stop_opaque(run);
    }
    if (!shown_text(run->shown, &shown)) {
        return answer_if(!key_exists(key_named(run, name)));
    }
    return answer_if(!slice_equal(shown, name) || key_exists(key_named(run, name)));
}

#define CHANGES_ALL (MODEL_DATABASE | MODEL_WRITES)

static const struct model_command rows[] = {
    {"flushdb", "[SYNC|ASYNC]", MODEL_ANY_TYPE, CHANGES_ALL, run_flush, THIS_DB},
    {"flushall", "[SYNC|ASYNC]", MODEL_ANY_TYPE, CHANGES_ALL, run_flush, EVERY_DB},
    {"swapdb", "db db", MODEL_ANY_TYPE, CHANGES_ALL, run_swapdb, 0},
    {"keys", "pattern", MODEL_ANY_TYPE, MODEL_DATABASE, run_keys, 0},
    {"scan", "cursor [MATCH pattern] [COUNT count] [TYPE type]", MODEL_ANY_TYPE, MODEL_DATABASE,
     run_scan, 0},
    {"randomkey", "", MODEL_ANY_TYPE, MODEL_DATABASE, run_randomkey, 0},
    {"dbsize", "", MODEL_ANY_TYPE, MODEL_DATABASE, NULL, 0},
};

MODEL_GROUP(model_databases, rows);
