/* Commands that make consumer groups, and read and acknowledge through them. */
#include "harness/model/commands/pending.h"

static struct entry_id place_of(struct execution *run, const struct key *key, struct slice stated)
{
    if (slice_is(stated, "-") || slice_is(stated, "+")) {
        stop_opaque(run);
    }
    return slice_is(stated, "$") ? draft_of(key).state.last : id_of(run, stated);
}

static struct answer run_create(struct execution *run)
{
    take_arg(run);
    struct args words = take_args(run, 3);
    bool makes_key = take_word(run, "mkstream");
    if (take_word(run, "entriesread")) {
        take_integer(run);
    }
    makes_key |= take_word(run, "mkstream");
    take_end(run);
    struct group_draft draft;
    if (group_find(run, words.items[0], words.items[1], &draft)) {
        stop_with_error(run, "BUSYGROUP Consumer Group name already exists");
    }
    if (!key_exists(draft.key) && !makes_key) {
        stop_with_error(run, ERROR_NO_KEY);
    }
    draft.group.last = place_of(run, draft.key, words.items[2]);
    group_write(run, &draft);
    return answer_ok();
}

static struct answer run_setid(struct execution *run)
{
    take_arg(run);
    struct group_draft draft = take_group(run);
    draft.group.last = place_of(run, draft.key, take_arg(run));
    group_write(run, &draft);
    return answer_ok();
}

static struct answer run_destroy(struct execution *run)
{
    take_arg(run);
    struct args words = take_args(run, 2);
    struct group_draft draft;
    bool exists = group_find(run, words.items[0], words.items[1], &draft);
    if (!key_exists(draft.key)) {
        stop_with_error(run, ERROR_NO_KEY);
    }
    if (exists) {
        struct stream_draft stream = draft_of(draft.key);
        stream.state.groups = names_remove(run->kept, stream.state.groups, words.items[1]);
        draft_write(run, draft.key, &stream);
    }
    return answer_integer(exists);
}

/* Servers differ on which commands make a consumer, so consumers are known only by their entries.
 */
static struct answer run_createconsumer(struct execution *run)
{
    take_arg(run);
    take_group(run);
    return answer_integer(choose_number(run, run->shown, (struct range){0, 1}));
}

static struct answer run_delconsumer(struct execution *run)
{
    take_arg(run);
    struct group_draft draft = take_group(run);
    struct slice consumer = take_last_arg(run);
    const struct rope *pending = draft.group.pending;
    for (size_t i = 0; i < rope_size(pending); i++) {
        if (pending_belongs_to(element_at(pending, i), consumer)) {
            group_remove_pending(run, &draft, id_at(pending, i));
        }
    }
    group_write(run, &draft);
    return answer_count(rope_size(pending) - rope_size(draft.group.pending));
}

static struct answer deliver_new(struct execution *run, struct group_draft *draft,
                                 struct slice consumer, const struct stream_read *read,
                                 const struct answer *so_far)
{
    struct entry_range range = entries_after(draft->group.last, read->limit);
    struct places places = entries_select(run, draft->key, &range,
                                          stream_read_shown(run, draft->key->touch.key, so_far));
    for (size_t i = places.start; i < places.end; i++) {
        draft->group.last = id_at(key_elements(draft->key).items, i);
        if (!read->needs_no_ack) {
            group_put_pending(run, draft, draft->group.last, consumer, (struct range){1, 1},
                              pending_now(run));
        }
    }
    return entries_show(run, draft->key, places, false);
}

/* Not every server tells its replicas of this, so the old count and time stay possible. */
static struct answer deliver_again(struct execution *run, struct group_draft *draft,
                                   struct slice consumer, struct entry_id after, uint64_t limit)
{
    const struct rope *pending = draft->group.pending;
    struct answer list = answer_list(run->scratch, MIN(rope_size(pending), limit), 0);
    for (size_t i = id_rank(pending, after, true); i < rope_size(pending) && list.count < limit;
         i++) {
        const struct pending_entry *old = rope_at(pending, i);
        if (!pending_belongs_to(&old->element, consumer)) {
            continue;
        }
        struct entry_id id = id_at(pending, i);
        const struct stream_entry *entry = entries_find(run, draft->key, id);
        if (entry == NULL) {
            answer_add(&list, answer_pair(run->scratch, id_show(run, id), answer_nil()));
            continue;
        }
        answer_add(&list, entry_show(run, entry));
        struct range now = pending_now(run);
        group_put_pending(run, draft, id, consumer,
                          (struct range){run->attempt->request->is_strict
                                             ? pending_count_on(old->deliveries.low)
                                             : old->deliveries.low,
                                         pending_count_on(old->deliveries.high)},
                          (struct range){MIN(old->delivered_ms.low, now.low),
                                         MAX(old->delivered_ms.high, now.high)});
    }
    return list;
}

static struct answer run_xreadgroup(struct execution *run)
{
    if (!take_word(run, "group")) {
        stop_not_understood(run);
    }
    struct slice name = take_arg(run);
    struct slice consumer = take_arg(run);
    struct stream_read read = take_stream_read(run);
    bool *skips = POOL_TAKE(run->scratch, bool, read.keys.count);
    for (size_t i = 0; i < read.keys.count; i++) {
        skips[i] = stream_read_skips(run, &read, i);
        if (!skips[i]) {
            group_open(run, read.keys.items[i], name);
        }
        if (!slice_is(read.ids[i], ">")) {
            id_of(run, read.ids[i]);
        }
    }
    struct answer list =
        answer_list(run->scratch, 2 * read.keys.count, ANSWER_PAIRS | ANSWER_NESTED);
    for (size_t i = 0; i < read.keys.count; i++) {
        if (skips[i]) {
            continue;
        }
        struct group_draft draft = group_open(run, read.keys.items[i], name);
        bool wants_new = slice_is(read.ids[i], ">");
        struct answer entries =
            wants_new ? deliver_new(run, &draft, consumer, &read, &list)
                      : deliver_again(run, &draft, consumer, id_of(run, read.ids[i]), read.limit);
        group_write(run, &draft);
        if (entries.count > 0 || !wants_new) {
            answer_add(&list, answer_bulk(read.keys.items[i]));
            answer_add(&list, entries);
        }
    }
    return list.count > 0 ? list : answer_nil();
}

static struct answer run_xack(struct execution *run)
{
    struct args words = take_args(run, 2);
    struct args ids = take_rest(run, 1);
    struct group_draft draft;
    if (!group_find(run, words.items[0], words.items[1], &draft)) {
        return answer_integer(0);
    }
    size_t count = 0;
    for (size_t i = 0; i < ids.count; i++) {
        count += group_remove_pending(run, &draft, id_of(run, ids.items[i]));
    }
    group_write(run, &draft);
    return answer_count(count);
}

static const struct model_command rows[] = {
    {"xgroup|create", "key group <$|id> [MKSTREAM] [ENTRIESREAD count]", MODEL_STREAM, MODEL_WRITES,
     run_create, 0},
    {"xgroup|setid", "key group <$|id> [ENTRIESREAD count]", MODEL_STREAM, MODEL_WRITES, run_setid,
     0},
    {"xgroup|destroy", "key group", MODEL_STREAM, MODEL_WRITES, run_destroy, 0},
    {"xgroup|createconsumer", "key group consumer", MODEL_STREAM, MODEL_WRITES, run_createconsumer,
     0},
    {"xgroup|delconsumer", "key group consumer", MODEL_STREAM, MODEL_WRITES, run_delconsumer, 0},
    {"xreadgroup",
     "GROUP group consumer [COUNT count] [BLOCK milliseconds] [NOACK] STREAMS key [key ...] "
     "unread-or-id [unread-or-id ...]",
     MODEL_STREAM, MODEL_WRITES | MODEL_BLOCKS, run_xreadgroup, 0},
    {"xack", "key group id [id ...]", MODEL_STREAM, MODEL_WRITES, run_xack, 0},
};

MODEL_GROUP(model_consumer_groups, rows);
