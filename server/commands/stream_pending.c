/* XPENDING. */
#include "server/commands/groups.h"
#include "server/commands/streams.h"

static void reply_summary(struct call *call, const struct stream_group *group)
{
    reply_array(call, 4);
    reply_integer(call, (int64_t)tree_count(&group->pending));
    if (group->pending.root == NULL) {
        reply_null(call);
        reply_null(call);
        reply_null_array(call);
        return;
    }
    reply_id(call, CONTAINER_OF(tree_first(&group->pending), struct pending_entry, in_group)->id);
    reply_id(call, CONTAINER_OF(tree_last(&group->pending), struct pending_entry, in_group)->id);
    size_t mark = reply_mark(call);
    size_t count = 0;
    NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
        if (consumer->pending.root != NULL) {
            reply_array(call, 2);
            reply_bulk(call, consumer->named.name);
            reply_bulk_integer(call, (int64_t)tree_count(&consumer->pending));
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
}

struct query {
    int64_t min_idle_ms;
    struct stream_id first;
    struct stream_id last;
    int64_t limit;
    const struct slice *consumer; /* NULL for any */
};

static bool read_query(struct call *call, struct query *query)
{
    bool has_idle = call->count >= 6 && slice_is(call->args[3], "idle");
    size_t at = has_idle ? 5 : 3;
    if (has_idle && call->count <= 9 && !argument_integer(call, 4, &query->min_idle_ms)) {
        return false;
    }
    if (call->count < at + 3 || call->count > 9) {
        reply_syntax_error(call);
        return false;
    }
    query->consumer = at + 3 < call->count ? &call->args[at + 3] : NULL;
    return argument_integer(call, at + 2, &query->limit) &&
           argument_first_id(call, at, &query->first) &&
           argument_last_id(call, at + 1, &query->last);
}

static void reply_matches(struct call *call, const struct stream_group *group,
                          const struct query *query)
{
    const struct stream_consumer *owner =
        query->consumer == NULL ? NULL : name_tree_find(&group->consumers, *query->consumer);
    const struct pending_entry *pending =
        query->consumer != NULL && owner == NULL ? NULL : pending_from(group, owner, query->first);
    size_t mark = reply_mark(call);
    int64_t count = 0;
    for (; pending != NULL && count < query->limit && !stream_id_before(query->last, pending->id);
         pending = pending_next(pending, owner)) {
        int64_t idle_ms = streams_age_ms(call, pending->delivered);
        bool is_owned = pending->owner != &group->nobody;
        if (idle_ms >= query->min_idle_ms || !is_owned) {
            reply_array(call, 4);
            reply_id(call, pending->id);
            reply_bulk(call, pending->owner->named.name);
            reply_integer(call, is_owned ? idle_ms : -1);
            reply_integer(call, pending->deliveries);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, (size_t)count);
}

static void command_xpending(struct call *call)
{
    struct query query = {0};
    struct stream_place place;
    if ((call->count > 3 && !read_query(call, &query)) ||
        !streams_find_existing_group(call, &place)) {
        return;
    }
    if (call->count == 3) {
        reply_summary(call, place.group);
    } else {
        reply_matches(call, place.group, &query);
    }
}

static const struct command rows[] = {
    {"xpending", command_xpending, -3, READS, ONE_KEY,
     "key group [[IDLE idle-ms] first-id last-id count [consumer]]",
     "The entries that a group was given and has not acknowledged"},
};

const struct command_group stream_pending_commands = COMMAND_GROUP("Streams", rows);
