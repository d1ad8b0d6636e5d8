#include "harness/check/facts/subscriptions.h"

#include <stdio.h>

#include "base/glob.h"
#include "base/number.h"
#include "harness/check/facts/sessions.h"

#define CHANNEL_PREFIX "__keyevent@"

enum {
    DATABASES = 16
};

const char *removal_name(enum removal removal)
{
    return removal == REMOVAL_EXPIRED ? "expired" : "evicted";
}

bool subscription_covers(const struct subscription *subscription, enum removal removal, int db)
{
    char channel[sizeof CHANNEL_PREFIX "__:expired" + NUMBER_TEXT_SIZE];
    snprintf(channel, sizeof channel, CHANNEL_PREFIX "%d__:%s", db, removal_name(removal));
    return subscription->is_pattern ? glob_match(subscription->name, slice_of(channel))
                                    : slice_equal(subscription->name, slice_of(channel));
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
        if (subscription_covers(subscription, REMOVAL_EXPIRED, db) ||
            subscription_covers(subscription, REMOVAL_EVICTED, db)) {
            return true;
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
    for (size_t i = 1; i < operation->count; i++) {
        struct subscription added = {index, operation->args[i], slice_is(name, "psubscribe"),
                                     .until = sessions->lives[session].open_until};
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
    if (subscription == NULL || !slice_starts_with(rest, CHANNEL_PREFIX)) {
        return;
    }
    rest = slice_skip(rest, strlen(CHANNEL_PREFIX));
    int64_t db;
    bool has_db = parse_int64(slice_take_until(&rest, '_'), &db) && db >= 0 && db <= INT32_MAX;
    slice_take_until(&rest, ':');
    for (enum removal removal = 0; removal < REMOVAL_COUNT && has_db; removal++) {
        if (slice_is(rest, removal_name(removal))) {
            ARRAY_PUSH(&subscription->heard[removal],
                       (struct notice){message->time, (int)db, parts[count - 1].text});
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
        ARRAY_FREE(&each->heard[REMOVAL_EXPIRED]);
        ARRAY_FREE(&each->heard[REMOVAL_EVICTED]);
    }
    ARRAY_FREE(subscriptions);
}
