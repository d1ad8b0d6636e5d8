/* Nodes at one replication ID and offset store the same keys, values and deadlines. */
#include <inttypes.h>

#include "harness/check/checks.h"
#include "harness/check/dump_pair.h"
#include "harness/check/facts/local_keys.h"

static bool is_replicated(const struct dump_pair *pair, int key)
{
    const struct facts *facts = &pair->checking->facts;
    return !key_is_still_local(facts, key, pair->dumps[0]->node, pair->dumps[0]->start) &&
           !key_is_still_local(facts, key, pair->dumps[1]->node, pair->dumps[1]->start);
}

/* Redis and Valkey keep some of what a group knows to themselves. */
static bool replicates_details(const struct checking *checking)
{
    bool does = true;
    for (int node = 0; node < (int)checking->history->nodes.count; node++) {
        does &= checking->facts.nodes[node].is_lapse_server &&
                slice_is(stalls_setting(&checking->stalls, node, "repl-stream-counters", "yes",
                                        (struct range){0, checking->facts.duration}),
                         "yes");
    }
    return does;
}

static void compare_dumps(struct checking *checking, const struct history_dump *a,
                          const struct history_dump *b)
{
    struct dump_pair pair = {checking,      {a, b},
                             is_replicated, replicates_details(checking),
                             INT64_MIN,     .check = CHECK_DIVERGENCE};
    char *names[2];
    for (size_t side = 0; side < 2; side++) {
        int node = pair.dumps[side]->node;
        pair.names[side] = names[side] = text_copy(phrase_node(checking, node));
        /* Without offsets, nothing shows that one node did not reap a key for both meanwhile. */
        if (a->offset < 0) {
            struct range wall = clock_range(&checking->facts.nodes[node].clock, a->start, b->end);
            pair.reaped_by = MAX(pair.reaped_by, wall.high);
        }
    }
    char *premise = a->offset < 0
                        ? text_format("%s and %s are in step", names[0], names[1])
                        : text_format("%s and %s are both at offset %" PRId64 " of one history",
                                      names[0], names[1], a->offset);
    pair.premise = premise;
    dump_pair_compare(&pair);
    free(premise);
    free(names[0]);
    free(names[1]);
}

/* A primary without a backlog takes writes and leaves its offset as it is. */
static bool precedes_backlog(const struct history *history, const struct history_dump *dump)
{
    ARRAY_EACH(link, &history->links) {
        if (strcmp(link->id, dump->id) == 0) {
            return link->full && link->primary == dump->node && link->offset == dump->offset &&
                   link->start > dump->start;
        }
    }
    return false;
}

static bool has_position(const struct history *history, const struct history_dump *dump)
{
    return dump->id[0] != '\0' && dump->offset == dump->offset_after &&
           !precedes_backlog(history, dump);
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
    const struct history *history = checking->history;
    report_alarms(checking);
    ARRAY_EACH(dump, &history->dumps) {
        for (const struct history_dump *first = history->dumps.items; first < dump; first++) {
            if (first->node != dump->node && first->offset == dump->offset &&
                strcmp(first->id, dump->id) == 0 && has_position(history, first) &&
                has_position(history, dump)) {
                compare_dumps(checking, first, dump);
                break;
            }
        }
    }
}

const struct check divergence_check = {.judge = judge};
