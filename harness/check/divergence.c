/* Nodes at one replication ID and offset store the same keys, values and deadlines. */
#include <inttypes.h>

#include "harness/check/checkers.h"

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

static struct listing listing_of(const struct court *court, const struct history_dump *dump,
                                 bool with_fields)
{
    struct listing listing = {.dump = dump, .hides_before = INT64_MIN};
    if (!dump->stored) {
        listing.hides_before =
            clock_range(&court->facts.nodes[dump->node].clock, dump->start, dump->end).high;
    }
    ARRAY_RESERVE(&listing.rows, dump->entries.count);
    ARRAY_EACH(row, &dump->entries) {
        if ((with_fields || row->field.data == NULL) &&
            !history_is_bulk_key(court->history, row->key)) {
            ARRAY_PUSH(&listing.rows, *row);
        }
    }
    qsort(listing.rows.items, listing.rows.count, sizeof *listing.rows.items, compare_rows);
    return listing;
}

struct comparison {
    struct court *court;
    struct listing sides[2];
};

static bool is_due_for(const struct history_entry *row, const struct listing *viewer)
{
    return !viewer->dump->stored &&
           (row->deadline_ms == -2 ||
            (row->deadline_ms >= 0 && row->deadline_ms <= viewer->hides_before));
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
    struct court *court = comparison->court;
    const struct history_dump *a = comparison->sides[0].dump;
    const struct history_dump *b = comparison->sides[1].dump;
    struct finding finding = finding_about(NULL, VERDICT_VIOLATION, b->node);
    finding.db = row->db;
    finding.key = row->key;
    finding.field = row->field;
    finding.start = MIN(a->start, b->start);
    finding.end = MAX(a->end, b->end);
    finding.size_us = size_us;
    court_file(court, CHECK_DIVERGENCE, finding,
               "%s and %s are both at offset %" PRId64 " of one history, but %s %s",
               court_node(court, a->node), court_node(court, b->node), a->offset,
               court_place(court, row->db, row->key, row->field), difference);
}

static void compare_lone(const struct comparison *comparison, size_t side,
                         const struct history_entry *row)
{
    const struct listing *other = &comparison->sides[!side];
    if (!may_be_hidden(&comparison->sides[side], row, other)) {
        struct buffer text = {0};
        buffer_printf(&text, "is missing from %s",
                      court_node(comparison->court, other->dump->node));
        report(comparison, row, 0, court_keep(comparison->court, &text));
    }
}

static void compare_pair(const struct comparison *comparison, const struct history_entry *a,
                         const struct history_entry *b)
{
    struct court *court = comparison->court;
    bool digests_compare = comparison->sides[0].dump->stored == comparison->sides[1].dump->stored;
    if (!slice_equal(a->type, b->type) || (digests_compare && !slice_equal(a->digest, b->digest))) {
        report(comparison, a, 0, "has different contents");
    } else if (a->deadline_ms == b->deadline_ms || a->deadline_ms == -2 || b->deadline_ms == -2) {
        return;
    } else if (a->deadline_ms == -1 || b->deadline_ms == -1) {
        report(comparison, a, 0, "has a deadline on only one of them");
    } else {
        int64_t gap_us = microseconds_between(MIN(a->deadline_ms, b->deadline_ms),
                                              MAX(a->deadline_ms, b->deadline_ms));
        struct buffer text = {0};
        buffer_printf(&text, "has deadlines that are %s apart", court_duration(court, gap_us));
        report(comparison, a, gap_us, court_keep(court, &text));
    }
}

static void compare_dumps(struct court *court, const struct history_dump *first,
                          const struct history_dump *second)
{
    bool with_fields = !first->stored && !second->stored;
    struct comparison comparison = {
        court, {listing_of(court, first, with_fields), listing_of(court, second, with_fields)}};
    struct listing *sides = comparison.sides;
    for (size_t a = 0, b = 0; a < sides[0].rows.count || b < sides[1].rows.count;) {
        int order = a == sides[0].rows.count ? 1
                    : b == sides[1].rows.count
                        ? -1
                        : compare_rows(&sides[0].rows.items[a], &sides[1].rows.items[b]);
        court_count_evidence(court, CHECK_DIVERGENCE, 1);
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

/* Each dump is held against the first that was taken at its position. */
static void judge_history(struct court *court)
{
    ARRAY_EACH(dump, &court->history->dumps) {
        for (const struct history_dump *first = court->history->dumps.items; first < dump;
             first++) {
            if (stood_still(first) && stood_still(dump) && first->node != dump->node &&
                first->offset == dump->offset && strcmp(first->id, dump->id) == 0) {
                compare_dumps(court, first, dump);
                break;
            }
        }
    }
}

const struct checker divergence_checker = {.judge_history = judge_history};
