/*
 * An XADD with IDMP that is sent again adds no second entry, also after a restart or a failover.
 * Findings count as repeated-write.
 */
#include "base/clock.h"
#include "harness/check/checks.h"

/* By default, a stream remembers this many messages of a producer, for this long. */
#define REMEMBERED_US (100 * SECOND)
enum {
    REMEMBERED_MESSAGES = 100
};

typedef ARRAY(size_t) index_array;

static bool is_idempotent_add(const struct history_operation *operation)
{
    return operation->count > 5 && slice_is(operation->args[0], "xadd") &&
           slice_is(operation->args[2], "idmp") && operation->reply != NULL &&
           operation->reply->type == RESP_BULK;
}

static bool are_on_one_key(const struct facts *facts, size_t a, size_t b)
{
    const struct history_operation *operations = facts->history->operations.items;
    return facts->places[a].db == facts->places[b].db &&
           slice_equal(operations[a].args[1], operations[b].args[1]);
}

static bool has_entry(const struct resp_value *entries, struct slice id)
{
    bool has = false;
    for (size_t i = 0; i < entries->count; i++) {
        has |= entries->items[i].count > 0 && slice_equal(entries->items[i].items->text, id);
    }
    return has;
}

/* A read that shows both proves that the first was not lost or removed before the second came. */
static size_t find_witness(const struct facts *facts, size_t first, size_t second)
{
    const struct history_operation *operations = facts->history->operations.items;
    for (size_t i = second + 1; i < facts->history->operations.count; i++) {
        const struct history_operation *read = &operations[i];
        if (read->count > 1 && slice_is_among(read->args[0], "xrange xrevrange") &&
            read->reply != NULL && read->reply->type == RESP_ARRAY &&
            are_on_one_key(facts, first, i) &&
            has_entry(read->reply, operations[first].reply->text) &&
            has_entry(read->reply, operations[second].reply->text)) {
            return i;
        }
    }
    return NO_OPERATION;
}

/* Returns whether it found nothing wrong. */
static bool judge_pair(struct checking *checking, size_t first, size_t second)
{
    const struct facts *facts = &checking->facts;
    const struct history_operation *a = &checking->history->operations.items[first];
    const struct history_operation *b = &checking->history->operations.items[second];
    if (!are_on_one_key(facts, first, second) || !slice_equal(a->args[3], b->args[3]) ||
        !slice_equal(a->args[4], b->args[4]) ||
        b->end - a->start + 2 * facts->skew_us >= REMEMBERED_US) {
        return true;
    }
    checking_count(checking, CHECK_REPEATED_WRITE, 1);
    size_t witness = slice_equal(a->reply->text, b->reply->text)
                         ? NO_OPERATION
                         : find_witness(facts, first, second);
    if (witness == NO_OPERATION) {
        return true;
    }
    int key = keys_find(&facts->keys, facts->places[second].db, b->args[1]);
    struct finding finding = finding_about(checking, key, VERDICT_VIOLATION, b->node);
    finding_cite_operation(&finding, first);
    finding_cite_operation(&finding, second);
    finding_cite_operation(&finding, witness);
    finding.start = a->start;
    finding.end = b->end;
    finding.topic = "IDMP";
    checking_report(checking, CHECK_REPEATED_WRITE, finding,
                    "%s added a second entry to %s for one message of one producer",
                    phrase_node(checking, b->node), phrase_key(checking, key));
    return false;
}

/* XCFGSET changes what a stream remembers, and any stream may come to have its name. */
static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    index_array adds = {0};
    bool goes_on = history->dropped == 0;
    for (size_t i = 0; i < history->operations.count && goes_on; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        goes_on = !slice_is(operation->args[0], "xcfgset");
        if (!is_idempotent_add(operation)) {
            continue;
        }
        for (size_t back = 1; back <= MIN(adds.count, REMEMBERED_MESSAGES / 2) && goes_on; back++) {
            goes_on = judge_pair(checking, adds.items[adds.count - back], i);
        }
        ARRAY_PUSH(&adds, i);
    }
    ARRAY_FREE(&adds);
}

const struct check repeated_entry_check = {.only_with = "xadd", .judge = judge};
