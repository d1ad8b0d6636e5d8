/*
 * A primary that is stopped takes no more writes, and waits for its replicas to catch up. Older
 * servers do not, so this holds only where shutdown-timeout is set. Findings count as lost-write.
 */
#include "base/bisect.h"
#include "base/clock.h"
#include "harness/check/checks.h"

/* No primary gives up a replica that it has heard from so lately. */
#define LATELY_US (2 * SECOND)

static bool is_behind(const struct history_link *link, const struct history_event *stop)
{
    size_t sent;
    BISECT(sent, link->commands.count, link->commands.items[sent].seen < stop->start);
    return sent > 0 && link->commands.items[sent - 1].delivered > stop->end;
}

/* A slow link is also slow to show that the primary has closed it. */
static bool is_surely_attached(const struct checking *checking, const struct history_link *link,
                               const struct history_event *stop)
{
    struct range lately = {stop->start - LATELY_US, stop->end};
    ARRAY_EACH(event, &checking->history->events) {
        if (fault_is_on_link(event, link) && event->start <= lately.high &&
            fault_end(checking->history, event) >= lately.low &&
            (event->kind == EVENT_PARTITION || event->link.stall || event->link.cut ||
             event->start < lately.low)) {
            return false;
        }
    }
    return link->closed >= stop->start &&
           link_acknowledged_by(link, stop->start) > link_acknowledged_by(link, lately.low) &&
           tenures_process_end(&checking->facts.tenures, link->primary, link->start) >= stop->start;
}

/* SHUTDOWN has options that cut the wait short, and the primary may just have dropped the link. */
static bool has_cause_for_haste(const struct checking *checking, const struct history_event *stop)
{
    ARRAY_EACH(operation, &checking->history->operations) {
        if (operation->node == stop->node && operation->count > 1 &&
            operation->start <= stop->end && operation->end >= stop->start - LATELY_US &&
            (slice_is(operation->args[0], "shutdown") ||
             (slice_is(operation->args[0], "client") && slice_is(operation->args[1], "kill")))) {
            return true;
        }
    }
    const struct facts *facts = &checking->facts;
    return *facts_setting(facts, stop->node, "client-output-buffer-limit", "") != '\0' ||
           strcasestr(facts_setting(facts, stop->node, "shutdown-on-sigterm", ""), "now") != NULL;
}

/* One that cannot save gives up, and takes writes again. */
static void judge_late_writes(struct checking *checking, const struct history_event *stop)
{
    const struct stalls *stalls = &checking->stalls;
    struct range during = {stop->start, stop->end};
    int64_t told =
        stop->start + stalls_patience_us(stalls) + stalls_tick_us(stalls, stop->node, during);
    if (told >= stop->end ||
        stalls_touch(stalls, stop->node, STALL_PROCESS | STALL_CLIENTS, during)) {
        return;
    }
    ARRAY_EACH(each, &checking->facts.units) {
        const struct unit *write = *each;
        if (write->node == stop->node && write->start > told && write->end < stop->end &&
            unit_surely_wrote(write)) {
            struct finding finding =
                finding_about(checking, write->keys[0], VERDICT_VIOLATION, stop->node);
            finding_cite(&finding, write);
            finding.topic = "shutdown";
            checking_report(checking, CHECK_LOST_WRITE, finding,
                            "%s took a write to %s, %s after it was told to shut down",
                            phrase_node(checking, stop->node), phrase_key(checking, write->keys[0]),
                            phrase_duration(checking, write->start - stop->start));
            return;
        }
    }
}

static void judge_stop(struct checking *checking, const struct history_event *stop)
{
    struct range before = {stop->start, stop->start};
    if (stalls_number(&checking->stalls, stop->node, "shutdown-timeout", "0", before) <= 0) {
        return;
    }
    judge_late_writes(checking, stop);
    if (stop->end - stop->start > SECOND / 2 || has_cause_for_haste(checking, stop)) {
        return;
    }
    ARRAY_EACH(link, &checking->history->links) {
        if (link->primary == stop->node && is_behind(link, stop) &&
            is_surely_attached(checking, link, stop)) {
            struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, stop->node);
            finding.start = stop->start;
            finding.end = stop->end;
            finding.topic = "shutdown";
            checking_report(checking, CHECK_LOST_WRITE, finding,
                            "At %s, %s shut down at once, though %s had yet to get its last writes",
                            phrase_time(checking, stop->start), phrase_node(checking, stop->node),
                            phrase_node(checking, link->replica));
        }
    }
}

static void judge(struct checking *checking)
{
    ARRAY_EACH(tenure, &checking->facts.tenures) {
        if (tenure_is_primary(tenure) && tenure->ending != NO_EVENT &&
            checking->history->events.items[tenure->ending].kind == EVENT_STOP) {
            judge_stop(checking, &checking->history->events.items[tenure->ending]);
        }
    }
}

const struct check hasty_stop_check = {.judge = judge};
