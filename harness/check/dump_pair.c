#include "harness/check/dump_pair.h"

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

static bool is_detail(const struct history_entry *row)
{
    struct slice name = row->field;
    return slice_is(row->type, "stream") &&
           slice_is_among(slice_take_until(&name, ' '),
                          "entries-added max-deleted-entry-id idmp-duration idmp-maxsize "
                          "consumers deliveries");
}

static struct listing listing_of(const struct dump_pair *pair, size_t side)
{
    const struct checking *checking = pair->checking;
    const struct history_dump *dump = pair->dumps[side];
    bool with_fields = !pair->dumps[0]->stored && !pair->dumps[1]->stored;
    struct listing listing = {.dump = dump, .hides_before = pair->reaped_by};
    if (!dump->stored) {
        struct range wall =
            clock_range(&checking->facts.nodes[dump->node].clock, dump->start, dump->end);
        listing.hides_before = MAX(listing.hides_before, wall.high);
    }
    ARRAY_RESERVE(&listing.rows, dump->entries.count);
    ARRAY_EACH(row, &dump->entries) {
        if ((with_fields || row->field.data == NULL) && (pair->has_details || !is_detail(row)) &&
            !history_is_bulk_key(checking->history, row->key) &&
            pair->covers(pair, keys_find(&checking->facts.keys, row->db, row->key))) {
            ARRAY_PUSH(&listing.rows, *row);
        }
    }
    qsort(listing.rows.items, listing.rows.count, sizeof *listing.rows.items, compare_rows);
    return listing;
}

struct comparison {
    const struct dump_pair *pair;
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
    struct checking *checking = comparison->pair->checking;
    const struct history_dump *a = comparison->sides[0].dump;
    const struct history_dump *b = comparison->sides[1].dump;
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, b->node);
    finding.db = row->db;
    finding.key = row->key;
    finding.field = row->field;
    finding.start = MIN(a->start, b->start);
    finding.end = MAX(a->end, b->end);
    finding.size_us = size_us;
    checking_report(checking, comparison->pair->check, finding, "%s, but %s %s",
                    comparison->pair->premise,
                    phrase_place(checking, row->db, row->key, row->field), difference);
}

static void compare_lone(const struct comparison *comparison, size_t side,
                         const struct history_entry *row)
{
    const struct listing *other = &comparison->sides[!side];
    if (!may_be_hidden(&comparison->sides[side], row, other) &&
        !key_is_in_moved_slot(&comparison->pair->checking->facts, row->key)) {
        report(comparison, row, 0,
               phrase(comparison->pair->checking, "is missing from %s",
                      comparison->pair->names[!side]));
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
    struct checking *checking = comparison->pair->checking;
    int64_t earlier = MIN(deadline_of(a), deadline_of(b));
    int64_t later = MAX(deadline_of(a), deadline_of(b));
    if (earlier == DEADLINE_NONE && later != DEADLINE_NONE) {
        report(comparison, a, 0, "has a deadline on only one of them");
    } else if (earlier >= 0 && later - earlier > leeway_of(a) + leeway_of(b)) {
        int64_t gap_us = microseconds_between(earlier, later);
        report(comparison, a, gap_us,
               phrase(checking, "has deadlines that are %s apart, with the later on %s",
                      phrase_duration(checking, gap_us),
                      comparison->pair->names[later == deadline_of(b)]));
    }
}

static void compare_matched(const struct comparison *comparison, const struct history_entry *a,
                            const struct history_entry *b)
{
    bool digests_compare = comparison->sides[0].dump->stored == comparison->sides[1].dump->stored;
    if (!slice_equal(a->type, b->type) || (digests_compare && contents_differ(a, b))) {
        report(comparison, a, 0, "has different contents");
    } else {
        compare_deadlines(comparison, a, b);
    }
}

void dump_pair_compare(const struct dump_pair *pair)
{
    struct comparison comparison = {pair, {listing_of(pair, 0), listing_of(pair, 1)}};
    struct listing *sides = comparison.sides;
    for (size_t a = 0, b = 0; a < sides[0].rows.count || b < sides[1].rows.count;) {
        int order = a == sides[0].rows.count ? 1
                    : b == sides[1].rows.count
                        ? -1
                        : compare_rows(&sides[0].rows.items[a], &sides[1].rows.items[b]);
        checking_count(pair->checking, pair->check, 1);
        if (order == 0) {
            compare_matched(&comparison, &sides[0].rows.items[a++], &sides[1].rows.items[b++]);
        } else if (order < 0) {
            compare_lone(&comparison, 0, &sides[0].rows.items[a++]);
        } else {
            compare_lone(&comparison, 1, &sides[1].rows.items[b++]);
        }
    }
    ARRAY_FREE(&sides[0].rows);
    ARRAY_FREE(&sides[1].rows);
}
