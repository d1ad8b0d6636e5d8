/* A primary reaps what is due, within a time that suits its engine. So does a writable replica,
 * with the keys that its own clients gave a deadline. */
#include <inttypes.h>

#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/facts/local_keys.h"
#include "harness/check/states/holdings.h"

enum {
    EVERY_DATABASE = -1,
    KEYS_IN_A_TICK = 20, /* the fewest that a sampling engine looks at */
    DATABASES_IN_A_TICK = 16,
    PASSES = 3, /* over all keys, as one may miss some while a table is resized */
    EXACT_US_FOR_A_KEY = 100,
    /* Redis 8 reaps a field at its old deadline if that was brought forward by less than this. */
    FIELD_SLACK_MS = 4200,
    LOCAL_TICKS_FOR_A_KEY = 5, /* a replica may look at only four in a tick, drawn at random */
};

#define STALLS_OF_ENGINE (STALL_FROZEN | STALL_WRITES | STALL_REAPING)

/* A look at what a node stores, after a stretch in which it was free to reap. */
struct inspection {
    struct checking *checking;
    int node;
    bool is_replica;
    bool is_for_fields; /* alone, as a Cluster takes longer over them */
    int tenure;
    struct range during;
    int64_t due_before_ms; /* the lowest that its clock read meanwhile */
    holding_array holdings;
};

enum standing {
    MAY_BE_STORED,
    MAY_HAVE_FIELDS_DUE, /* it is a hash, and may be stored */
    ABSENT,
    OVERDUE,
};

static bool needs_versions(const struct facts *facts)
{
    return facts->history->samples.count > 0;
}

static int64_t allowance_us(const struct inspection *inspection, int64_t time)
{
    const struct stalls *stalls = &inspection->checking->stalls;
    int node = inspection->node;
    struct range ever = {0, time};
    int64_t keys = 0;
    ARRAY_EACH(sample, &stalls->facts->nodes[node].samples) {
        keys = MAX(keys, MIN((*sample)->keys, INT32_MAX));
    }
    int64_t tick_us = stalls_tick_us(stalls, node, ever);
    /* lapse-server samples only if it is told to, and only as a primary. */
    bool is_ours = stalls->facts->nodes[node].is_lapse_server;
    struct slice engine =
        stalls_setting(stalls, node, "expire-engine", is_ours ? "exact" : "", ever);
    bool is_exact = slice_is(engine, "exact") || (is_ours && inspection->is_replica);
    int64_t databases = MIN(stalls_number(stalls, node, "databases", "16", ever), UINT16_MAX);
    int64_t ticks_for_databases = (MAX(databases, 1) - 1) / DATABASES_IN_A_TICK + 1;
    int64_t ticks = inspection->is_replica
                        ? LOCAL_TICKS_FOR_A_KEY * (keys + 1)
                        : PASSES * (keys / KEYS_IN_A_TICK + 1) * ticks_for_databases;
    /* In a Cluster, Redis reaps the fields of only one slot in a tick. */
    ticks += inspection->is_for_fields ? PASSES * keys : 0;
    return stalls_patience_us(stalls) +
           (is_exact ? tick_us + keys * EXACT_US_FOR_A_KEY : tick_us * ticks);
}

/* Returns false if the node was not in that role, and free to reap, for long enough before. */
static bool begin(struct inspection *inspection, int64_t start, int64_t end, int64_t allowed_us,
                  unsigned stalls)
{
    const struct facts *facts = &inspection->checking->facts;
    struct range during = inspection->during = (struct range){start - allowed_us, end};
    inspection->tenure = tenures_find(&facts->tenures, inspection->node, during.low, during.high);
    if (during.low < 0 || inspection->tenure == NO_TENURE) {
        return false;
    }
    const struct tenure *tenure = &facts->tenures.items[inspection->tenure];
    inspection->due_before_ms =
        clock_range(&facts->nodes[inspection->node].clock, during.low, during.high).low;
    return tenure_is_primary(tenure) != inspection->is_replica &&
           (tenure->cause == NO_EVENT ||
            facts->history->events.items[tenure->cause].end < during.low) &&
           !stalls_touch(&inspection->checking->stalls, inspection->node, stalls,
                         (struct range){during.low, start});
}

/* Whether it ran on this replica, which has been one ever since. Only lapse-server's RDB keeps
 * apart the deadlines that were set there. */
static bool is_own_write(const struct inspection *inspection, const struct unit *write)
{
    const struct facts *facts = &inspection->checking->facts;
    const struct tenure *tenures = facts->tenures.items;
    bool saves_marks =
        facts->nodes[inspection->node].is_lapse_server &&
        slice_is(slice_of(facts_setting(facts, inspection->node, "appendonly", "no")), "no");
    int tenure = inspection->tenure;
    while (tenure != write->tenure && (saves_marks || !tenures[tenure].starts_process) &&
           tenures[tenure].previous != NO_TENURE &&
           !tenure_is_primary(&tenures[tenures[tenure].previous])) {
        tenure = tenures[tenure].previous;
    }
    return tenure == write->tenure;
}

static bool is_due_there(const struct inspection *inspection, const struct model_value *value)
{
    const struct unit *origin = value->deadline.origin;
    return value->deadline.ms.high < inspection->due_before_ms &&
           (!inspection->is_replica || (origin != NULL && is_own_write(inspection, origin)));
}

/* A write of a deadline that has passed may store the key, though it leaves nothing to be seen. */
static enum standing standing_of(struct inspection *inspection, int key)
{
    if (holdings_are_in_doubt(inspection->checking, inspection->node, key,
                              (struct range){INT64_MIN, inspection->during.high})) {
        return MAY_BE_STORED;
    }
    enum standing standing = ABSENT;
    inspection->holdings.count = 0;
    holdings_of_tenure(inspection->checking, inspection->tenure, key, inspection->during,
                       &inspection->holdings);
    ARRAY_EACH(holding, &inspection->holdings) {
        const struct unit *writer = holding_writer(holding);
        const struct model_value *value = holding->value;
        bool is_due = value != NULL && is_due_there(inspection, value);
        if ((writer != NULL && writer->end >= inspection->during.low) ||
            (value != NULL && !is_due && value->type != MODEL_HASH)) {
            return MAY_BE_STORED;
        }
        if (value != NULL && standing != MAY_HAVE_FIELDS_DUE) {
            standing = is_due ? OVERDUE : MAY_HAVE_FIELDS_DUE;
        }
    }
    return standing;
}

static struct finding finding_for(const struct inspection *inspection, int key)
{
    struct finding finding =
        finding_about(inspection->checking, key, VERDICT_VIOLATION, inspection->node);
    finding.start = inspection->during.low;
    finding.end = inspection->during.high;
    finding.size_us = finding.end - finding.start;
    return finding;
}

/* Its holdings must have just been gathered. */
static void report_key(struct inspection *inspection, int key, enum standing standing,
                       const char *witness)
{
    struct checking *checking = inspection->checking;
    struct finding finding = finding_for(inspection, key);
    finding_cite(&finding, holding_writer(ARRAY_LAST(&inspection->holdings)));
    checking_report(checking, CHECK_UNREAPED, finding,
                    "By its %s, %s still stored %s%s, which it had been free to reap for %s",
                    witness, phrase_node(checking, inspection->node),
                    standing == OVERDUE ? "" : "a field of ", phrase_key(checking, key),
                    phrase_duration(checking, finding.size_us));
}

/* The stream up to the sample's offset has every deletion that the primary had made by then. Before
 * a full sync, the offset may stand still through any number of writes. */
static bool stream_keeps(const struct inspection *inspection, const struct history_sample *sample,
                         int key, enum standing standing)
{
    struct checking *checking = inspection->checking;
    holding_array streamed = {0};
    for (size_t i = 0; i < checking->history->links.count && streamed.count == 0; i++) {
        const struct history_link *link = &checking->history->links.items[i];
        if (link->primary == sample->node && strcmp(link->id, sample->id) == 0 &&
            link->start > checking->facts.tenures.items[inspection->tenure].from &&
            (!link->full || link->start < sample->start) && link->offset <= sample->offset &&
            sample->offset <= link_delivered_by(link, TIME_NEVER)) {
            holdings_of_timeline(checking, &checking->links[i], key,
                                 (struct range){sample->offset, sample->offset}, &streamed);
        }
    }
    bool keeps = streamed.count > 0;
    ARRAY_EACH(holding, &streamed) {
        const struct model_value *value = holding->value;
        const struct model_deadline *first =
            value == NULL ? NULL : model_value_first_deadline(value);
        keeps &=
            first != NULL && !model_value_may_be_absent(value) &&
            (standing == OVERDUE || first->ms.high < inspection->due_before_ms - FIELD_SLACK_MS);
    }
    ARRAY_FREE(&streamed);
    return keeps;
}

/* Redis 6.2 counts a TTL anew on each replica. */
static bool is_fill_overdue(const struct inspection *inspection, const struct history_event *fill)
{
    const struct facts *facts = &inspection->checking->facts;
    if (fill->ttl_us == 0 || fill->node == NO_NODE || inspection->is_replica ||
        fill->end >= inspection->during.low ||
        (facts->tenures.count > facts->history->nodes.count &&
         facts->nodes[fill->node].is_before_redis_7)) {
        return false;
    }
    int64_t written_ms = clock_range(&facts->nodes[fill->node].clock, fill->start, fill->end).high;
    return written_ms + fill->ttl_us / MILLISECOND < inspection->due_before_ms;
}

/* Whether the history names or counts every key there. A fill writes to database 0, but SWAPDB
 * can take its keys elsewhere. */
static bool knows_every_key(const struct facts *facts, int db, bool *may_have_fill)
{
    *may_have_fill = db <= 0;
    ARRAY_EACH(unit, &facts->units) {
        if ((*unit)->is_lost || ((*unit)->is_wide && (*unit)->call_count == 0)) {
            return false;
        }
        *may_have_fill |= unit_swaps(*unit, db);
    }
    ARRAY_EACH(event, &facts->unrecorded) {
        if ((*may_have_fill && (*event)->keys == 0) || (*event)->text.length == 0) {
            return false;
        }
    }
    return facts->history->dropped == 0;
}

static void count_fills(const struct inspection *inspection, int64_t *counts)
{
    ARRAY_EACH(fill, &inspection->checking->facts.unrecorded) {
        if ((*fill)->start <= inspection->during.high) {
            int64_t *count = &counts[is_fill_overdue(inspection, *fill) ? OVERDUE : MAY_BE_STORED];
            *count += MIN((*fill)->keys, INT32_MAX);
        }
    }
}

/* `counts` has the number of keys of each standing. Returns whether it found nothing wrong. */
static bool judge_count(struct inspection *inspection, const int64_t *counts, int64_t counted,
                        int64_t time)
{
    struct checking *checking = inspection->checking;
    int64_t most = counts[MAY_BE_STORED] + counts[MAY_HAVE_FIELDS_DUE];
    checking_count(checking, CHECK_UNREAPED, counts[OVERDUE] > 0);
    if (counts[OVERDUE] == 0 || counted <= most) {
        return true;
    }
    struct finding finding = finding_for(inspection, NO_KEY);
    checking_report(checking, CHECK_UNREAPED, finding,
                    "At %s, %s counted %" PRId64 " in its keyspace, but it had been free for %s to "
                    "reap all but %" PRId64,
                    phrase_time(checking, time), phrase_node(checking, inspection->node), counted,
                    phrase_duration(checking, finding.size_us), most);
    return false;
}

/* Likewise. */
static bool judge_sample(struct inspection *inspection, const struct history_sample *sample,
                         bool can_count)
{
    struct checking *checking = inspection->checking;
    int64_t counts[OVERDUE + 1] = {0};
    for (int key = 0; key < (int)checking->facts.keys.all.count; key++) {
        enum standing standing = standing_of(inspection, key);
        counts[standing]++;
        bool is_judged = inspection->is_for_fields
                             ? standing == MAY_HAVE_FIELDS_DUE
                             : standing == OVERDUE ||
                                   (standing == MAY_HAVE_FIELDS_DUE && !checking->facts.is_cluster);
        /* A replica reaps its own keys without a word, and may have been promoted since. */
        if (is_judged && !inspection->is_replica &&
            !key_is_local(&checking->facts, key, inspection->node) &&
            stream_keeps(inspection, sample, key, standing)) {
            report_key(inspection, key, standing, "stream");
            return false;
        }
    }
    count_fills(inspection, counts);
    return !can_count || judge_count(inspection, counts, sample->keys, sample->start);
}

/* Each look goes through every key, so they are spaced out. One finding stands for the rest. */
static void judge_samples(struct inspection *inspection, bool can_count)
{
    const struct facts *facts = &inspection->checking->facts;
    const struct node_facts *node = &facts->nodes[inspection->node];
    int64_t allowed_us = allowance_us(inspection, facts->duration);
    int64_t next = INT64_MIN;
    for (size_t i = 0; i < node->samples.count; i++) {
        const struct history_sample *sample = node->samples.items[i];
        bool is_wanted = sample->start >= next || i + 1 == node->samples.count;
        if (!is_wanted || sample->is_replica != inspection->is_replica || sample->keys < 0 ||
            sample->offset < 0 ||
            !begin(inspection, sample->start, sample->end, allowed_us, STALLS_OF_ENGINE)) {
            continue;
        }
        next = sample->start + MAX(allowed_us, sample->start / 16);
        if (!judge_sample(inspection, sample, can_count)) {
            return;
        }
    }
}

static void judge_dump(struct inspection *inspection, const struct history_dump *dump)
{
    const struct facts *facts = &inspection->checking->facts;
    int tenure = tenures_find(&facts->tenures, dump->node, dump->start, dump->end);
    /* Writes are paused for a dump, so the stretch that counts is the one before the pause. */
    int64_t free_until = stalls_last_calm(&inspection->checking->stalls, dump->node, STALL_PAUSE,
                                          (struct range){0, dump->start}, 0);
    if (!dump->stored || tenure == NO_TENURE || free_until == INT64_MIN) {
        return;
    }
    inspection->node = dump->node;
    inspection->is_replica = !tenure_is_primary(&facts->tenures.items[tenure]);
    if ((inspection->is_replica && !facts->nodes[dump->node].has_local_keys) ||
        !begin(inspection, free_until, dump->end, allowance_us(inspection, dump->end),
               STALLS_OF_ENGINE)) {
        return;
    }
    checking_count(inspection->checking, CHECK_UNREAPED, 1);
    ARRAY_EACH(entry, &dump->entries) {
        int key = keys_find(&inspection->checking->facts.keys, entry->db, entry->key);
        if (entry->field.data == NULL && key != NO_KEY && entry->deadline_ms >= 0 &&
            entry->deadline_ms < inspection->due_before_ms &&
            standing_of(inspection, key) == OVERDUE) {
            report_key(inspection, key, OVERDUE, "dump");
        }
    }
}

static bool is_whole_scan(const struct history_operation *scan)
{
    return slice_is(scan->args[0], "scan") && scan->count == 4 && slice_is(scan->args[1], "0") &&
           slice_is(scan->args[2], "count") && scan->reply->count == 2 &&
           slice_is(scan->reply->items[0].text, "0");
}

static bool is_reaping_save(const struct stalls *stalls, const struct history_operation *save)
{
    struct range during = {save->start, save->end};
    return slice_is(save->args[0], "save") && slice_is(save->reply->text, "ok") &&
           slice_is(stalls_setting(stalls, save->node, "snapshot-expired-keys", "skip", during),
                    "skip");
}

/* Whatever its engine is doing, lapse-server reaps all that is due when it saves or scans. */
static bool follows_reaping(const struct inspection *inspection, size_t index)
{
    const struct facts *facts = &inspection->checking->facts;
    if (index == 0 || inspection->is_replica || !facts->nodes[inspection->node].is_lapse_server ||
        facts->places[index - 1].session != facts->places[index].session) {
        return false;
    }
    const struct history_operation *before = &facts->history->operations.items[index - 1];
    return before->reply != NULL && before->end <= before[1].start &&
           (is_whole_scan(before) || is_reaping_save(&inspection->checking->stalls, before));
}

/* Returns whether it found nothing wrong with a DBSIZE. */
static bool judge_size(struct inspection *inspection, size_t index)
{
    const struct facts *facts = &inspection->checking->facts;
    const struct history_operation *size = &facts->history->operations.items[index];
    int db = facts->places[index].db;
    int tenure = tenures_find(&facts->tenures, size->node, size->start, size->end);
    bool may_have_fill;
    if (tenure == NO_TENURE) {
        return true;
    }
    inspection->node = size->node;
    inspection->is_replica = !tenure_is_primary(&facts->tenures.items[tenure]);
    bool has_reaped = follows_reaping(inspection, index);
    int64_t allowed_us =
        has_reaped ? size->start - size[-1].start : allowance_us(inspection, size->end);
    if ((inspection->is_replica && !facts->nodes[size->node].has_local_keys) ||
        !begin(inspection, size->start, size->end, allowed_us,
               has_reaped ? STALL_WRITES : STALLS_OF_ENGINE) ||
        !knows_every_key(facts, db, &may_have_fill)) {
        return true;
    }
    int64_t counts[OVERDUE + 1] = {0};
    for (int key = 0; key < (int)facts->keys.all.count; key++) {
        if (facts->keys.all.items[key].db == db) {
            counts[standing_of(inspection, key)]++;
        }
    }
    if (may_have_fill) {
        count_fills(inspection, counts);
    }
    return judge_count(inspection, counts, size->reply->integer, size->start);
}

/* Each look goes through every key, so they are spaced out. */
static void judge_sizes(struct inspection *inspection)
{
    const struct history *history = inspection->checking->history;
    int64_t next = 0;
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *size = &history->operations.items[i];
        if (size->start >= next && slice_is(size->args[0], "dbsize") && size->reply != NULL &&
            size->reply->type == RESP_INTEGER) {
            next = size->start + size->start / 64;
            if (!judge_size(inspection, i)) {
                return;
            }
        }
    }
}

static void judge(struct checking *checking)
{
    if (!needs_versions(&checking->facts)) {
        return;
    }
    struct inspection inspection = {.checking = checking};
    bool can_count = knows_every_key(&checking->facts, EVERY_DATABASE, &(bool){0});
    ARRAY_EACH(dump, &checking->history->dumps) {
        judge_dump(&inspection, dump);
    }
    judge_sizes(&inspection);
    for (size_t node = 0; node < checking->history->nodes.count; node++) {
        inspection.node = (int)node;
        inspection.is_replica = false;
        judge_samples(&inspection, can_count);
        if (checking->facts.is_cluster) {
            inspection.is_for_fields = true;
            judge_samples(&inspection, false);
            inspection.is_for_fields = false;
        }
        inspection.is_replica = true;
        if (checking->facts.nodes[node].has_local_keys) {
            judge_samples(&inspection, can_count);
        }
    }
    ARRAY_FREE(&inspection.holdings);
}

const struct check unreaped_check = {.needs_versions = needs_versions, .judge = judge};
