/* Who listened for keys and fields that expire or are evicted, and what they heard. */
#pragma once

#include "harness/check/facts/stalls.h"

enum removal {
    REMOVAL_EXPIRED,
    REMOVAL_EVICTED,
    REMOVAL_OF_FIELDS,
    REMOVAL_COUNT,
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
    notice_array heard[REMOVAL_COUNT];
};

typedef ARRAY(struct subscription) subscription_array;

subscription_array subscriptions_of(const struct facts *facts);
void subscriptions_free(subscription_array *subscriptions);

bool subscription_covers(const struct subscription *subscription, enum removal removal, int db);
bool subscription_has_heard(const struct subscription *subscription, enum removal removal, int db,
                            struct slice key, struct range during);
/* Whether its node was set to announce them to it, all through the stretch. */
bool subscription_is_served(const struct subscription *subscription, const struct stalls *stalls,
                            enum removal removal, struct range during);
/* "expired", "evicted", "hexpired" */
const char *removal_name(enum removal removal);
