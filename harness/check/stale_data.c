/*
 * With replica-serve-stale-data no, a replica answers for keys only while it has a link, and any
 * replica gives up a link that is silent for repl-timeout. None feeds another before it has been
 * fed itself. Findings count as stale-read.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/facts/hearing.h"

/* A replica acknowledges within a second of loading its snapshot, and the proxy reads that at once
 * unless the link is held. */
static bool awaits_snapshot(const struct checking *checking, const struct history_link *link,
                            const struct unit *read)
{
    const struct history *history = checking->history;
    struct range during = {link->start, read->end + SECOND + stalls_patience_us(&checking->stalls)};
    int64_t silent_until = link->acks.count > 0 ? link->acks.items[0].time
                                                : MIN(link->closed, checking->facts.duration);
    if (!link->full || link->start >= read->start || link->unrecorded_from != TIME_NEVER ||
        silent_until <= during.high) {
        return false;
    }
    ARRAY_EACH(fault, &history->events) {
        bool holds_acks = fault->kind == EVENT_PARTITION || fault->node == link->replica;
        if (fault_is_on_link(fault, link) && holds_acks && fault->start <= during.high &&
            fault_end(history, fault) >= during.low) {
            return false;
        }
    }
    return tenures_find(&checking->facts.tenures, link->replica, during.low, during.high) !=
               NO_TENURE &&
           !stalls_touch(&checking->stalls, link->replica, STALL_PROCESS | STALL_PAUSE,
                         (struct range){read->start, silent_until});
}

/* A fault can keep the end of a link from the replica, and a paused one need not read its link. */
static bool may_think_itself_linked(const struct checking *checking, const struct unit *read)
{
    int64_t since = read->start - stalls_patience_us(&checking->stalls);
    int64_t process_end = tenures_process_end(&checking->facts.tenures, read->node, read->start);
    const struct history_link *last = NULL;
    ARRAY_EACH(link, &checking->history->links) {
        if (link->replica != read->node || link->start > read->end ||
            tenures_process_end(&checking->facts.tenures, read->node, link->start) != process_end) {
            continue;
        }
        if (link->closed >= since) {
            return !awaits_snapshot(checking, link, read);
        }
        last = link;
    }
    return last != NULL &&
           (stalls_touch_link(&checking->stalls, last, (struct range){last->closed, read->end}) ||
            stalls_touch(&checking->stalls, read->node, STALL_PAUSE,
                         (struct range){since, read->end}));
}

/* Another script may catch the refusal, or have a flag that allows it stale data. */
static bool is_bare_call(const struct model_call *script)
{
    return script->count > 1 && slice_starts_with(script->args[1], "return redis.call(");
}

static bool is_answered_read(const struct facts *facts, const struct unit *unit)
{
    return unit->tenure != NO_TENURE && !tenure_is_primary(&facts->tenures.items[unit->tenure]) &&
           unit->answer != NO_OPERATION && unit->call_count == 1 &&
           (!unit->is_script || is_bare_call(unit->calls)) && unit->key_count > 0 &&
           unit->calls->reply != NULL && unit->calls->reply->type != RESP_ERROR;
}

/* One finding for each node stands for the rest. */
static void judge_node(struct checking *checking, int node)
{
    const struct facts *facts = &checking->facts;
    struct slice serves = stalls_setting(&checking->stalls, node, "replica-serve-stale-data", "yes",
                                         (struct range){0, facts->duration});
    if (!slice_is(serves, "no")) {
        return;
    }
    ARRAY_EACH(each, &facts->units) {
        const struct unit *read = *each;
        if (read->node == node && is_answered_read(facts, read) &&
            !may_think_itself_linked(checking, read)) {
            struct finding finding =
                finding_about(checking, read->keys[0], VERDICT_VIOLATION, node);
            finding_cite(&finding, read);
            finding.topic = "no link";
            checking_report(checking, CHECK_STALE_READ, finding,
                            "%s %s with no link to its primary, under replica-serve-stale-data no",
                            phrase_node(checking, node), phrase_reply(checking, read));
            return;
        }
    }
}

static bool is_cut_off(const struct history *history, const struct tenure *tenure,
                       struct range during)
{
    struct history_link link = {.primary = tenure->upstream, .replica = tenure->node};
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_PARTITION && fault_is_on_link(event, &link) &&
            event->end < during.low && fault_end(history, event) > during.high + SECOND) {
            return true;
        }
    }
    return false;
}

/* Not every server has the setting, so only one that is given counts. */
static void judge_link_status(struct checking *checking, const struct history_sample *sample)
{
    const struct facts *facts = &checking->facts;
    const struct stalls *stalls = &checking->stalls;
    int node = sample->node;
    struct range during = {0, sample->end};
    int64_t timeout = stalls_number(stalls, node, "repl-timeout", "0", during);
    during.low = sample->start - (timeout + ROUNDING_SECONDS) * SECOND - stalls_patience_us(stalls);
    int tenure =
        timeout > 0 ? tenures_find(&facts->tenures, node, during.low, during.high) : NO_TENURE;
    if (tenure == NO_TENURE ||
        !is_cut_off(checking->history, &facts->tenures.items[tenure], during) ||
        stalls_touch(stalls, node, STALL_PROCESS | STALL_WRITES, during) ||
        !clock_is_steady(&facts->nodes[node].clock, during.low, during.high)) {
        return;
    }
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, node);
    finding.start = during.low;
    finding.end = during.high;
    finding.topic = "repl-timeout";
    checking_report(checking, CHECK_STALE_READ, finding,
                    "At %s, %s said that its link was up, though it had been cut off for longer "
                    "than repl-timeout",
                    phrase_time(checking, sample->start), phrase_node(checking, node));
}

/* Sentinel promotes no replica whose link has been down for long, and goes by this figure. */
static void judge_time_down(struct checking *checking, const struct history_sample *before,
                            const struct history_sample *sample)
{
    const struct facts *facts = &checking->facts;
    struct range during = {before->start, sample->end};
    int64_t least = (sample->start - before->end) / SECOND - ROUNDING_SECONDS;
    if (before->link_down_seconds < 0 || sample->link_down_seconds < 0 ||
        sample->link_down_seconds >= least ||
        tenures_find(&facts->tenures, sample->node, during.low, during.high) == NO_TENURE ||
        !clock_is_steady(&facts->nodes[sample->node].clock, during.low, during.high)) {
        return;
    }
    ARRAY_EACH(link, &checking->history->links) {
        if (link->replica == sample->node && link->start <= during.high &&
            (link->closed >= during.low ||
             stalls_touch_link(&checking->stalls, link,
                               (struct range){link->closed, during.high}))) {
            return;
        }
    }
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, sample->node);
    finding.start = during.low;
    finding.end = during.high;
    finding.topic = "no link";
    checking_report(checking, CHECK_STALE_READ, finding,
                    "At %s, %s said that its link had been down for %" PRId64
                    " s, though it had had none since %s",
                    phrase_time(checking, sample->start), phrase_node(checking, sample->node),
                    sample->link_down_seconds, phrase_time(checking, before->end));
}

/* After a restart it may have nothing, which would replace all that its own replica has. One that
 * has only changed its primary may still be serving a request from before. */
static void judge_source(struct checking *checking, const struct history_link *link)
{
    const struct facts *facts = &checking->facts;
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    int index = tenures_find(&facts->tenures, link->primary, link->start, link->start);
    if (index == NO_TENURE || tenure_is_primary(&facts->tenures.items[index]) ||
        facts->is_cluster || !facts->tenures.items[index].starts_process ||
        facts->tenures.items[index].upstream == link->primary) {
        return;
    }
    ARRAY_EACH(own, &checking->history->links) {
        if (own->replica == link->primary && own->closed >= facts->tenures.items[index].from &&
            own->start <= link->start) {
            return;
        }
    }
    struct range during = {link->start - patience_us, link->start};
    if (!stalls_touch_link(&checking->stalls, link, during)) {
        struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, link->primary);
        finding.start = finding.end = link->start;
        finding.topic = "no link";
        checking_report(
            checking, CHECK_STALE_READ, finding,
            "At %s, %s let %s sync with it, though it had not yet reached its own primary",
            phrase_time(checking, link->start), phrase_node(checking, link->primary),
            phrase_node(checking, link->replica));
    }
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    if (history->links.count == 0 || history->dropped > 0) {
        return;
    }
    for (int node = 0; node < (int)history->nodes.count; node++) {
        judge_node(checking, node);
        for (size_t i = 1; i < checking->facts.nodes[node].samples.count; i++) {
            const struct history_sample *const *samples = checking->facts.nodes[node].samples.items;
            judge_time_down(checking, samples[i - 1], samples[i]);
        }
    }
    for (size_t i = 0; i < history->links.count; i++) {
        if (checking->facts.links.items[i].proven != TIME_NEVER) {
            judge_source(checking, &history->links.items[i]);
        }
    }
    ARRAY_EACH(sample, &history->samples) {
        if (sample->is_replica && sample->link_up) {
            judge_link_status(checking, sample);
        }
    }
}

const struct check stale_data_check = {.judge = judge};
