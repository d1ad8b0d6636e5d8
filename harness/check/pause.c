/*
 * A primary changes nothing during a CLIENT PAUSE, so that its replicas can catch up before a
 * handover. Findings count as lost-write.
 */
#include "base/clock.h"
#include "base/number.h"
#include "harness/check/checks.h"

/* Servers count it in milliseconds, from a time that they may have cached. */
#define LENGTH_ERROR_US (2 * MILLISECOND)

struct pause {
    struct checking *checking;
    size_t operation;
    int node;
    struct range during; /* it surely lasted */
};

static bool is_client_command(const struct history_operation *operation, const char *verb)
{
    return operation->count > 1 && slice_is(operation->args[0], "client") &&
           slice_is(operation->args[1], verb);
}

/* Returns false if it paused no primary for sure. */
static bool measure(struct pause *pause)
{
    const struct facts *facts = &pause->checking->facts;
    const struct history_operation *began = &facts->history->operations.items[pause->operation];
    int tenure = tenures_find(&facts->tenures, began->node, began->start, began->end);
    int64_t length_ms;
    if (began->count < 3 || began->reply == NULL || !slice_is(began->reply->text, "ok") ||
        !parse_int64(began->args[2], &length_ms) || length_ms < 0 || tenure == NO_TENURE ||
        !tenure_is_primary(&facts->tenures.items[tenure])) {
        return false;
    }
    int64_t until = began->start + MIN(length_ms, INT32_MAX) * MILLISECOND - LENGTH_ERROR_US -
                    facts->history->clock_error_us;
    until = MIN(until, facts->tenures.items[tenure].surely_until);
    ARRAY_EACH(other, &facts->history->operations) {
        if (other->node == began->node && other->end >= began->start &&
            (is_client_command(other, "unpause") || slice_is(other->args[0], "failover"))) {
            until = MIN(until, other->start);
        }
    }
    pause->node = began->node;
    pause->during = (struct range){began->end, until};
    return clock_is_steady(&facts->nodes[began->node].clock, began->start, until);
}

static void report(const struct pause *pause, int key, const struct unit *write, int64_t time)
{
    struct checking *checking = pause->checking;
    struct finding finding = finding_about(checking, key, VERDICT_VIOLATION, pause->node);
    finding_cite_operation(&finding, pause->operation);
    finding_cite(&finding, write);
    finding.start = pause->during.low;
    finding.end = time;
    finding.topic = "CLIENT PAUSE";
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "%s changed %s at %s, though CLIENT PAUSE held its writes until %s",
                    phrase_node(checking, pause->node), phrase_key(checking, key),
                    phrase_time(checking, time), phrase_time(checking, pause->during.high));
}

/* Returns whether it found nothing wrong. */
static bool judge_clients(const struct pause *pause)
{
    ARRAY_EACH(each, &pause->checking->facts.units) {
        const struct unit *unit = *each;
        if (unit->node == pause->node && unit->start > pause->during.low &&
            unit->end < pause->during.high && unit_surely_wrote(unit)) {
            report(pause, unit->keys[0], unit, unit->end);
            return false;
        }
    }
    return true;
}

/* The stream shows reaping and eviction too, once what was written before has had time to pass. */
static bool judge_stream(const struct pause *pause, size_t index)
{
    const struct checking *checking = pause->checking;
    const struct history_link *link = &checking->history->links.items[index];
    const struct link_facts *known = &checking->facts.links.items[index];
    int64_t drained = pause->during.low + stalls_patience_us(&checking->stalls);
    if (link->primary != pause->node || known->proven > pause->during.low ||
        stalls_touch_link(&checking->stalls, link, pause->during)) {
        return true;
    }
    ARRAY_EACH(each, &known->units) {
        const struct unit *unit = *each;
        int64_t seen = link->commands.items[unit->first].seen;
        if (seen > drained && seen < pause->during.high && unit->key_count > 0) {
            report(pause, unit->keys[0], NULL, seen);
            return false;
        }
    }
    return true;
}

static void judge(struct checking *checking)
{
    for (size_t i = 0; i < checking->history->operations.count; i++) {
        struct pause pause = {.checking = checking, .operation = i};
        if (!is_client_command(&checking->history->operations.items[i], "pause") ||
            !measure(&pause)) {
            continue;
        }
        bool is_sound = judge_clients(&pause);
        for (size_t link = 0; is_sound && link < checking->facts.links.count; link++) {
            is_sound = judge_stream(&pause, link);
        }
    }
}

const struct check pause_check = {.judge = judge};
