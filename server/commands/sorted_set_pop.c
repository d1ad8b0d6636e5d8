/* Commands that take the lowest or highest members of a sorted set. */
#include "base/number.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"
#include "server/commands/pop.h"
#include "store/sorted_set.h"

static void pop_members(struct call *call, struct entry *entry, struct slice key, bool from_top,
                        size_t count, bool nests)
{
    struct value *set = entry_collection(entry);
    size_t size = value_count(set);
    struct member_walk walk = sorted_set_walk(set, from_top ? size - 1 : 0, from_top);
    struct member member;
    for (size_t i = 0; i < count && member_walk_next(&walk, &member); i++) {
        if (nests) {
            reply_array(call, 2);
        }
        reply_bulk(call, member.name);
        reply_double(call, member.score);
    }
    sorted_set_remove_range(set, from_top ? size - count : 0, count);
    collection_changed(call, entry, key, from_top ? "zpopmax" : "zpopmin");
    char text[NUMBER_TEXT_SIZE];
    EFFECT(call, slice_of(from_top ? "ZPOPMAX" : "ZPOPMIN"), key,
           format_int64(text, (int64_t)count));
}

static const struct pop_kind sorted_sets = {VALUE_SORTED_SET, {"min", "max"}, pop_members};

static void pop(struct call *call, bool from_top)
{
    int64_t wanted = 1;
    struct entry *entry;
    if (call->count > 3) {
        reply_syntax_error(call);
        return;
    }
    if ((call->count == 3 && !argument_count(call, 2, &wanted)) ||
        !call_find_typed(call, call->args[1], VALUE_SORTED_SET, &entry)) {
        return;
    }
    size_t count = MIN((size_t)wanted, view_count(keyspace_view(call->access, entry)));
    bool nests = call->count == 3 && call->client->protocol == 3;
    reply_array(call, nests ? count : 2 * count);
    if (entry != NULL && count > 0) {
        pop_members(call, entry, call->args[1], from_top, count, nests);
    }
}

static void command_zpopmin(struct call *call)
{
    pop(call, false);
}

static void command_zpopmax(struct call *call)
{
    pop(call, true);
}

static void command_bzpopmin(struct call *call)
{
    pop_one_or_wait(call, &sorted_sets, false);
}

static void command_bzpopmax(struct call *call)
{
    pop_one_or_wait(call, &sorted_sets, true);
}

static void command_zmpop(struct call *call)
{
    pop_many(call, &sorted_sets);
}

static const struct command rows[] = {
    {"zpopmin", command_zpopmin, -2, WRITES_FAST, ONE_KEY, "key [count]", "Takes the lowest"},
    {"zpopmax", command_zpopmax, -2, WRITES_FAST, ONE_KEY, "key [count]", "Takes the highest"},
    {"bzpopmin",
     command_bzpopmin,
     -3,
     WRITES_FAST | COMMAND_BLOCKING,
     {1, -2, 1, 0},
     "key [key ...] timeout",
     "Takes the lowest, or waits"},
    {"bzpopmax",
     command_bzpopmax,
     -3,
     WRITES_FAST | COMMAND_BLOCKING,
     {1, -2, 1, 0},
     "key [key ...] timeout",
     "Takes the highest, or waits"},
    {"zmpop", command_zmpop, -4, WRITES, COUNTED_KEYS(1),
     "numkeys key [key ...] <MIN|MAX> [COUNT n]", "Takes from the first sorted set that exists"},
    {"bzmpop", command_zmpop, -5, WRITES | COMMAND_BLOCKING, COUNTED_KEYS(2),
     "timeout numkeys key [key ...] <MIN|MAX> [COUNT n]", "ZMPOP that waits"},
};

const struct command_group sorted_set_pop_commands = COMMAND_GROUP("Sorted sets", rows);
