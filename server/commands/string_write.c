/* SET and the other commands that replace a whole string. */
#include "base/number.h"
#include "server/commands/comparison.h"
#include "server/commands/deadline.h"
#include "server/commands/groups.h"

enum condition {
    ALWAYS,
    IF_ABSENT,
    IF_PRESENT,
    IF_COMPARED,
};

struct assignment {
    enum condition condition;
    size_t condition_at; /* the argument that names it */
    bool returns_old;
    bool keeps_deadline;
    size_t deadline_at; /* the argument that holds it, or 0 */
    enum deadline_form form;
    struct wall_time deadline;
};

static enum condition condition_named(struct slice word)
{
    return slice_is(word, "nx")        ? IF_ABSENT
           : slice_is(word, "xx")      ? IF_PRESENT
           : comparison_is_named(word) ? IF_COMPARED
                                       : ALWAYS;
}

/* Returns how many arguments it took, and 0 for a syntax error. Most may be repeated. */
static size_t read_option(const struct call *call, size_t at, struct assignment *how)
{
    bool has_next = at + 1 < call->count;
    enum deadline_form form;
    if (argument_is_deadline_form(call, at, &form)) {
        bool fits =
            has_next && !how->keeps_deadline && (how->deadline_at == 0 || how->form == form);
        how->form = form;
        how->deadline_at = at + 1;
        return fits ? 2 : 0;
    }
    if (slice_is(call->args[at], "keepttl")) {
        how->keeps_deadline = true;
        return how->deadline_at == 0;
    }
    if (slice_is(call->args[at], "get")) {
        how->returns_old = true;
        return 1;
    }
    enum condition condition = condition_named(call->args[at]);
    bool compares = condition == IF_COMPARED;
    bool conflicts = how->condition != ALWAYS && (how->condition != condition || compares);
    /* Redis 8 takes some pairs of conditions, and streams them as they came. */
    if (condition == ALWAYS || (compares && !has_next) || (conflicts && !call_is_replayed(call))) {
        return 0;
    }
    how->condition = condition;
    how->condition_at = at;
    return compares ? 2 : 1;
}

static bool read_options(struct call *call, size_t first, struct assignment *how)
{
    for (size_t at = first, taken; at < call->count; at += taken) {
        taken = read_option(call, at, how);
        if (taken == 0) {
            reply_syntax_error(call);
            return false;
        }
    }
    return how->deadline_at == 0 ||
           argument_deadline(call, how->deadline_at, how->form, 1, &how->deadline);
}

static bool presence_fits(const struct assignment *how, const struct entry *old)
{
    return how->condition == ALWAYS || (how->condition == IF_PRESENT) == (old != NULL);
}

/* Whatever the command was, it is streamed as a SET with no condition. */
static void store(struct call *call, struct slice key, struct slice value,
                  const struct assignment *how)
{
    bool sets_deadline = how->deadline_at != 0;
    bool is_past = sets_deadline && access_is_past(call->access, how->deadline);
    struct entry *old = is_past || how->keeps_deadline ? keyspace_find(call->access, key) : NULL;
    if (is_past) {
        if (old != NULL) {
            deadline_delete_now(call, old, key);
            /* Redis 8 and Valkey both count it, but not for MSETEX. */
            call->node->stats.expired_keys += slice_is(call->args[0], "set");
        }
        return;
    }
    struct entry *entry = entry_new_string(key, value);
    if (sets_deadline) {
        entry_set_deadline(entry, how->deadline);
        keyspace_put(call->access, entry);
    } else if (old != NULL && entry_has_deadline(old)) {
        keyspace_put_keeping_deadline(call->access, entry, old);
    } else {
        keyspace_put(call->access, entry);
    }

    char text[NUMBER_TEXT_SIZE];
    if (effect_is_wanted(call) && entry_has_deadline(entry)) {
        EFFECT(call, SLICE("SET"), key, value, SLICE("PXAT"),
               format_int64(text, entry->deadline.ms));
    } else {
        EFFECT(call, SLICE("SET"), key, value);
    }
    notify(call->access, EVENT_STRING, "set", key);
    if (sets_deadline) {
        notify(call->access, EVENT_GENERIC, "expire", key);
    }
}

static void assign(struct call *call, struct slice value, const struct assignment *how)
{
    struct slice key = call->args[1];
    struct entry *old = NULL;
    if (how->returns_old || how->condition == IF_COMPARED) {
        if (!call_find_typed(call, key, VALUE_STRING, &old)) {
            return;
        }
    } else if (how->condition != ALWAYS) {
        old = keyspace_find(call->access, key);
    }
    bool holds = presence_fits(how, old);
    if (how->condition == IF_COMPARED && !comparison_judge(call, how->condition_at, old, &holds)) {
        return;
    }
    if (how->returns_old && old != NULL) {
        reply_bulk(call, entry_string(old));
    } else if (how->returns_old || !holds) {
        reply_null(call);
    } else {
        reply_ok(call);
    }
    if (holds) {
        store(call, key, value, how);
    }
}

static void command_set(struct call *call)
{
    struct assignment how = {0};
    if (read_options(call, 3, &how)) {
        assign(call, call->args[2], &how);
    }
}

static void assign_with_ttl(struct call *call, enum deadline_form form)
{
    struct assignment how = {.deadline_at = 2};
    if (argument_deadline(call, 2, form, 1, &how.deadline)) {
        assign(call, call->args[3], &how);
    }
}

static void command_setex(struct call *call)
{
    assign_with_ttl(call, DEADLINE_IN_SECONDS);
}

static void command_psetex(struct call *call)
{
    assign_with_ttl(call, DEADLINE_IN_MS);
}

static void command_getset(struct call *call)
{
    assign(call, call->args[2], &(struct assignment){.returns_old = true});
}

/* Stores all the pairs from `first` up to `end`, or none if a key fails the condition. */
static bool assign_pairs(struct call *call, size_t first, size_t end, const struct assignment *how)
{
    for (size_t i = first; i < end && how->condition != ALWAYS; i += 2) {
        if (!presence_fits(how, keyspace_find(call->access, call->args[i]))) {
            return false;
        }
    }
    for (size_t i = first; i < end; i += 2) {
        store(call, call->args[i], call->args[i + 1], how);
    }
    return true;
}

static void command_mset(struct call *call)
{
    if (call->count % 2 == 0) {
        reply_wrong_arity(call);
        return;
    }
    for (size_t i = 1; i < call->count; i += 2) {
        keyspace_put(call->access, entry_new_string(call->args[i], call->args[i + 1]));
        notify(call->access, EVENT_STRING, "set", call->args[i]);
    }
    effect_verbatim(call);
    reply_ok(call);
}

static void command_msetnx(struct call *call)
{
    if (call->count % 2 == 0) {
        reply_wrong_arity(call);
        return;
    }
    reply_integer(call,
                  assign_pairs(call, 1, call->count, &(struct assignment){.condition = IF_ABSENT}));
}

static void command_msetex(struct call *call)
{
    int64_t pairs;
    struct assignment how = {0};
    if (!parse_int64(call->args[1], &pairs) || pairs < 1 || pairs > INT32_MAX) {
        reply_error(call, "ERR invalid numkeys value");
        return;
    }
    size_t end = 2 + 2 * (size_t)pairs;
    if (end > call->count) {
        reply_error(call, "ERR wrong number of key-value pairs");
    } else if (!read_options(call, end, &how)) {
        return;
    } else if (how.returns_old || how.condition == IF_COMPARED) {
        reply_syntax_error(call);
    } else {
        reply_integer(call, assign_pairs(call, 2, end, &how));
    }
}

static const struct command rows[] = {
    {"set", command_set, -3, GROWS, ONE_KEY,
     "key value [NX|XX|IFEQ old|IFNE old|IFDEQ digest|IFDNE digest] [GET] [<EX|PX|EXAT|PXAT> "
     "time|KEEPTTL]",
     "Stores a string. Without an option, it removes any TTL"},
    {"setex", command_setex, 4, GROWS, ONE_KEY, "key seconds value", "SET with EX"},
    {"psetex", command_psetex, 4, GROWS, ONE_KEY, "key milliseconds value", "SET with PX"},
    {"setnx", command_msetnx, 3, GROWS_FAST, ONE_KEY, "key value",
     "Stores a string if the key is absent"},
    {"getset", command_getset, 3, GROWS_FAST, ONE_KEY, "key value", "SET with GET"},
    {"mset",
     command_mset,
     -3,
     GROWS,
     {1, -1, 2, 0},
     "key value [key value ...]",
     "Stores several strings"},
    {"msetnx",
     command_msetnx,
     -3,
     GROWS,
     {1, -1, 2, 0},
     "key value [key value ...]",
     "Stores several strings if all the keys are absent"},
    {"msetex",
     command_msetex,
     -4,
     GROWS,
     {0, 0, 2, 1},
     "numkeys key value [key value ...] [NX|XX] [<EX|PX|EXAT|PXAT> time|KEEPTTL]",
     "Stores several strings with one deadline"},
};

const struct command_group string_write_commands = COMMAND_GROUP("Strings", rows);
