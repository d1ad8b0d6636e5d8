/* Who listened for the events that concern expiry, and what they heard. */
#pragma once

#include "harness/check/facts/stalls.h"

enum key_event {
    KEY_EXPIRED,
    KEY_EVICTED,
    KEY_FIELDS_EXPIRED,
    KEY_DELETED,
    KEY_GOT_DEADLINE,
    KEY_LOST_DEADLINE,
    KEY_FIELDS_GOT_DEADLINE,
    KEY_FIELDS_LOST_DEADLINE,
    KEY_EVENT_COUNT,
};

/* One message on a `__keyevent@DB__:` or `__keyspace@DB__:` channel. */
struct notice {
    int64_t time;
    int db;
    struct slice key;
};

typedef ARRAY(struct notice) notice_array;

/* One channel or pattern on one connection, until the connection first unsubscribes from any. */
struct subscription {
    size_t operation;
    struct slice name;
    bool is_pattern;
    int64_t until; /* it surely lasted until then */
    notice_array heard[KEY_EVENT_COUNT];
};

typedef ARRAY(struct subscription) subscription_array;

subscription_array subscriptions_of(const struct facts *facts);
void subscriptions_free(subscription_array *subscriptions);

bool subscription_covers(const struct subscription *subscription, enum key_event event, int db);
bool subscription_has_heard(const struct subscription *subscription, enum key_event event, int db,
                            struct slice key, struct range during);
/* Whether its node was set to announce them to it, all through the stretch. */
bool subscription_is_served(const struct subscription *subscription, const struct stalls *stalls,
                            enum key_event event, struct range during);
/* As in its channel, such as "expired". */
const char *key_event_name(enum key_event event);
