#include "harness/check/facts/subscriptions.h"

#include <stdio.h>

#include "base/bisect.h"
#include "base/glob.h"
#include "base/number.h"
#include "harness/check/facts/sessions.h"

#define EVENT_PREFIX "__keyevent@"
#define KEY_PREFIX "__keyspace@"

enum {
    DATABASES = 16
};

static const struct {
    const char *name;
    char flag; /* in notify-keyspace-events */
} key_events[KEY_EVENT_COUNT] = {
    [KEY_EXPIRED] = {"expired", 'x'},
    [KEY_EVICTED] = {"evicted", 'e'},
    [KEY_FIELDS_EXPIRED] = {"hexpired", 'h'},
    [KEY_DELETED] = {"del", 'g'},
    [KEY_GOT_DEADLINE] = {"expire", 'g'},
    [KEY_LOST_DEADLINE] = {"persist", 'g'},
    [KEY_FIELDS_GOT_DEADLINE] = {"hexpire", 'h'},
    [KEY_FIELDS_LOST_DEADLINE] = {"hpersist", 'h'},
};

const char *key_event_name(enum key_event event)
{
    return key_events[event].name;
}

/* Whether its channels are named for keys, and not for events. */
static bool has_key_channels(const struct subscription *subscription)
{
    return slice_starts_with(subscription->name, KEY_PREFIX);
}

bool subscription_covers(const struct subscription *subscription, enum key_event event, int db)
{
    char channel[sizeof EVENT_PREFIX "__:hexpired" + NUMBER_TEXT_SIZE];
    if (has_key_channels(subscription)) {
        snprintf(channel, sizeof channel, KEY_PREFIX "%d__:*", db);
        return subscription->is_pattern &&
               (slice_equal(subscription->name, slice_of(channel)) ||
                slice_equal(subscription->name, SLICE(KEY_PREFIX "*__:*")));
    }
    snprintf(channel, sizeof channel, EVENT_PREFIX "%d__:%s", db, key_event_name(event));
    return subscription->is_pattern ? glob_match(subscription->name, slice_of(channel))
                                    : slice_equal(subscription->name, slice_of(channel));
}

static bool has_flag(struct slice flags, char flag)
{
    return flags.length > 0 && memchr(flags.data, flag, flags.length) != NULL;
}

bool subscription_has_heard(const struct subscription *subscription, enum key_event event, int db,
                            struct slice key, struct range during)
{
    const notice_array *heard = &subscription->heard[event];
    size_t i;
    BISECT(i, heard->count, heard->items[i].time < during.low);
    for (; i < heard->count && heard->items[i].time <= during.high; i++) {
        if (heard->items[i].db == db && slice_equal(heard->items[i].key, key)) {
            return true;
        }
    }
    return false;
}

bool subscription_is_served(const struct subscription *subscription, const struct stalls *stalls,
                            enum key_event event, struct range during)
{
    int node = stalls->facts->history->operations.items[subscription->operation].node;
    struct slice flags = stalls_setting(stalls, node, "notify-keyspace-events", "", during);
    /* Valkey files `hexpired` with `expired`. */
    bool is_valkey = stalls->facts->nodes[node].is_valkey;
    char flag = key_events[event == KEY_FIELDS_EXPIRED && is_valkey ? KEY_EXPIRED : event].flag;
    return has_flag(flags, has_key_channels(subscription) ? 'K' : 'E') &&
           (has_flag(flags, 'A') || has_flag(flags, flag));
}

static struct subscription *find(const subscription_array *all, const struct facts *facts,
                                 int session, struct slice name, bool is_pattern)
{
    ARRAY_EACH(each, all) {
        if (facts->places[each->operation].session == session && each->is_pattern == is_pattern &&
            slice_equal(each->name, name)) {
            return each;
        }
    }
    return NULL;
}

static bool is_of_interest(const struct subscription *subscription)
{
    for (int db = 0; db < DATABASES; db++) {
        for (enum key_event event = 0; event < KEY_EVENT_COUNT; event++) {
            if (subscription_covers(subscription, event, db)) {
                return true;
            }
        }
    }
    return false;
}

static void read_operation(subscription_array *all, const struct facts *facts,
                           const struct sessions *sessions, size_t index)
{
    const struct history_operation *operation = &facts->history->operations.items[index];
    int session = facts->places[index].session;
    struct slice name = operation->args[0];
    if (slice_is_among(name, "unsubscribe punsubscribe reset quit")) {
        ARRAY_EACH(each, all) {
            if (facts->places[each->operation].session == session) {
                each->until = MIN(each->until, operation->start);
            }
        }
    }
    if (!slice_is_among(name, "subscribe psubscribe") || operation->reply == NULL ||
        !resp_is_aggregate(operation->reply->type)) {
        return;
    }
    /* A client that only listens does not learn of a power loss. */
    int64_t until = MIN(sessions->lives[session].open_until,
                        tenures_process_end(&facts->tenures, operation->node, operation->start));
    for (size_t i = 1; i < operation->count; i++) {
        struct subscription added = {index, operation->args[i], slice_is(name, "psubscribe"),
                                     .until = until};
        if (find(all, facts, session, added.name, added.is_pattern) == NULL &&
            is_of_interest(&added)) {
            ARRAY_PUSH(all, added);
        }
    }
}

static void read_message(subscription_array *all, const struct facts *facts, int session,
                         const struct history_message *message)
{
    const struct resp_value *parts = message->value->items;
    size_t count = resp_is_aggregate(message->value->type) ? message->value->count : 0;
    bool is_pattern = count == 4 && slice_is(parts[0].text, "pmessage");
    if (!is_pattern && !(count == 3 && slice_is(parts[0].text, "message"))) {
        return;
    }
    struct subscription *subscription = find(all, facts, session, parts[1].text, is_pattern);
    struct slice rest = parts[count - 2].text;
    bool is_by_key = subscription != NULL && has_key_channels(subscription);
    if (subscription == NULL || !slice_starts_with(rest, is_by_key ? KEY_PREFIX : EVENT_PREFIX)) {
        return;
    }
    slice_take_until(&rest, '@');
    int64_t db;
    bool has_db = parse_int64(slice_take_until(&rest, '_'), &db) && db >= 0 && db <= INT32_MAX;
    slice_take_until(&rest, ':');
    struct slice name = is_by_key ? parts[count - 1].text : rest;
    struct slice key = is_by_key ? rest : parts[count - 1].text;
    for (enum key_event event = 0; event < KEY_EVENT_COUNT && has_db; event++) {
        if (slice_is(name, key_event_name(event))) {
            ARRAY_PUSH(&subscription->heard[event], (struct notice){message->time, (int)db, key});
        }
    }
}

subscription_array subscriptions_of(const struct facts *facts)
{
    subscription_array all = {0};
    struct sessions sessions = sessions_of(facts);
    for (size_t i = 0; i < facts->history->operations.count; i++) {
        read_operation(&all, facts, &sessions, i);
    }
    ARRAY_EACH(message, &facts->history->messages) {
        read_message(&all, facts,
                     sessions_find(&sessions, message->client, message->node, message->connection),
                     message);
    }
    sessions_free(&sessions);
    return all;
}

void subscriptions_free(subscription_array *subscriptions)
{
    ARRAY_EACH(each, subscriptions) {
        for (enum key_event event = 0; event < KEY_EVENT_COUNT; event++) {
            ARRAY_FREE(&each->heard[event]);
        }
    }
    ARRAY_FREE(subscriptions);
}
