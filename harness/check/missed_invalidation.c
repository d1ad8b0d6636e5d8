/*
 * A client that has read a key under CLIENT TRACKING is told when the key, or a field of it, is
 * removed, which the streams show, or changed, which its next read shows. Findings count as
 * missed-event.
 */
#include "base/bisect.h"
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"

struct cache {
    struct checking *checking;
    struct sessions sessions;
    const struct unit *read;
    int session;
};

/* With other options, it need not be told of every key, or not on its own connection. */
static bool tracks_every_read(const struct history_operation *operation)
{
    bool tracks = operation->count > 2 && slice_is(operation->args[2], "on") &&
                  operation->reply != NULL && slice_is(operation->reply->text, "ok");
    for (size_t i = 3; i < operation->count; i++) {
        tracks &= slice_is_among(operation->args[i], "bcast noloop");
    }
    return tracks;
}

static bool is_order_on_tracking(const struct history_operation *operation)
{
    return slice_is(operation->args[0], "reset") ||
           (operation->count > 2 && slice_is(operation->args[0], "client") &&
            slice_is(operation->args[1], "tracking"));
}

static bool has_argument(const struct history_operation *operation, const char *word)
{
    bool has = false;
    for (size_t i = 1; i < operation->count; i++) {
        has |= slice_is(operation->args[i], word);
    }
    return has;
}

/* Whether its connection was tracking in RESP3 from before the read until that time. */
static bool is_tracking(const struct cache *cache, int64_t until)
{
    const struct facts *facts = &cache->checking->facts;
    bool has_pushes = false;
    bool is_on = false;
    bool skips_own_changes = false;
    for (size_t i = 0; i < facts->history->operations.count; i++) {
        const struct history_operation *operation = &facts->history->operations.items[i];
        if (facts->places[i].session != cache->session || operation->start > until) {
            continue;
        }
        bool is_before = i < cache->read->answer;
        if (slice_is(operation->args[0], "hello") && operation->count > 1) {
            has_pushes = (is_before || has_pushes) && operation->reply != NULL &&
                         operation->reply->type != RESP_ERROR && slice_is(operation->args[1], "3");
        } else if (is_order_on_tracking(operation)) {
            is_on = (is_before || is_on) && tracks_every_read(operation);
            skips_own_changes |= has_argument(operation, "noloop");
        } else if (skips_own_changes && i > cache->read->answer &&
                   !(facts->nodes[operation->node].is_lapse_server &&
                     slice_is_among(operation->args[0], "get hget"))) {
            return false; /* Valkey takes what a client's read reaps for its own change */
        }
    }
    return has_pushes && is_on;
}

/* A null in place of the list stands for every key. */
static bool names_key(const struct resp_value *push, struct slice name)
{
    if (!resp_is_aggregate(push->type) || push->count != 2 ||
        !slice_is(push->items[0].text, "invalidate")) {
        return false;
    }
    const struct resp_value *keys = &push->items[1];
    bool names = !resp_is_aggregate(keys->type);
    for (size_t i = 0; !names && i < keys->count; i++) {
        names = slice_equal(keys->items[i].text, name);
    }
    return names;
}

static bool was_told(const struct cache *cache, int64_t by)
{
    const struct facts *facts = &cache->checking->facts;
    ARRAY_EACH(message, &facts->history->messages) {
        if (message->time >= cache->read->start && message->time <= by &&
            names_key(message->value, facts->keys.all.items[cache->read->keys[0]].name) &&
            sessions_find(&cache->sessions, message->client, message->node, message->connection) ==
                cache->session) {
            return true;
        }
    }
    return false;
}

static bool removes_from(const struct unit *unit, int key)
{
    return unit->call_count == 1 && unit->key_count == 1 && unit->keys[0] == key &&
           slice_is_among(unit->calls->args[0], "del unlink hdel");
}

/* A time by which its node had removed something from the key since the read, or TIME_NEVER. */
static int64_t time_of_removal(const struct cache *cache, size_t index)
{
    const struct checking *checking = cache->checking;
    const struct history_link *link = &checking->history->links.items[index];
    const struct link_facts *known = &checking->facts.links.items[index];
    const struct unit *read = cache->read;
    int64_t after = read->end + stalls_patience_us(&checking->stalls);
    if ((link->primary != read->node && link->replica != read->node) ||
        known->proven > read->start) {
        return TIME_NEVER;
    }
    size_t i;
    BISECT(i, known->units.count, link->commands.items[known->units.items[i]->first].seen <= after);
    for (; i < known->units.count; i++) {
        const struct history_command *command = &link->commands.items[known->units.items[i]->first];
        if (removes_from(known->units.items[i], read->keys[0])) {
            if (stalls_touch_link(&checking->stalls, link,
                                  (struct range){read->start, command->seen})) {
                break;
            }
            return link->primary == read->node ? command->seen
                                               : link_time_acknowledged(link, command->offset);
        }
    }
    return TIME_NEVER;
}

static bool has_found_a_value(const struct unit *unit)
{
    return unit->answer != NO_OPERATION && !unit->is_part && unit->call_count == 1 &&
           unit->key_count == 1 && !unit->is_transaction &&
           slice_is_among(unit->calls->args[0], "get hget") && unit->calls->reply != NULL &&
           unit->calls->reply->type == RESP_BULK;
}

/* A time by which its connection had read another value there, or TIME_NEVER. */
static int64_t time_of_change(const struct cache *cache, size_t index)
{
    const struct facts *facts = &cache->checking->facts;
    for (size_t i = index + 1; i < facts->units.count; i++) {
        const struct unit *again = facts->units.items[i];
        if (has_found_a_value(again) && facts->places[again->answer].session == cache->session &&
            unit_same_command(again, cache->read)) {
            return slice_equal(again->calls->reply->text, cache->read->calls->reply->text)
                       ? TIME_NEVER
                       : again->end;
        }
    }
    return TIME_NEVER;
}

static void judge_read(struct cache *cache, size_t index)
{
    struct checking *checking = cache->checking;
    const struct unit *read = cache->read;
    int64_t changed = time_of_change(cache, index);
    for (size_t i = 0; i < checking->facts.links.count; i++) {
        changed = MIN(changed, time_of_removal(cache, i));
    }
    int64_t by = MIN(changed, FAR_AWAY) + stalls_patience_us(&checking->stalls);
    if (by >= cache->sessions.lives[cache->session].open_until ||
        by >= tenures_process_end(&checking->facts.tenures, read->node, read->start) ||
        stalls_touch(&checking->stalls, read->node, STALL_PROCESS | STALL_CLIENTS,
                     (struct range){read->start, by}) ||
        !is_tracking(cache, by)) {
        return;
    }
    checking_count(checking, CHECK_MISSED_EVENT, 1);
    if (!was_told(cache, by)) {
        struct finding finding =
            finding_about(checking, read->keys[0], VERDICT_VIOLATION, read->node);
        finding_cite(&finding, read);
        finding.end = changed;
        finding.topic = "tracking";
        checking_report(
            checking, CHECK_MISSED_EVENT, finding,
            "By %s, %s had changed or removed %s, but did not tell a client that tracked it",
            phrase_time(checking, changed), phrase_node(checking, read->node),
            phrase_key(checking, read->keys[0]));
    }
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    bool *ever_tracks = allocate_zeroed(facts->session_count + 1, sizeof *ever_tracks);
    bool has_any = false;
    for (size_t i = 0; i < facts->history->operations.count; i++) {
        if (is_order_on_tracking(&facts->history->operations.items[i])) {
            has_any = ever_tracks[facts->places[i].session] = true;
        }
    }
    if (has_any && facts->history->dropped == 0) {
        struct cache cache = {.checking = checking, .sessions = sessions_of(facts)};
        ARRAY_EACH(unit, &facts->units) {
            if (has_found_a_value(*unit) && ever_tracks[facts->places[(*unit)->answer].session]) {
                cache.read = *unit;
                cache.session = facts->places[(*unit)->answer].session;
                judge_read(&cache, (size_t)(unit - facts->units.items));
            }
        }
        sessions_free(&cache.sessions);
    }
    free(ever_tracks);
}

const struct check missed_invalidation_check = {.only_with = "client", .judge = judge};
