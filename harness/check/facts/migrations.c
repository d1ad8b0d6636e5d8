#include "harness/check/facts/migrations.h"

#include "base/number.h"
#include "harness/check/check.h"
#include "harness/check/facts/units.h"
#include "harness/model/slot.h"

static bool is_cluster_command(const struct history_operation *operation, const char *verbs)
{
    return operation->count > 1 && slice_is(operation->args[0], "cluster") &&
           slice_is_among(operation->args[1], verbs) &&
           (operation->reply == NULL || operation->reply->type != RESP_ERROR);
}

/* These move a whole slot by a protocol of their own, at a time of their own. */
static void note_unseen_move(struct facts *facts, const struct history_operation *operation)
{
    struct history_event *event = ARENA_NEW(&facts->arena, struct history_event, 1);
    *event = (struct history_event){EVENT_UNRECORDED, NO_NODE, NO_NODE, operation->start,
                                    .end = TIME_NEVER};
    ARRAY_PUSH(&facts->unrecorded, event);
}

static void note_moved_slot(struct facts *facts, struct slice number)
{
    int64_t slot;
    if (facts->moved_slots == NULL) {
        facts->moved_slots = ARENA_NEW(&facts->arena, bool, SLOT_COUNT);
    }
    if (parse_int64(number, &slot) && slot >= 0 && slot < SLOT_COUNT) {
        facts->moved_slots[slot] = true;
    }
}

bool key_is_in_moved_slot(const struct facts *facts, struct slice name)
{
    return facts->moved_slots != NULL && facts->moved_slots[slot_of_key(name)];
}

void migrations_join_shards(struct facts *facts)
{
    const struct history *history = facts->history;
    bool has_handovers = false;
    for (int node = 0; node < (int)history->nodes.count; node++) {
        facts->nodes[node].shard = facts->nodes[node].family;
        facts->is_cluster |=
            slice_is(slice_of(facts_setting(facts, node, "cluster-enabled", "")), "yes");
    }
    if (!facts->is_cluster) {
        return;
    }
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_MOVE_SLOT) {
            note_moved_slot(facts,
                            slice_skip(event->text, MIN(event->text.length, strlen("slot "))));
        }
    }
    ARRAY_EACH(operation, &history->operations) {
        if (is_cluster_command(operation, "setslot") && operation->count > 2) {
            note_moved_slot(facts, operation->args[2]);
        }
        has_handovers |= is_cluster_command(operation, "failover") && operation->count == 2;
        if (is_cluster_command(operation, "migration migrateslots")) {
            note_unseen_move(facts, operation);
        }
    }
    for (size_t node = 0; node < history->nodes.count; node++) {
        facts->nodes[node].family = facts->moved_slots != NULL ? 0 : facts->nodes[node].family;
        facts->nodes[node].may_hide |= has_handovers;
    }
}

struct migration_reading {
    struct facts *facts;
    size_t index;
    struct unit whole;
};

/* The other node's operation that took the key in, or NULL. */
static const struct history_operation *arrival_of(const struct migration_reading *reading,
                                                  struct slice key)
{
    const struct history *history = reading->facts->history;
    for (size_t i = reading->index + 1;
         i < history->operations.count && history->operations.items[i].start <= reading->whole.end;
         i++) {
        const struct history_operation *operation = &history->operations.items[i];
        if (operation->count >= 4 && slice_is(operation->args[0], "restore-asking") &&
            slice_equal(operation->args[1], key) && operation->reply != NULL &&
            operation->reply->type != RESP_ERROR) {
            return operation;
        }
    }
    return NULL;
}

static struct model_call call_on(struct facts *facts, const char *name, struct slice key,
                                 struct resp_value reply)
{
    struct slice *args = ARENA_NEW(&facts->arena, struct slice, 2);
    struct resp_value *kept = ARENA_NEW(&facts->arena, struct resp_value, 1);
    args[0] = slice_of(name);
    args[1] = key;
    *kept = reply;
    return (struct model_call){
        .command = model_command_find(args, 2), .args = args, .count = 2, .reply = kept};
}

static struct resp_value integer_reply(int64_t number)
{
    return (struct resp_value){.type = RESP_INTEGER, .integer = number};
}

/* MIGRATE sends 0 for no TTL, and 1 for one that is less than that. */
static struct unit *departure_of(const struct migration_reading *reading,
                                 const struct history_operation *arrival)
{
    struct facts *facts = reading->facts;
    struct slice key = arrival->args[1];
    call_array calls = {0};
    int64_t ttl_ms;
    ARRAY_PUSH(&calls, call_on(facts, "DUMP", key,
                               (struct resp_value){.type = RESP_BULK, .text = arrival->args[3]}));
    if (parse_int64(arrival->args[2], &ttl_ms) && ttl_ms != 1) {
        ARRAY_PUSH(&calls, call_on(facts, "PTTL", key, integer_reply(ttl_ms == 0 ? -1 : ttl_ms)));
    }
    ARRAY_PUSH(&calls, call_on(facts, "DEL", key, integer_reply(1)));
    struct unit *unit = unit_new(facts, &reading->whole, &calls);
    ARRAY_FREE(&calls);
    return unit;
}

static void read_key(void *context, int db, struct slice name, bool is_written)
{
    (void)is_written;
    const struct migration_reading *reading = context;
    struct facts *facts = reading->facts;
    const struct history_operation *operation = &facts->history->operations.items[reading->index];
    if (name.length == 0) {
        return;
    }
    const struct history_operation *arrival = arrival_of(reading, name);
    int key = keys_number(&facts->keys, db, name);
    struct unit *unit;
    if (arrival != NULL) {
        unit = departure_of(reading, arrival);
    } else if (slice_is(operation->reply->text, "nokey")) {
        struct model_call absence = call_on(facts, "EXISTS", name, integer_reply(0));
        unit = unit_new_part(facts, &reading->whole, key, &absence);
        unit->is_glance = true;
    } else {
        /* It had expired, or was too large to record. */
        unit = unit_new_part(facts, &reading->whole, key, NULL);
    }
    facts->keys.all.items[key].asked_of |= UINT64_C(1) << facts->nodes[operation->node].shard;
    ARRAY_PUSH(&facts->units, unit);
}

static bool keeps_copy(const struct history_operation *migrate)
{
    for (size_t i = 6; i < migrate->count && !slice_is(migrate->args[i], "keys"); i++) {
        if (slice_is(migrate->args[i], "copy")) {
            return true;
        }
    }
    return false;
}

bool migration_read(struct facts *facts, size_t operation)
{
    const struct history_operation *migrate = &facts->history->operations.items[operation];
    if (!facts->is_cluster || !slice_is(migrate->args[0], "migrate") || migrate->reply == NULL ||
        migrate->reply->type == RESP_ERROR || facts->places[operation].db != 0 ||
        keeps_copy(migrate)) {
        return false;
    }
    struct migration_reading reading = {
        facts, operation, unit_at(facts, migrate->node, migrate->start, migrate->end)};
    reading.whole.first = reading.whole.answer = operation;
    reading.whole.is_part = reading.whole.is_transfer = true;
    model_command_keys(model_command_find(migrate->args, migrate->count), 0, migrate->args,
                       migrate->count, read_key, &reading);
    return true;
}

static bool is_ask_about(const struct history_operation *operation, struct slice key)
{
    const struct resp_value *reply = operation->reply;
    bool is_ask =
        reply != NULL && reply->type == RESP_ERROR && slice_starts_with(reply->text, "ASK ");
    for (size_t i = 1; is_ask && i < operation->count; i++) {
        if (slice_equal(operation->args[i], key)) {
            return true;
        }
    }
    return false;
}

static bool follows_asking(const struct history *history, size_t index)
{
    const struct history_operation *own = &history->operations.items[index];
    while (index-- > 0) {
        const struct history_operation *before = &history->operations.items[index];
        if (before->client == own->client && before->node == own->node) {
            return slice_is(before->args[0], "asking");
        }
    }
    return false;
}

bool migrations_replica_referred(const struct facts *facts, const struct unit *unit, int key)
{
    const struct history *history = facts->history;
    if (unit->answer == NO_OPERATION || !follows_asking(history, unit->first)) {
        return false;
    }
    const char *client = history->clients.items[history->operations.items[unit->first].client].name;
    for (size_t i = unit->first; i-- > 0;) {
        const struct history_operation *ask = &history->operations.items[i];
        if (is_ask_about(ask, facts->keys.all.items[key].name) &&
            strcmp(history->clients.items[ask->client].name, client) == 0) {
            int tenure = tenures_latest(&facts->tenures, ask->node, ask->start);
            return tenure != NO_TENURE && !tenure_is_primary(&facts->tenures.items[tenure]);
        }
    }
    return false;
}

size_t migrations_last_move(const struct facts *facts, int node, int other, int64_t time)
{
    size_t last = NO_EVENT;
    ARRAY_EACH(event, &facts->history->events) {
        bool is_move = event->kind == EVENT_MOVE_SLOT && event->start <= time && event->peer >= 0;
        for (int i = 0; is_move && i < 2; i++) {
            int end = i == 0 ? event->node : event->peer;
            if (!facts_are_in_two_shards(facts, end, node) ||
                !facts_are_in_two_shards(facts, end, other)) {
                last = (size_t)(event - facts->history->events.items);
            }
        }
    }
    return last;
}

/* A MIGRATE that failed may have left a key in both shards. */
static int64_t time_of_failed_move(const struct facts *facts, int64_t by)
{
    ARRAY_EACH(operation, &facts->history->operations) {
        if (operation->start <= by && slice_is(operation->args[0], "migrate") &&
            (operation->reply == NULL || operation->reply->type == RESP_ERROR)) {
            return operation->start;
        }
    }
    return TIME_NEVER;
}

/* It started as the primary that it had been, only to find another in its place. */
static bool is_return_of_replaced(const struct facts *facts, const struct tenure *tenure)
{
    ARRAY_EACH(other, &facts->tenures) {
        if (tenure->starts_process && tenure_is_primary(other) && !other->starts_process &&
            other->node != tenure->node &&
            !facts_are_in_two_shards(facts, other->node, tenure->node) &&
            other->from < tenure->from && tenure->from < other->until) {
            return true;
        }
    }
    return false;
}

size_t migrations_cause_of_loss(const struct facts *facts, const struct tenure *written,
                                const struct tenure *read, int64_t time)
{
    const struct tenure *latest = NULL;
    ARRAY_EACH(tenure, &facts->tenures) {
        if (tenure_is_primary(tenure) && tenure->previous != NO_TENURE && tenure->from <= time &&
            !is_return_of_replaced(facts, tenure) &&
            (latest == NULL || tenure->from > latest->from)) {
            latest = tenure;
        }
    }
    if (latest != NULL) {
        return latest->cause;
    }
    int64_t failure = time_of_failed_move(facts, time);
    return failure != TIME_NEVER ? migrations_last_move(facts, written->node, read->node, failure)
                                 : NO_EVENT;
}
