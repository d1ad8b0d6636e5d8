/* Commands on one set. */
#include "store/set.h"

#include "server/commands/collection.h"
#include "server/commands/groups.h"
#include "store/pack.h"

static void command_sadd(struct call *call)
{
    struct entry *entry = collection_for_adding(call, call->args[1], VALUE_SET);
    if (entry == NULL) {
        return;
    }
    int64_t added = 0;
    for (size_t i = 2; i < call->count; i++) {
        added += set_add(entry_collection(entry), call->args[i], call_limits(call));
    }
    if (added > 0) {
        collection_changed(call, entry, call->args[1], "sadd");
        effect_verbatim(call);
    }
    reply_integer(call, added);
}

static void command_srem(struct call *call)
{
    collection_remove(call, VALUE_SET, set_remove);
}

static void command_scard(struct call *call)
{
    collection_count(call, VALUE_SET);
}

static void reply_membership(struct call *call, bool as_array)
{
    struct view view;
    struct member member;
    if (!collection_view(call, call->args[1], VALUE_SET, &view)) {
        return;
    }
    if (as_array) {
        reply_array(call, call->count - 2);
    }
    for (size_t i = 2; i < call->count; i++) {
        reply_integer(call, view_find(view, call->args[i], &member));
    }
}

static void command_sismember(struct call *call)
{
    reply_membership(call, false);
}

static void command_smismember(struct call *call)
{
    reply_membership(call, true);
}

static void command_smembers(struct call *call)
{
    struct view view;
    if (collection_view(call, call->args[1], VALUE_SET, &view)) {
        collection_reply_set(call, view);
    }
}

static void command_smove(struct call *call)
{
    struct slice name = call->args[3];
    struct entry *source;
    struct entry *target = NULL;
    struct member member;
    if (!call_find_typed(call, call->args[1], VALUE_SET, &source) ||
        (source != NULL && !call_find_typed(call, call->args[2], VALUE_SET, &target))) {
        return;
    }
    bool is_there = view_find(keyspace_view(call->access, source), name, &member);
    if (is_there && source != NULL && source != target) {
        set_remove(entry_collection(source), name);
        collection_changed(call, source, call->args[1], "srem");
        target = collection_for_adding(call, call->args[2], VALUE_SET);
        if (set_add(entry_collection(target), name, call_limits(call))) {
            collection_changed(call, target, call->args[2], "sadd");
        }
        effect_verbatim(call);
    }
    reply_integer(call, is_there);
}

/* Chance stays on the primary: the stream names the members. */
static void pop_picked(struct call *call, struct entry *entry, const member_array *picked)
{
    struct pack names = {0}; /* which have to outlive their members */
    effect_begin(call, 2 + picked->count);
    effect_add(call, SLICE("SREM"));
    effect_add(call, call->args[1]);
    ARRAY_EACH(member, picked) {
        reply_bulk(call, member->name);
        effect_add(call, member->name);
        pack_insert(&names, names.size, &member->name, 1);
    }
    for (size_t offset = 0; offset < names.size;) {
        set_remove(entry_collection(entry), pack_next(&names, &offset));
    }
    pack_free(&names);
    collection_changed(call, entry, call->args[1], "spop");
}

static void command_spop(struct call *call)
{
    int64_t count = 1;
    struct entry *entry;
    if (call->count > 3) {
        reply_syntax_error(call);
        return;
    }
    if ((call->count == 3 && !argument_count(call, 2, &count)) ||
        !call_find_typed(call, call->args[1], VALUE_SET, &entry)) {
        return;
    }
    member_array picked = {0};
    view_pick_distinct(keyspace_view(call->access, entry), &call->node->random, (size_t)count,
                       &picked);
    if (call->count == 3) {
        reply_set(call, picked.count);
    } else if (picked.count == 0) {
        reply_null(call);
    }
    if (entry != NULL && picked.count > 0) {
        pop_picked(call, entry, &picked);
    }
    ARRAY_FREE(&picked);
}

static void command_srandmember(struct call *call)
{
    collection_pick(call, VALUE_SET, NULL);
}

static void command_sscan(struct call *call)
{
    collection_scan(call, VALUE_SET);
}

static const struct command rows[] = {
    {"sadd", command_sadd, -3, GROWS_FAST, ONE_KEY, "key member [member ...]", "Adds members"},
    {"srem", command_srem, -3, WRITES_FAST, ONE_KEY, "key member [member ...]", "Removes members"},
    {"scard", command_scard, 2, READS_FAST, ONE_KEY, "key", "Counts the members"},
    {"sismember", command_sismember, 3, READS_FAST, ONE_KEY, "key member",
     "Whether it is a member"},
    {"smismember", command_smismember, -3, READS_FAST, ONE_KEY, "key member [member ...]",
     "Which of these are members"},
    {"smembers", command_smembers, 2, READS, ONE_KEY, "key", "Every member"},
    {"smove", command_smove, 4, WRITES_FAST, TWO_KEYS, "source target member",
     "Moves a member between sets"},
    {"spop", command_spop, -2, WRITES_FAST, ONE_KEY, "key [count]", "Takes members at random"},
    {"srandmember", command_srandmember, -2, READS, ONE_KEY, "key [count]",
     "Picks members at random"},
    {"sscan", command_sscan, -3, READS, ONE_KEY, "key cursor [MATCH pattern] [COUNT count]",
     "Lists members a few at a time"},
};

const struct command_group set_commands = COMMAND_GROUP("Sets", rows);
