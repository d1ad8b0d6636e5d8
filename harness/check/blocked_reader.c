/*
 * A client that waits in XREAD for a new entry gets one that is added, on a replica too. One that
 * waits in XREADGROUP is told when its stream goes. Findings count as blocked-client.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"
#include "harness/check/states/holdings.h"

static bool timed_out(const struct unit *unit, const char *command, const char *place)
{
    const struct model_call *call = unit->calls;
    return unit->call_count == 1 && !unit->is_transaction && unit->key_count == 1 &&
           unit->tenure != NO_TENURE && slice_is(call->args[0], command) &&
           slice_is(call->args[call->count - 1], place) && call->reply != NULL &&
           call->reply->type == RESP_NULL;
}

static bool is_plain_add(const struct unit *unit, int key)
{
    return unit->call_count == 1 && unit->key_count == 1 && unit->keys[0] == key &&
           slice_is(unit->calls->args[0], "xadd") && unit->calls->count == 5;
}

/* The only write to the key meanwhile, if it is an XADD that surely came while the client waited.
 */
static const struct unit *find_lone_add(const struct facts *facts, const struct unit *read,
                                        struct range during)
{
    const struct unit *found = NULL;
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (!unit_may_write_to(unit, read->keys[0]) || unit->end < read->start ||
            unit->start > read->end) {
            continue;
        }
        if (found != NULL || !is_plain_add(unit, read->keys[0]) || !unit_surely_wrote(unit) ||
            unit->start <= during.low || unit->end >= during.high) {
            return NULL;
        }
        found = unit;
    }
    return found;
}

static bool came_in_snapshot(const struct checking *checking, const struct unit *add,
                             const struct unit *read)
{
    const struct facts *facts = &checking->facts;
    struct range last = {read->end - stalls_patience_us(&checking->stalls), read->end};
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        if (link->full && link->primary == add->node && link->replica == read->node &&
            link->start > add->end && link_is_sound(&checking->stalls, i, last) &&
            tenures_find(&facts->tenures, add->node, add->start, read->end) == add->tenure) {
            return true;
        }
    }
    return false;
}

/* A deadline could hide the key again. */
static bool has_reached(struct checking *checking, const struct unit *add, const struct unit *read)
{
    struct range whole = {read->start, read->end};
    bool has =
        add->node == read->node && tenure_is_primary(&checking->facts.tenures.items[read->tenure]);
    has |= add->tenure != NO_TENURE &&
           tenure_is_primary(&checking->facts.tenures.items[add->tenure]) &&
           (has_sound_link(&checking->stalls, add->node, read->node, whole) ||
            came_in_snapshot(checking, add, read));
    holding_array left = {0};
    holdings_of_node(checking, add->node, read->keys[0], (struct range){add->end + 1, read->end},
                     &left);
    ARRAY_EACH(holding, &left) {
        has &= !model_value_may_be_absent(holding->value) &&
               model_value_first_deadline(holding->value) == NULL;
    }
    ARRAY_FREE(&left);
    return has;
}

static bool needs_versions(const struct facts *facts)
{
    ARRAY_EACH(unit, &facts->units) {
        if (timed_out(*unit, "xread", "$")) {
            return true;
        }
    }
    return false;
}

static void report(struct checking *checking, const struct unit *read, const struct unit *write,
                   const char *topic, const char *complaint)
{
    struct finding finding = finding_about(checking, read->keys[0], VERDICT_VIOLATION, read->node);
    finding_cite(&finding, read);
    finding_cite(&finding, write);
    finding.size_us = read->end - read->start;
    finding.topic = topic;
    checking_report(checking, CHECK_BLOCKED_CLIENT, finding,
                    "%s kept a client waiting for %s in %s on %s, %s",
                    phrase_node(checking, read->node), phrase_duration(checking, finding.size_us),
                    phrase_bytes(checking, read->calls->args[0]),
                    phrase_key(checking, read->keys[0]), complaint);
}

static void judge_read(struct checking *checking, const struct unit *read)
{
    const struct facts *facts = &checking->facts;
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    struct range during = {sessions_time_read(facts, read->answer) + patience_us,
                           read->end - patience_us};
    const struct unit *add = during.low < during.high ? find_lone_add(facts, read, during) : NULL;
    if (add == NULL || facts->may_evict || facts->nodes[read->node].is_writable ||
        stalls_touch(&checking->stalls, read->node, STALL_REPLIES,
                     (struct range){read->start, read->end}) ||
        !has_reached(checking, add, read)) {
        return;
    }
    report(checking, read, add, came_in_snapshot(checking, add, read) ? "full sync" : NULL,
           "although an entry was added");
}

/* Whether that link's stream shows that the key was deleted in the stretch. */
static bool shows_deletion(const struct checking *checking, size_t index, int key,
                           struct range during)
{
    const struct history_link *link = &checking->history->links.items[index];
    ARRAY_EACH(each, &checking->facts.links.items[index].units) {
        const struct unit *unit = *each;
        int64_t seen = link->commands.items[unit->first].seen;
        if (seen > during.low && seen < during.high && unit->call_count == 1 &&
            unit->key_count == 1 && unit->keys[0] == key &&
            slice_is_among(unit->calls->args[0], "del unlink")) {
            return true;
        }
    }
    return false;
}

static bool has_other_writer(const struct facts *facts, const struct unit *read)
{
    ARRAY_EACH(unit, &facts->units) {
        if (*unit != read && (*unit)->start <= read->end && (*unit)->end >= read->start &&
            unit_may_write_to(*unit, read->keys[0])) {
            return true;
        }
    }
    return false;
}

/* Servers before Redis 7 let it wait on. */
static void judge_group_read(struct checking *checking, const struct unit *read)
{
    const struct facts *facts = &checking->facts;
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    struct range whole = {read->start, read->end};
    struct range during = {sessions_time_read(facts, read->answer) + patience_us,
                           read->end - patience_us};
    if (during.low >= during.high || facts->nodes[read->node].is_before_redis_7 ||
        stalls_touch(&checking->stalls, read->node, STALL_REPLIES, whole)) {
        return;
    }
    for (size_t i = 0; i < facts->links.count; i++) {
        if (checking->history->links.items[i].primary == read->node &&
            link_is_sound(&checking->stalls, i, whole) &&
            shows_deletion(checking, i, read->keys[0], during) && !has_other_writer(facts, read)) {
            report(checking, read, NULL, "XREADGROUP", "although the stream had gone");
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    ARRAY_EACH(unit, &checking->facts.units) {
        if (timed_out(*unit, "xread", "$")) {
            judge_read(checking, *unit);
        } else if (timed_out(*unit, "xreadgroup", ">")) {
            judge_group_read(checking, *unit);
        }
    }
}

const struct check blocked_reader_check = {
    .only_with = "xread xreadgroup", .needs_versions = needs_versions, .judge = judge};
