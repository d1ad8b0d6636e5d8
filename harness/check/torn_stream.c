/*
 * A primary streams the writes of a transaction or a script as one transaction, or a replica could
 * show half of them, and be promoted with half. This holds for those that the model cannot follow
 * too. Findings count as divergence.
 */
#include "base/bisect.h"
#include "harness/check/checks.h"

static bool shares_key(const struct unit *write, const struct unit *whole)
{
    for (size_t i = 0; i < whole->key_count; i++) {
        if (write->writes && unit_may_write_to(write, whole->keys[i])) {
            return true;
        }
    }
    return false;
}

/* A deletion may be that of a key or field that fell due, which is no part of it. */
static bool is_piece(const struct facts *facts, const struct unit *streamed,
                     const struct unit *whole)
{
    for (size_t place = 0; place < streamed->call_count; place++) {
        const struct model_call *call = &streamed->calls[place];
        for (size_t i = 0; i < whole->key_count; i++) {
            const struct key *key = &facts->keys.all.items[whole->keys[i]];
            if (call->count > 1 && call->db == key->db && slice_equal(call->args[1], key->name) &&
                !slice_is_among(call->args[0], "del unlink hdel")) {
                return true;
            }
        }
    }
    return false;
}

static size_t count_pieces(const struct checking *checking, size_t index, const struct unit *whole,
                           struct range during)
{
    const struct history_command *commands = checking->history->links.items[index].commands.items;
    const unit_array *units = &checking->facts.links.items[index].units;
    size_t count = 0;
    size_t i;
    BISECT(i, units->count, commands[units->items[i]->first].seen < during.low);
    for (; i < units->count && commands[units->items[i]->first].seen <= during.high; i++) {
        count += is_piece(&checking->facts, units->items[i], whole);
    }
    return count;
}

/* The latest come first, so that a busy key does not cost a pass over the whole history. */
static bool is_only_writer(const struct facts *facts, const struct unit *whole, struct range during)
{
    size_t begun;
    BISECT(begun, facts->units.count, facts->units.items[begun]->start <= during.high);
    while (begun-- > 0) {
        const struct unit *other = facts->units.items[begun];
        if (other != whole && other->node == whole->node && other->end >= during.low &&
            shares_key(other, whole)) {
            return false;
        }
    }
    for (size_t i = 0; i < whole->key_count; i++) {
        if (facts_is_unrecorded(facts, whole->keys[i], during.low, during.high)) {
            return false;
        }
    }
    return true;
}

static void judge_unit(struct checking *checking, const struct unit *whole)
{
    const struct history *history = checking->history;
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    struct range during = {whole->start, whole->end + patience_us};
    struct range around = {whole->start - patience_us, during.high};
    for (size_t i = 0; i < history->links.count; i++) {
        const struct history_link *link = &history->links.items[i];
        size_t pieces = link->primary == whole->node ? count_pieces(checking, i, whole, during) : 0;
        if (pieces > 1 &&
            link_is_sound(&checking->stalls, i,
                          (struct range){around.low - patience_us, around.high}) &&
            is_only_writer(&checking->facts, whole, around)) {
            struct finding finding =
                finding_about(checking, whole->keys[0], VERDICT_VIOLATION, whole->node);
            finding_cite(&finding, whole);
            finding.topic = "MULTI";
            checking_report(
                checking, CHECK_DIVERGENCE, finding,
                "%s sent %s the writes of one %s in %zu pieces, with no MULTI around them all",
                phrase_node(checking, whole->node), phrase_node(checking, link->replica),
                whole->is_transaction ? "transaction" : "script", pieces);
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if (checking->history->dropped > 0 || checking->history->links.count == 0) {
        return;
    }
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if ((unit->is_transaction || unit->is_script) && unit->writes && unit->is_certain &&
            !unit->is_part && unit->tenure != NO_TENURE &&
            tenure_is_primary(&facts->tenures.items[unit->tenure])) {
            judge_unit(checking, unit);
        }
    }
}

const struct check torn_stream_check = {.judge = judge};
