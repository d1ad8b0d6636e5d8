/* Commands on the entries of streams. */
#include "harness/model/commands/removals.h"

#define ERROR_SMALL_ID "ERR The ID specified in XADD is equal or smaller than the top item"
#define ERROR_STATED_ID "ERR syntax error, IDMP and IDMPAUTO need an ID of *"

static struct entry_id id_at_ms(struct entry_id last, uint64_t ms)
{
    return (struct entry_id){ms, ms == last.ms ? last.sequence + 1 : 0};
}

/* False if it comes from the server's clock, and no reply shows it. */
static bool find_new_id(struct execution *run, struct slice stated, struct entry_id last,
                        struct entry_id *id)
{
    struct slice text;
    if (slice_is(stated, "*")) {
        if (!shown_text(run->shown, &text) || !id_parse(text, 0, id)) {
            return false;
        }
        uint64_t soonest = last.ms + (last.sequence == UINT64_MAX);
        *id = id_at_ms(last, MAX(id->ms, soonest));
    } else if (stated.length > 2 && slice_is(slice_skip(stated, stated.length - 2), "-*")) {
        *id = id_at_ms(last, id_of(run, slice_head(stated, stated.length - 2)).ms);
    } else {
        *id = id_of(run, stated);
    }
    if (entry_id_compare(*id, last) <= 0) {
        stop_with_error(run, ERROR_SMALL_ID);
    }
    return true;
}

static const struct stream_entry *entry_new(struct execution *run, struct entry_id id,
                                            struct args fields)
{
    struct stream_entry *entry =
        pool_take(run->kept, sizeof *entry + fields.count * sizeof(struct slice));
    entry->element = id_element(run, id);
    entry->count = fields.count;
    for (size_t i = 0; i < fields.count; i++) {
        entry->fields[i] = fields.items[i];
        entry->element.item.hash = text_hash(entry->element.item.hash, fields.items[i]);
    }
    return entry;
}

static struct answer run_xadd(struct execution *run)
{
    struct slice name = take_arg(run);
    struct trim trim = {0};
    bool needs_key = false;
    bool may_repeat = false;
    do {
        needs_key |= take_word(run, "nomkstream");
        if (take_word(run, "idmp") || take_word(run, "idmpauto")) {
            take_args(run, slice_is(run->call->args[run->next - 1], "idmp") ? 2 : 1);
            may_repeat = true;
        }
        needs_key |= take_word(run, "nomkstream");
    } while (take_trim_option(run, &trim));
    struct slice stated = take_arg(run);
    struct args fields = take_rest(run, 2);
    if (may_repeat && !slice_is(stated, "*") && !run->attempt->request->is_replicated) {
        stop_rejected(run, ERROR_STATED_ID);
    }
    struct key *key = key_typed(run, name);
    if (!key_exists(key) && needs_key) {
        return answer_nil();
    }
    struct entry_id id;
    struct slice shown;
    /* Which messages a stream remembers is not modelled, but a repeat gets an old ID. */
    if (may_repeat && key_exists(key) && !key_is_opaque(key) && shown_text(run->shown, &shown) &&
        id_parse(shown, 0, &id) && entry_id_compare(id, draft_of(key).state.last) <= 0) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    if (key_is_opaque(key) || !find_new_id(run, stated, draft_of(key).state.last, &id)) {
        if (run->shown != NULL && (run->shown->type == RESP_NULL || !key_is_opaque(key))) {
            return answer_if(false);
        }
        key_write(key, value_opaque(run, MODEL_STREAM, false, key_deadline(key)));
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    struct stream_draft draft = draft_of(key);
    draft.entries =
        rope_insert(run->kept, draft.entries, rope_size(draft.entries), entry_new(run, id, fields));
    draft.state.last = id;
    draft_write(run, key, &draft);
    trim_stream(run, key, &trim);
    return id_show(run, id);
}

static struct answer run_xlen(struct execution *run)
{
    return answer_count(entries_count(run, key_known(run, take_last_arg(run)), run->shown));
}

enum {
    FORWARDS,
    BACKWARDS,
};

static struct answer run_xrange(struct execution *run)
{
    struct slice name = take_arg(run);
    bool is_reversed = run->variant == BACKWARDS;
    struct entry_id from = take_bound(run, is_reversed);
    struct entry_id to = take_bound(run, !is_reversed);
    int64_t count = take_word(run, "count") ? take_integer(run) : INT64_MAX;
    take_end(run);
    struct key *key = key_known(run, name);
    if (count <= 0 && key_exists(key)) {
        return answer_of_kind(ANSWER_UNKNOWN); /* nil or an empty list, by the server */
    }
    struct entry_range range = {is_reversed ? to : from, is_reversed ? from : to,
                                .is_reversed = is_reversed, .limit = (uint64_t)count};
    return entries_show(run, key, entries_select(run, key, &range, run->shown), is_reversed);
}

static struct entry_range range_to_read(struct execution *run, const struct stream_read *read,
                                        size_t index, const struct resp_value *shown)
{
    struct slice stated = read->ids[index];
    struct entry_range range = {.last = LAST_ID, .limit = read->limit};
    struct slice first;
    if (!slice_is(stated, "$") && !slice_is(stated, "+")) {
        return entries_after(id_of(run, stated), read->limit);
    }
    /* Both stand for what was last when the wait began, which only the reply shows. */
    if (read->may_wait && shown_text(shown_item(shown_item(shown, 0), 0), &first)) {
        range.is_empty = !id_parse(first, 0, &range.first);
        return range;
    }
    range.is_empty = slice_is(stated, "$");
    range.is_reversed = true;
    range.limit = 1;
    return range;
}

static struct answer run_xread(struct execution *run)
{
    struct stream_read read = take_stream_read(run);
    struct answer list =
        answer_list(run->scratch, 2 * read.keys.count, ANSWER_PAIRS | ANSWER_NESTED);
    for (size_t i = 0; i < read.keys.count; i++) {
        if (stream_read_skips(run, &read, i)) {
            continue;
        }
        struct key *key = key_known(run, read.keys.items[i]);
        const struct resp_value *shown = stream_read_shown(run, key->touch.key, &list);
        struct entry_range range = range_to_read(run, &read, i, shown);
        struct places places = entries_select(run, key, &range, shown);
        if (places.start < places.end) {
            answer_add(&list, answer_bulk(key->touch.key));
            answer_add(&list, entries_show(run, key, places, false));
        }
    }
    return list.count > 0 ? list : answer_nil();
}

static struct answer run_xsetid(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    struct entry_id id = take_id(run);
    if (!key_exists(key)) {
        stop_with_error(run, ERROR_NO_KEY);
    }
    struct stream_draft draft = draft_of(key);
    /* It is refused if it is below an entry, even a deleted one. */
    if (run->shown == NULL && entry_id_compare(id, draft.state.last) < 0) {
        stop_opaque(run);
    }
    draft.state.last = id;
    draft_write(run, key, &draft);
    return answer_ok();
}

static struct key *take_existing(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    if (!key_exists(key)) {
        stop_with_error(run, ERROR_NO_KEY);
    }
    return key;
}

/* This and the next change nothing that the model holds. */
static struct answer run_xcfgset(struct execution *run)
{
    take_existing(run);
    return answer_ok();
}

static struct answer run_xidmprecord(struct execution *run)
{
    struct key *key = take_existing(run);
    take_args(run, 2);
    if (entries_find(run, key, take_id(run)) == NULL) {
        stop_with_error(run, "ERR No such message in stream");
    }
    return answer_ok();
}

static struct answer run_xinfo(struct execution *run)
{
    take_arg(run);
    struct key *key = take_existing(run);
    if (run->shown == NULL) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    struct answer last = id_show(run, draft_of(key).state.last);
    const struct resp_value *length = shown_property(run->shown, "length");
    return answer_if(shown_agrees(run, answer_count(entries_count(run, key, length)), length) &&
                     shown_agrees(run, last, shown_property(run->shown, "last-generated-id")));
}

static const struct model_command rows[] = {
    {"xadd",
     "key [NOMKSTREAM] " POLICY_SYNTAX " [IDMP producer message|IDMPAUTO producer] [" TRIM_SYNTAX
     "] <*|id> field value [field value ...]",
     MODEL_STREAM, MODEL_WRITES, run_xadd, 0},
    {"xlen", "key", MODEL_STREAM, 0, run_xlen, 0},
    {"xrange", "key <-|id> <+|id> [COUNT count]", MODEL_STREAM, 0, run_xrange, FORWARDS},
    {"xrevrange", "key <+|id> <-|id> [COUNT count]", MODEL_STREAM, 0, run_xrange, BACKWARDS},
    {"xread", "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] after-id [after-id ...]",
     MODEL_STREAM, MODEL_BLOCKS, run_xread, 0},
    {"xsetid", "key id [ENTRIESADDED total] [MAXDELETEDID id]", MODEL_STREAM, MODEL_WRITES,
     run_xsetid, 0},
    {"xcfgset", "key [IDMP-DURATION n] [IDMP-MAXSIZE n]", MODEL_STREAM, MODEL_WRITES, run_xcfgset,
     0},
    {"xidmprecord", "key producer message id", MODEL_STREAM, MODEL_WRITES, run_xidmprecord, 0},
    {"xinfo|stream", "key [FULL [COUNT count]]", MODEL_STREAM, 0, run_xinfo, 0},
};

MODEL_GROUP(model_streams, rows);
