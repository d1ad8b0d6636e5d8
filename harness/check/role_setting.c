/*
 * A node's `replicaof` setting names the primary that ROLE does. Otherwise CONFIG REWRITE and a
 * restart would give it an old role back, and a full sync would drop its writes. Findings count as
 * lost-write.
 */
#include <inttypes.h>

#include "harness/check/checks.h"

static bool asks_for_setting(const struct history_operation *operation)
{
    return operation->count == 3 && slice_is(operation->args[0], "config") &&
           slice_is(operation->args[1], "get") && slice_is(operation->args[2], "replicaof") &&
           operation->reply != NULL && operation->reply->count == 2;
}

/* NULL unless it is an answered ROLE. A primary's is empty. The caller frees it. */
static char *primary_named_by(const struct history_operation *operation)
{
    const struct resp_value *reply = operation->reply;
    if (!slice_is(operation->args[0], "role") || reply == NULL || reply->count < 3) {
        return NULL;
    }
    return slice_is(reply->items[0].text, "slave")
               ? text_format("%.*s %" PRId64, SLICE_ARGS(reply->items[1].text),
                             reply->items[2].integer)
               : text_copy("");
}

/* Between two equal answers, only a FAILOVER that failed or an election can have changed it. */
static void judge_between(struct checking *checking, size_t first, size_t asked, size_t last)
{
    const struct history_operation *operations = checking->history->operations.items;
    struct range during = {operations[first].start, operations[last].end};
    int node = operations[asked].node;
    char *before = primary_named_by(&operations[first]);
    char *after = primary_named_by(&operations[last]);
    struct slice setting = operations[asked].reply->items[1].text;
    if (before != NULL && after != NULL && strcmp(before, after) == 0 &&
        !slice_equal(setting, slice_of(before)) &&
        tenures_find(&checking->facts.tenures, node, during.low, during.high) != NO_TENURE &&
        !stalls_touch(&checking->stalls, node, STALL_FAILOVER, during)) {
        struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, node);
        finding_cite_operation(&finding, first);
        finding_cite_operation(&finding, asked);
        finding.start = during.low;
        finding.end = during.high;
        finding.topic = "replicaof";
        checking_report(checking, CHECK_LOST_WRITE, finding,
                        "At %s, the replicaof setting of %s was %s, though it followed %s",
                        phrase_time(checking, during.low), phrase_node(checking, node),
                        phrase_bytes(checking, setting),
                        *before != '\0' ? phrase_bytes(checking, slice_of(before)) : "no primary");
    }
    free(before);
    free(after);
}

/* The next operation on its connection, in that direction, or NO_OPERATION. */
static size_t neighbour_of(const struct facts *facts, size_t index, bool is_later)
{
    size_t other = index;
    do {
        other = is_later ? other + 1 : other - 1;
    } while (other < facts->history->operations.count &&
             facts->places[other].session != facts->places[index].session);
    return other < facts->history->operations.count ? other : NO_OPERATION;
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    for (size_t i = 0; i < facts->history->operations.count && !facts->is_cluster; i++) {
        if (asks_for_setting(&facts->history->operations.items[i])) {
            size_t first = neighbour_of(facts, i, false);
            size_t last = neighbour_of(facts, i, true);
            if (first != NO_OPERATION && last != NO_OPERATION) {
                judge_between(checking, first, i, last);
            }
        }
    }
}

const struct check role_setting_check = {.only_with = "role", .judge = judge};
