/*
 * A primary and a replica keep their link, and finish a full sync, unless something breaks it.
 * Findings count as stuck.
 */
#include "base/bisect.h"
#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/facts/hearing.h"

/* The default soft limit on a replica's unsent stream. */
#define OUTPUT_LIMIT (64 * MIB)
/* A close that was delayed can arrive after the delay is lifted. */
#define LAST_DELAY_US (3 * SECOND)

/* These close links on purpose, or can keep a node too busy to tend them. */
static bool may_close_links(const struct history_operation *operation)
{
    struct slice name = operation->args[0];
    struct slice verb = operation->count > 1 ? operation->args[1] : SLICE("");
    return slice_is_among(name, "replicaof slaveof failover shutdown cluster acl flushall") ||
           (slice_is(name, "client") && slice_is(verb, "kill")) ||
           (slice_is(name, "debug") && !slice_is(verb, "set-active-expire")) ||
           (slice_is_among(name, "eval evalsha fcall exec") &&
            operation->end - operation->start > SECOND);
}

/* A change of role ends a tenure, and a fault that only delays must last for the timeout. */
static bool may_break(const struct history_event *event, const struct history_link *link)
{
    switch (event->kind) {
    case EVENT_UNRECORDED:
        return event->text.length == 0; /* an outside program may send anything */
    case EVENT_PROMOTE:
    case EVENT_PARTITION:
    case EVENT_LINK:
    case EVENT_HEAL:
    case EVENT_CAUGHT_UP:
        return false;
    default:
        return event->node == link->primary || event->node == link->replica;
    }
}

static bool was_told(const struct checking *checking, const struct history_link *link,
                     struct range during)
{
    ARRAY_EACH(operation, &checking->history->operations) {
        if ((operation->node == link->primary || operation->node == link->replica) &&
            operation->start <= during.high && operation->end >= during.low &&
            may_close_links(operation)) {
            return true;
        }
    }
    ARRAY_EACH(event, &checking->history->events) {
        if (event->start <= during.high && event->end >= during.low && may_break(event, link)) {
            return true;
        }
    }
    return false;
}

static bool may_overflow(const struct checking *checking, int node, struct range ever)
{
    const struct node_facts *known = &checking->facts.nodes[node];
    struct slice limits =
        stalls_setting(&checking->stalls, node, "client-output-buffer-limit", "", ever);
    if (slice_is(limits, "replica 0 0 0")) {
        return false;
    }
    bool may = limits.data == NULL || limits.length > 0 || known->samples.count == 0;
    ARRAY_EACH(sample, &known->samples) {
        may |= (*sample)->memory_peak < 0 || (*sample)->memory_peak >= (int64_t)OUTPUT_LIMIT;
    }
    return may;
}

/* Pings must come often enough for the replica, and acknowledgements for the primary. A silence
 * that began in a fault lasts until the next ping. */
static bool may_time_out(const struct checking *checking, const struct history_link *link)
{
    const struct stalls *stalls = &checking->stalls;
    struct range ever = {0, link->closed};
    int64_t period = stalls_number(stalls, link->primary, "repl-ping-replica-period", "10", ever);
    int64_t timeout = MIN(stalls_number(stalls, link->primary, "repl-timeout", "60", ever),
                          stalls_number(stalls, link->replica, "repl-timeout", "60", ever));
    int64_t least_fault_us = (timeout - period - 1) * SECOND - stalls_patience_us(stalls);
    if (period < 0 || least_fault_us <= 0) {
        return true;
    }
    int64_t lately = link->closed - silence_noticed_within(stalls, link->primary, period, ever);
    int64_t begun_by = link->closed - least_fault_us;
    return stalls_touch_link(stalls, link, (struct range){lately, link->closed}) &&
           stalls_touch_link(stalls, link, (struct range){MIN(link->start, begun_by), begun_by});
}

/* A fault on the link can hide the moment at which it closed. */
static int64_t first_chance_to_close(const struct checking *checking,
                                     const struct history_link *link)
{
    int64_t first = link->closed;
    for (size_t i = checking->history->events.count; i-- > 0;) {
        const struct history_event *fault = &checking->history->events.items[i];
        if (fault_is_on_link(fault, link) && fault->start < first &&
            fault_end(checking->history, fault) >= first - LAST_DELAY_US) {
            first = fault->start;
        }
    }
    return first;
}

static bool is_cut(const struct history *history, const struct history_link *link,
                   struct range during)
{
    ARRAY_EACH(fault, &history->events) {
        if (fault_is_on_link(fault, link) && fault->link.cut && fault->start <= during.high &&
            fault_end(history, fault) >= during.low) {
            return true;
        }
    }
    return false;
}

/* That the replica came back shows that the run went on, and that it still wanted the link. */
static bool comes_back(const struct history *history, const struct history_link *link)
{
    for (const struct history_link *later = link + 1;
         later < history->links.items + history->links.count; later++) {
        if (later->replica == link->replica) {
            return later->primary == link->primary && later->start >= link->closed;
        }
    }
    return false;
}

/* A request from before the replica's restart or change of role may still be answered, once. */
static bool may_answer_old_request(const struct facts *facts, const struct history_link *link)
{
    int index = tenures_latest(&facts->tenures, link->replica, link->start);
    if (index == NO_TENURE || facts->tenures.items[index].previous == NO_TENURE) {
        return false;
    }
    for (const struct history_link *other = facts->history->links.items; other < link; other++) {
        if (other->replica == link->replica && other->acks.count == 0 &&
            other->closed <= link->start && other->start > facts->tenures.items[index].from) {
            return false;
        }
    }
    return true;
}

/* A replica need not speak while a snapshot is made or loaded, and either needs a disk. */
static bool may_fail_to_sync(const struct checking *checking, size_t index)
{
    const struct stalls *stalls = &checking->stalls;
    const struct history_link *link = &checking->history->links.items[index];
    struct range life = {link->start, link->closed};
    int64_t timeout = stalls_number(stalls, link->replica, "repl-timeout", "60", life);
    return checking->facts.links.items[index].proven >= link->closed &&
           (!link->full || may_answer_old_request(&checking->facts, link) ||
            life.high - life.low >= timeout * SECOND - SECOND ||
            stalls_touch(stalls, link->primary, STALL_DISK, life) ||
            stalls_touch(stalls, link->replica, STALL_DISK, life));
}

/* lapse-server starts again when a command of the stream fails, as on a key that was written there.
 */
static bool may_reject_stream(const struct node_facts *replica)
{
    return replica->is_lapse_server && replica->has_local_keys;
}

/* After a power loss at one end, a link is not seen to close until the other end writes to it. */
static bool outlives_process(const struct facts *facts, const struct history_link *link)
{
    return MIN(tenures_process_end(&facts->tenures, link->primary, link->start),
               tenures_process_end(&facts->tenures, link->replica, link->start)) <= link->closed;
}

/* A replica drops its own replicas when it gets a new history or a new ID, and has nothing to keep
 * their links alive with while it has no link itself. */
static bool may_have_let_go(const struct checking *checking, const struct history_link *link,
                            struct range during)
{
    const struct history *history = checking->history;
    bool is_fed = false;
    for (size_t i = 0; i < history->links.count; i++) {
        const struct history_link *own = &history->links.items[i];
        if (own->replica != link->primary || own->start > during.high ||
            own->closed < link->start) {
            continue;
        }
        if (strcmp(own->id, link->id) != 0 ||
            (own->full && checking->facts.links.items[i].proven >= link->start)) {
            return true;
        }
        is_fed = true;
    }
    int64_t timeout = stalls_number(&checking->stalls, link->replica, "repl-timeout", "60", during);
    /* What it sent at the last moment may be what showed it that the other end had given up. */
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    size_t sent;
    BISECT(sent, link->commands.count,
           link->commands.items[sent].seen < link->closed - patience_us);
    return !is_fed || sent == 0 ||
           link->closed - link->commands.items[sent - 1].seen >=
               (timeout - 1) * SECOND - patience_us;
}

static bool is_calm(const struct checking *checking, int node, unsigned stalls, struct range during)
{
    return clock_is_steady(&checking->facts.nodes[node].clock, during.low, during.high) &&
           !stalls_touch(&checking->stalls, node, stalls | STALL_DISK_FAULT, during) &&
           tenures_find(&checking->facts.tenures, node, during.low, during.high) != NO_TENURE;
}

static void judge_link(struct checking *checking, size_t index)
{
    const struct facts *facts = &checking->facts;
    const struct stalls *stalls = &checking->stalls;
    const struct history_link *link = &checking->history->links.items[index];
    struct range ever = {0, link->closed};
    int64_t patience_us = stalls_patience_us(stalls);
    int64_t first = first_chance_to_close(checking, link) - LAST_DELAY_US - patience_us;
    struct range around = {MAX(first, link->start), link->closed + patience_us};
    int tenure = tenures_find(&facts->tenures, link->primary, around.low, around.high);
    if (tenure == NO_TENURE ||
        (!tenure_is_primary(&facts->tenures.items[tenure]) &&
         may_have_let_go(checking, link, around)) ||
        outlives_process(facts, link) || is_cut(checking->history, link, around) ||
        may_fail_to_sync(checking, index) ||
        !is_calm(checking, link->primary, STALL_WRITES, around) ||
        !is_calm(checking, link->replica, STALL_FAILOVER, around) || may_time_out(checking, link) ||
        may_overflow(checking, link->primary, ever) ||
        may_reject_stream(&facts->nodes[link->replica]) || was_told(checking, link, around)) {
        return;
    }
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, link->primary);
    finding.start = finding.end = link->closed;
    finding.topic = "dropped link";
    checking_report(checking, CHECK_STUCK, finding,
                    "At %s, the link from %s to %s closed, though nothing had broken it",
                    phrase_time(checking, link->closed), phrase_node(checking, link->primary),
                    phrase_node(checking, link->replica));
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    if (!facts_knows_every_role(&checking->facts)) {
        return;
    }
    for (size_t i = 0; i < history->links.count; i++) {
        if (history->links.items[i].closed != TIME_NEVER &&
            comes_back(history, &history->links.items[i])) {
            judge_link(checking, i);
        }
    }
}

const struct check dropped_link_check = {.judge = judge};
