/* The life of each client's connection. */
#pragma once

#include "harness/check/facts/facts.h"

struct session_life {
    int64_t open_until; /* it was surely still open then */
    bool has_closed;
    size_t last_heard; /* the last operation that has a reply, or NO_OPERATION */
};

/* All zeroes is an empty one. */
struct sessions {
    struct session_life *lives; /* by `struct place`'s number */
    struct keys numbers;
    struct arena names;
};

struct sessions sessions_of(const struct facts *facts);
void sessions_free(struct sessions *sessions);

/* Its number, or -1 if it never sent anything. */
int sessions_find(const struct sessions *sessions, int client, int node, int connection);
/* A server reads a command once the one before it on its connection is answered. */
int64_t sessions_time_read(const struct facts *facts, size_t operation);
