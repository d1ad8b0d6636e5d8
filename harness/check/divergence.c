/* Nodes at one replication ID and offset store the same keys, values and deadlines. */
#include <inttypes.h>

#include "harness/check/checks.h"
#include "harness/check/facts/local_keys.h"
#include "harness/check/facts/migrations.h"

enum {
    DEADLINE_NONE = -1,
    DEADLINE_UNTOLD = -2,
    /* A server that cannot tell deadlines sends its replicas TTLs, so the time that those take on
     * a sound link is added to them. */
    TRANSIT_MS = 200,
};

/* A dump, with its rows sorted so that each hash's fields follow its key. */
struct listing {
    const struct history_dump *dump;
    ARRAY(struct history_entry) rows;
    int64_t hides_before; /* what was due by then may be missing from it */
};

static int compare_rows(const void *left, const void *right)
{
    const struct history_entry *a = left;
    const struct history_entry *b = right;
    int order = a->db != b->db ? COMPARE(a->db, b->db) : slice_compare(a->key, b->key);
    order = order != 0 ? order : COMPARE(a->field.data != NULL, b->field.data != NULL);
    return order != 0 ? order : slice_compare(a->field, b->field);
}

static bool is_replicated(const struct checking *checking, const struct history_entry *row,
                          const struct history_dump *dump, const struct history_dump *other)
{
    int key = keys_find(&checking->facts.keys, row->db, row->key);
    return !history_is_bulk_key(checking->history, row->key) &&
           !key_is_still_local(&checking->facts, key, dump->node, dump->start) &&
           !key_is_still_local(&checking->facts, key, other->node, other->start);
}

static struct listing listing_of(const struct checking *checking, const struct history_dump *dump,
                                 const struct history_dump *other)
{
    bool with_fields = !dump->stored && !other->stored;
    struct listing listing = {.dump = dump, .hides_before = INT64_MIN};
    if (!dump->stored) {
        listing.hides_before =
            clock_range(&checking->facts.nodes[dump->node].clock, dump->start, dump->end).high;
    }
    ARRAY_RESERVE(&listing.rows, dump->entries.count);
    ARRAY_EACH(row, &dump->entries) {
        if ((with_fields || row->field.data == NULL) && is_replicated(checking, row, dump, other)) {
            ARRAY_PUSH(&listing.rows, *row);
        }
    }
    qsort(listing.rows.items, listing.rows.count, sizeof *listing.rows.items, compare_rows);
    return listing;
}

struct comparison {
    struct checking *checking;
    struct listing sides[2];
};

/* DEADLINE_UNTOLD if there is not even an estimate. */
static int64_t deadline_of(const struct history_entry *row)
{
    return row->deadline_ms == DEADLINE_UNTOLD && row->estimate_ms > 0 ? row->estimate_ms
                                                                       : row->deadline_ms;
}

static int64_t leeway_of(const struct history_entry *row)
{
    return row->deadline_ms == DEADLINE_UNTOLD
               ? MIN(MAX(row->estimate_error_ms, 0), INT32_MAX) + TRANSIT_MS / 2
               : 0;
}

static bool is_due_for(const struct history_entry *row, const struct listing *viewer)
{
    int64_t deadline_ms = deadline_of(row);
    return !viewer->dump->stored && deadline_ms != DEADLINE_NONE &&
           deadline_ms - 2 * leeway_of(row) <= viewer->hides_before;
}

/* A hash's own row says nothing of its fields' deadlines, by which it may be hidden too. */
static bool may_be_hidden(const struct listing *holder, const struct history_entry *row,
                          const struct listing *viewer)
{
    const struct history_entry *key_row = row;
    while (key_row->field.data != NULL && key_row > holder->rows.items) {
        key_row--;
    }
    return is_due_for(row, viewer) || is_due_for(key_row, viewer) ||
           (!viewer->dump->stored && row == key_row && slice_is(row->type, "hash"));
}

static void report(const struct comparison *comparison, const struct history_entry *row,
                   int64_t size_us, const char *difference)
{
    struct checking *checking = comparison->checking;
    const struct history_dump *a = comparison->sides[0].dump;
    const struct history_dump *b = comparison->sides[1].dump;
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, b->node);
    finding.db = row->db;
    finding.key = row->key;
    finding.field = row->field;
    finding.start = MIN(a->start, b->start);
    finding.end = MAX(a->end, b->end);
    finding.size_us = size_us;
    struct buffer position = {0};
    buffer_printf(&position,
                  a->offset < 0 ? "are in step" : "are both at offset %" PRId64 " of one history",
                  a->offset);
    checking_report(checking, CHECK_DIVERGENCE, finding, "%s and %s %s, but %s %s",
                    phrase_node(checking, a->node), phrase_node(checking, b->node),
                    phrase_keep(checking, &position),
                    phrase_place(checking, row->db, row->key, row->field), difference);
}

static void compare_lone(const struct comparison *comparison, size_t side,
                         const struct history_entry *row)
{
    const struct listing *other = &comparison->sides[!side];
    if (!may_be_hidden(&comparison->sides[side], row, other) &&
        !key_is_in_moved_slot(&comparison->checking->facts, row->key)) {
        struct buffer text = {0};
        buffer_printf(&text, "is missing from %s",
                      phrase_node(comparison->checking, other->dump->node));
        report(comparison, row, 0, phrase_keep(comparison->checking, &text));
    }
}

/* A server leaves a fact about a stream's group empty if it does not tell it. */
static bool contents_differ(const struct history_entry *a, const struct history_entry *b)
{
    bool is_untold =
        slice_is(a->type, "stream") && (a->digest.length == 0 || b->digest.length == 0);
    return !is_untold && !slice_equal(a->digest, b->digest);
}

static void compare_deadlines(const struct comparison *comparison, const struct history_entry *a,
                              const struct history_entry *b)
{
    struct checking *checking = comparison->checking;
    int64_t earlier = MIN(deadline_of(a), deadline_of(b));
    int64_t later = MAX(deadline_of(a), deadline_of(b));
    if (earlier == DEADLINE_NONE && later != DEADLINE_NONE) {
        report(comparison, a, 0, "has a deadline on only one of them");
    } else if (earlier >= 0 && later - earlier > leeway_of(a) + leeway_of(b)) {
        const struct history_dump *last = comparison->sides[later == deadline_of(b)].dump;
        int64_t gap_us = microseconds_between(earlier, later);
        struct buffer text = {0};
        buffer_printf(&text, "has deadlines that are %s apart, with the later on %s",
                      phrase_duration(checking, gap_us), phrase_node(checking, last->node));
        report(comparison, a, gap_us, phrase_keep(checking, &text));
    }
}

static void compare_pair(const struct comparison *comparison, const struct history_entry *a,
                         const struct history_entry *b)
{
    bool digests_compare = comparison->sides[0].dump->stored == comparison->sides[1].dump->stored;
    if (!slice_equal(a->type, b->type) || (digests_compare && contents_differ(a, b))) {
        report(comparison, a, 0, "has different contents");
    } else {
        compare_deadlines(comparison, a, b);
    }
}

static void compare_dumps(struct checking *checking, const struct history_dump *first,
                          const struct history_dump *second)
{
    struct comparison comparison = {
        checking, {listing_of(checking, first, second), listing_of(checking, second, first)}};
    struct listing *sides = comparison.sides;
    /* Without offsets, nothing shows that one node did not reap a key for both meanwhile. */
    for (size_t side = 0; first->offset < 0 && side < 2; side++) {
        struct range wall = clock_range(&checking->facts.nodes[sides[side].dump->node].clock,
                                        first->start, second->end);
        sides[0].hides_before = MAX(sides[0].hides_before, wall.high);
        sides[1].hides_before = MAX(sides[1].hides_before, wall.high);
    }
    for (size_t a = 0, b = 0; a < sides[0].rows.count || b < sides[1].rows.count;) {
        int order = a == sides[0].rows.count ? 1
                    : b == sides[1].rows.count
                        ? -1
                        : compare_rows(&sides[0].rows.items[a], &sides[1].rows.items[b]);
        checking_count(checking, CHECK_DIVERGENCE, 1);
        if (order == 0) {
            compare_pair(&comparison, &sides[0].rows.items[a++], &sides[1].rows.items[b++]);
        } else if (order < 0) {
            compare_lone(&comparison, 0, &sides[0].rows.items[a++]);
        } else {
            compare_lone(&comparison, 1, &sides[1].rows.items[b++]);
        }
    }
    ARRAY_FREE(&sides[0].rows);
    ARRAY_FREE(&sides[1].rows);
}

static bool stood_still(const struct history_dump *dump)
{
    return dump->id[0] != '\0' && dump->offset == dump->offset_after;
}

/* Valkey passes CLUSTER SETSLOT on, and that fails where a replica sees other roles. */
static bool may_be_about_slots(const struct history *history, const struct history_event *alarm)
{
    ARRAY_EACH(link, &history->links) {
        for (size_t i = 0; link->replica == alarm->node && i < link->delivered_count; i++) {
            const struct history_command *command = &link->commands.items[i];
            if (command->delivered >= alarm->start && command->seen <= alarm->end &&
                command->count > 0 && slice_is(command->args[0], "cluster")) {
                return true;
            }
        }
    }
    return false;
}

/* A command from the primary can rightly fail on a local key, such as one of another type. */
static void report_alarms(struct checking *checking)
{
    ARRAY_EACH(event, &checking->history->events) {
        if (event->kind == EVENT_DIVERGED && !checking->facts.nodes[event->node].has_local_keys &&
            !may_be_about_slots(checking->history, event)) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, event->node);
            finding.start = event->start;
            finding.end = event->end;
            finding.topic = "alarm";
            checking_report(
                checking, CHECK_DIVERGENCE, finding, "%s",
                phrase_event(checking, (size_t)(event - checking->history->events.items)));
        }
    }
}

/* Each dump is held against the first that was taken at its position. */
static void judge(struct checking *checking)
{
    report_alarms(checking);
    ARRAY_EACH(dump, &checking->history->dumps) {
        for (const struct history_dump *first = checking->history->dumps.items; first < dump;
             first++) {
            if (stood_still(first) && stood_still(dump) && first->node != dump->node &&
                first->offset == dump->offset && strcmp(first->id, dump->id) == 0) {
                compare_dumps(checking, first, dump);
                break;
            }
        }
    }
}

const struct check divergence_check = {.judge = judge};
