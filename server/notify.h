/* Keyspace notifications. */
#pragma once

#include "store/keyspace.h"

/* The letters of notify-keyspace-events, one for each bit below. */
#define EVENT_LETTERS "g$lshzxetdanKEm"

enum event_class {
    EVENT_GENERIC = 1 << 0,
    EVENT_STRING = 1 << 1,
    EVENT_LIST = 1 << 2,
    EVENT_SET = 1 << 3,
    EVENT_HASH = 1 << 4,
    EVENT_SORTED_SET = 1 << 5,
    EVENT_EXPIRED = 1 << 6,
    EVENT_EVICTED = 1 << 7,
    EVENT_STREAM = 1 << 8,
    EVENT_ALL = (1 << 11) - 1, /* "A": those, and two for types that we lack */
    EVENT_NEW_KEY = 1 << 11,
    EVENT_ON_KEY_CHANNEL = 1 << 12,
    EVENT_ON_EVENT_CHANNEL = 1 << 13,
    EVENT_MISS = 1 << 14,
};

void notify(const struct access *access, enum event_class class, const char *event,
            struct slice key);
