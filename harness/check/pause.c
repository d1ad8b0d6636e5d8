/*
 * A primary changes nothing during a CLIENT PAUSE or while a FAILOVER waits, so that its replicas
 * can catch up before a handover. A paused replica applies none of its stream. Findings count as
 * lost-write.
 */
#include "base/clock.h"
#include "base/number.h"
#include "harness/check/checks.h"

/* Servers count it in milliseconds, from a time that they may have cached. */
#define LENGTH_ERROR_US (2 * MILLISECOND)

struct pause {
    struct checking *checking;
    size_t operation;
    const char *name;
    int node;
    const struct tenure *tenure;
    struct range during; /* it surely lasted */
    bool steps_down_early;
};

static bool is_client_command(const struct history_operation *operation, const char *verb)
{
    return operation->count > 1 && slice_is(operation->args[0], "client") &&
           slice_is(operation->args[1], verb);
}

static bool is_failover(const struct history_operation *operation)
{
    return slice_is(operation->args[0], "failover") &&
           (operation->count == 1 || !slice_is(operation->args[1], "abort"));
}

static int64_t end_of_length(const struct pause *pause, int64_t start, struct slice milliseconds)
{
    int64_t length_ms;
    if (!parse_int64(milliseconds, &length_ms) || length_ms < 0) {
        return start;
    }
    return start + MIN(length_ms, INT32_MAX) * MILLISECOND - LENGTH_ERROR_US -
           pause->checking->history->clock_error_us;
}

/* It cannot hand over until a replica has acknowledged all that was written, or has come anew. */
static int64_t end_of_failover(const struct pause *pause, const struct history_operation *began,
                               const struct tenure *tenure)
{
    const struct history *history = pause->checking->history;
    int64_t offset = links_offset_seen(history, tenure, began->start);
    int64_t until = offset < 0 ? began->start : pause->checking->facts.duration + 1;
    ARRAY_EACH(link, &history->links) {
        if (link->primary == began->node && link->closed >= tenure->from) {
            until = MIN(until, link->offset >= offset ? link->start
                                                      : link_time_acknowledged(link, offset));
        }
    }
    for (size_t i = 1; i + 1 < began->count; i++) {
        if (slice_is(began->args[i], "timeout")) {
            until = MIN(until, end_of_length(pause, began->start, began->args[i + 1]));
        }
    }
    return until;
}

static int64_t first_interruption(const struct pause *pause, bool is_by_client)
{
    const struct facts *facts = &pause->checking->facts;
    const struct history_operation *began = &facts->history->operations.items[pause->operation];
    int64_t first = TIME_NEVER;
    ARRAY_EACH(other, &facts->history->operations) {
        if (other != began && other->node == began->node && other->end >= began->start &&
            ((is_by_client && is_client_command(other, "unpause")) ||
             slice_is(other->args[0], "failover"))) {
            first = MIN(first, other->start);
        }
    }
    return first;
}

/* Returns false if it paused no node for sure. */
static bool measure(struct pause *pause)
{
    const struct facts *facts = &pause->checking->facts;
    const struct history_operation *began = &facts->history->operations.items[pause->operation];
    bool is_by_client = is_client_command(began, "pause") && began->count > 2;
    if ((!is_by_client && !is_failover(began)) || began->reply == NULL ||
        !slice_is(began->reply->text, "ok")) {
        return false;
    }
    int index = tenures_find(&facts->tenures, began->node, began->start, began->end);
    /* Only a primary accepts FAILOVER, though the change of role may be dated from before it. */
    if (index == NO_TENURE && !is_by_client) {
        index = tenures_latest(&facts->tenures, began->node, began->end);
        index = index != NO_TENURE && !tenure_is_primary(&facts->tenures.items[index])
                    ? facts->tenures.items[index].previous
                    : index;
    }
    if (index == NO_TENURE || (!is_by_client && !tenure_is_primary(&facts->tenures.items[index]))) {
        return false;
    }
    const struct tenure *tenure = &facts->tenures.items[index];
    int64_t until = is_by_client ? end_of_length(pause, began->start, began->args[2])
                                 : end_of_failover(pause, began, tenure);
    until = MIN(until, first_interruption(pause, is_by_client));
    pause->steps_down_early = !is_by_client && tenure->until < until &&
                              facts->history->events.items[tenure->ending].kind == EVENT_FOLLOW;
    pause->tenure = tenure;
    until = MIN(until, tenure->surely_until);
    pause->name = is_by_client ? "CLIENT PAUSE" : "FAILOVER";
    pause->node = began->node;
    pause->during = (struct range){began->end, until};
    return (until > began->end || pause->steps_down_early) &&
           clock_is_steady(&facts->nodes[began->node].clock, began->start, MAX(until, began->end));
}

static void report(const struct pause *pause, int key, const struct unit *write, int64_t time)
{
    struct checking *checking = pause->checking;
    struct finding finding = finding_about(checking, key, VERDICT_VIOLATION, pause->node);
    finding_cite_operation(&finding, pause->operation);
    finding_cite(&finding, write);
    finding.start = pause->during.low;
    finding.end = time;
    finding.topic = pause->name;
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "%s changed %s at %s, though %s held its writes until %s",
                    phrase_node(checking, pause->node), phrase_key(checking, key),
                    phrase_time(checking, time), pause->name,
                    phrase_time(checking, pause->during.high));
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

static void report_deed(const struct pause *pause, int64_t time, const char *deed)
{
    struct checking *checking = pause->checking;
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, pause->node);
    finding_cite_operation(&finding, pause->operation);
    finding.start = pause->during.low;
    finding.end = time;
    finding.topic = pause->name;
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "By %s, while %s held its writes, %s had %s", phrase_time(checking, time),
                    pause->name, phrase_node(checking, pause->node), deed);
}

/* DBSIZE shows reaping where no stream does. Returns whether it found nothing wrong. */
static bool judge_sizes(const struct pause *pause)
{
    const struct facts *facts = &pause->checking->facts;
    const struct history_operation *operations = facts->history->operations.items;
    size_t earlier = NO_OPERATION;
    for (size_t i = pause->operation; i < facts->history->operations.count; i++) {
        const struct history_operation *size = &operations[i];
        if (size->node != pause->node || size->start <= pause->during.low ||
            size->end >= pause->during.high || !slice_is(size->args[0], "dbsize") ||
            size->reply == NULL || size->reply->type != RESP_INTEGER) {
            continue;
        }
        if (earlier != NO_OPERATION && facts->places[earlier].db == facts->places[i].db &&
            operations[earlier].reply->integer != size->reply->integer) {
            report_deed(pause, size->end, "changed its number of keys");
            return false;
        }
        earlier = i;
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

/* Its acknowledgements tell how much it has applied. Returns whether it found nothing wrong. */
static bool judge_applying(const struct pause *pause, size_t index)
{
    const struct history_link *link = &pause->checking->history->links.items[index];
    if (link->replica != pause->node) {
        return true;
    }
    ARRAY_EACH(each, &pause->checking->facts.links.items[index].units) {
        const struct unit *unit = *each;
        if (link->commands.items[unit->first].delivered > pause->during.low &&
            unit->key_count > 0) {
            int64_t applied = link_time_acknowledged(link, unit->offset);
            if (applied < pause->during.high) {
                report(pause, unit->keys[0], NULL, applied);
            }
            return applied >= pause->during.high;
        }
    }
    return true;
}

static void judge(struct checking *checking)
{
    for (size_t i = 0; i < checking->history->operations.count; i++) {
        struct pause pause = {.checking = checking, .operation = i};
        if (!measure(&pause)) {
            continue;
        }
        if (pause.steps_down_early) {
            report_deed(&pause, pause.tenure->until, "stepped down, with no replica caught up");
        }
        bool is_primary = tenure_is_primary(pause.tenure);
        bool is_sound = !is_primary || (judge_clients(&pause) && judge_sizes(&pause));
        for (size_t link = 0; is_sound && link < checking->facts.links.count; link++) {
            is_sound = (is_primary ? judge_stream : judge_applying)(&pause, link);
        }
    }
}

const struct check pause_check = {.only_with = "client failover", .judge = judge};
