/* Commands that hand pending entries to another consumer, or to none. */
#include "harness/model/commands/pending.h"

enum {
    USUAL_COUNT = 100,
    SCANNED_PER_CLAIM = 10,
};

struct claim {
    struct group_draft draft;
    struct slice consumer;
    int64_t least_idle_ms;
    struct range delivered_ms;
    int64_t deliveries; /* negative to count on */
    bool is_forced;
    bool shows_only_ids;
    /* Redis 6.2 hands over an entry that was deleted. Later ones drop it from the group. */
    bool keeps_deleted;
    const struct resp_value *shown;
    struct answer claimed;
};

static struct claim take_claim(struct execution *run)
{
    struct args words = take_args(run, 3);
    struct claim claim = {.consumer = words.items[2], .deliveries = -1};
    claim.least_idle_ms = take_integer(run);
    claim.delivered_ms = pending_now(run);
    claim.draft = group_open(run, words.items[0], words.items[1]);
    return claim;
}

/* Returns whether it was dropped from the group. */
static bool claim_one(struct execution *run, struct claim *claim, struct entry_id id)
{
    const struct pending_entry *old = group_find_pending(&claim->draft, id);
    if (old == NULL && !claim->is_forced) {
        return false;
    }
    const struct stream_entry *entry = entries_find(run, claim->draft.key, id);
    if (entry == NULL && (old == NULL || !claim->keeps_deleted)) {
        return group_remove_pending(run, &claim->draft, id);
    }
    if (old != NULL && !pending_is_idle(run, old, claim->least_idle_ms, claim->shown)) {
        return false;
    }
    struct range deliveries = old != NULL ? old->deliveries : (struct range){1, 1};
    if (claim->deliveries >= 0) {
        deliveries = (struct range){claim->deliveries, claim->deliveries};
    } else if (!claim->shows_only_ids) {
        deliveries =
            (struct range){pending_count_on(deliveries.low), pending_count_on(deliveries.high)};
    }
    group_put_pending(run, &claim->draft, id, claim->consumer, deliveries, claim->delivered_ms);
    if (claim->shows_only_ids) {
        answer_add(&claim->claimed, id_show(run, id));
    } else {
        answer_add(&claim->claimed, entry != NULL ? entry_show(run, entry) : answer_nil());
    }
    return false;
}

/* A time that is negative or still to come counts as now. */
static struct range take_delivery_time(struct execution *run, bool is_unix)
{
    struct range now = pending_now(run);
    int64_t amount = take_integer(run);
    if (amount < 0) {
        return now;
    }
    if (is_unix && !run->attempt->request->has_no_epoch) {
        /* A replica may keep its primary's time, though that is still to come there. */
        bool may_keep = run->attempt->request->is_replicated;
        return (struct range){MIN(amount, now.low), may_keep ? amount : MIN(amount, now.high)};
    }
    return is_unix || amount > now.low ? (struct range){-FAR_AWAY, now.high}
                                       : (struct range){now.low - amount, now.high - amount};
}

static void take_claim_options(struct execution *run, struct claim *claim)
{
    while (args_remain(run)) {
        if (take_word(run, "force")) {
            claim->is_forced = true;
        } else if (take_word(run, "justid")) {
            claim->shows_only_ids = true;
        } else if (take_word(run, "retrycount")) {
            claim->deliveries = take_integer(run);
        } else if (take_word(run, "lastid")) {
            struct entry_id id = take_id(run);
            struct entry_id *last = &claim->draft.group.last;
            *last = entry_id_compare(id, *last) > 0 ? id : *last;
        } else {
            claim->delivered_ms = take_delivery_time(run, take_either(run, "idle", "time"));
        }
    }
}

static bool has_deleted(const struct claim *claim, struct entry_id id)
{
    struct stream_draft stream = draft_of(claim->draft.key);
    const struct pending_entry *pending = group_find_pending(&claim->draft, id);
    return pending != NULL && (names_find(stream.entries, pending->element.name) == NULL ||
                               id_rank(stream.entries, id, false) < stream.state.doubtful);
}

static struct answer run_xclaim(struct execution *run)
{
    struct claim claim = take_claim(run);
    struct entry_id *ids = POOL_TAKE(run->scratch, struct entry_id, args_left(run));
    size_t count = 0;
    bool meets_deleted = false;
    for (; args_remain(run) && id_parse(run->call->args[run->next], 0, &ids[count]); run->next++) {
        meets_deleted |= has_deleted(&claim, ids[count++]);
    }
    take_claim_options(run, &claim);
    claim.keeps_deleted = choose_whether(run, meets_deleted, true);
    claim.claimed = answer_list(run->scratch, count, 0);
    for (size_t i = 0; i < count; i++) {
        claim_one(run, &claim, ids[i]);
    }
    group_write(run, &claim.draft);
    return claim.claimed;
}

static struct answer run_xautoclaim(struct execution *run)
{
    struct claim claim = take_claim(run);
    const struct rope *pending = claim.draft.group.pending;
    size_t next = id_rank(pending, take_bound(run, false), false);
    claim.shows_only_ids = take_word(run, "justid");
    size_t wanted = take_word(run, "count") ? (size_t)take_at_least(run, 1) : USUAL_COUNT;
    claim.shows_only_ids |= take_word(run, "justid");
    take_end(run);
    wanted = MIN(wanted, rope_size(pending));
    size_t end = MIN(next + wanted * SCANNED_PER_CLAIM, rope_size(pending));
    bool meets_deleted = false;
    for (size_t i = next; i < end; i++) {
        meets_deleted |= has_deleted(&claim, id_at(pending, i));
    }
    claim.keeps_deleted = run->shown != NULL
                              ? run->shown->count == 2
                              : choose_whether(run, meets_deleted || run->is_in_script, true);
    claim.shown = meets_deleted && claim.keeps_deleted ? NULL : shown_item(run->shown, 1);
    claim.claimed = answer_list(run->scratch, wanted, 0);
    struct answer dropped = answer_list(run->scratch, wanted, 0);
    for (; next < end && claim.claimed.count + dropped.count < wanted; next++) {
        if (claim_one(run, &claim, id_at(pending, next))) {
            answer_add(&dropped, id_show(run, id_at(pending, next)));
        }
    }
    group_write(run, &claim.draft);
    struct answer list = answer_list(run->scratch, 3, 0);
    answer_add(&list, id_show(run, next < rope_size(pending) ? id_at(pending, next)
                                                             : (struct entry_id){0}));
    answer_add(&list, claim.claimed);
    if (!claim.keeps_deleted) {
        answer_add(&list, dropped);
    }
    return list;
}

enum {
    UNCOUNTS = 1 << 0,
    KEEPS_COUNT = 1 << 1,
    MAXIMIZES_COUNT = 1 << 2,
};

static struct answer run_xnack(struct execution *run)
{
    struct group_draft draft = take_group(run);
    unsigned mode = take_flag(run, "silent fail fatal");
    struct args ids = {0};
    int64_t stated = mode == MAXIMIZES_COUNT ? INT64_MAX : -1;
    bool is_forced = false;
    while (args_remain(run)) {
        if (take_word(run, "force")) {
            is_forced = true;
        } else if (take_either(run, "ids", "retrycount")) {
            stated = take_at_least(run, 0);
        } else {
            ids = take_counted(run, 1);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < ids.count; i++) {
        struct entry_id id = id_of(run, ids.items[i]);
        const struct pending_entry *old = group_find_pending(&draft, id);
        if (old == NULL && (!is_forced || entries_find(run, draft.key, id) == NULL)) {
            continue;
        }
        struct range deliveries = old != NULL ? old->deliveries : (struct range){0};
        if (stated >= 0) {
            deliveries = (struct range){stated, stated};
        } else if (mode == UNCOUNTS) {
            deliveries = (struct range){MAX(deliveries.low - 1, 0), MAX(deliveries.high - 1, 0)};
        }
        group_put_pending(run, &draft, id, (struct slice){0}, deliveries,
                          (struct range){-FAR_AWAY, -FAR_AWAY});
        count++;
    }
    group_write(run, &draft);
    return answer_count(count);
}

static const struct model_command rows[] = {
    {"xnack", "key group <SILENT|FAIL|FATAL> IDS numids id [id ...] [RETRYCOUNT count] [FORCE]",
     MODEL_STREAM, MODEL_WRITES, run_xnack, 0},
    {"xclaim",
     "key group consumer idle-ms id [id ...] [IDLE idle-ms|TIME delivery-ms] [RETRYCOUNT count] "
     "[FORCE] [JUSTID] [LASTID id]",
     MODEL_STREAM, MODEL_WRITES, run_xclaim, 0},
    {"xautoclaim", "key group consumer idle-ms id [COUNT count] [JUSTID]", MODEL_STREAM,
     MODEL_WRITES, run_xautoclaim, 0},
};

MODEL_GROUP(model_claims, rows);
