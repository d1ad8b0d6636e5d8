/* What can keep a node from doing on time what it must do, and the settings that say what that is.
 */
#pragma once

#include "harness/check/facts/facts.h"

enum stall_kind {
    STALL_PROCESS = 1 << 0, /* it is frozen, busy with DEBUG, or its disk is failing */
    STALL_WRITES = 1 << 1,  /* CLIENT PAUSE or FAILOVER */
    STALL_REAPING = 1 << 2,
    STALL_CLIENTS = 1 << 3, /* a fault between it and its clients */
};

struct stall {
    enum stall_kind kind;
    int node;
    struct range during;
};

/* Gathered once for the checks of what must happen. */
struct stalls {
    const struct facts *facts;
    ARRAY(struct stall) all;
    ARRAY(const struct history_operation *) configs; /* each CONFIG that may have run */
};

struct stalls stalls_of(const struct facts *facts);
void stalls_free(struct stalls *stalls);

/* Whether one of these kinds overlaps the stretch. */
bool stalls_touch(const struct stalls *stalls, int node, unsigned kinds, struct range during);

/* The value that a setting had throughout the stretch. Its `data` is NULL if that is not sure. */
struct slice stalls_setting(const struct stalls *stalls, int node, const char *name,
                            const char *usual, struct range during);
/* Likewise, or -1. */
int64_t stalls_number(const struct stalls *stalls, int node, const char *name, const char *usual,
                      struct range during);

/* How long a node that nothing stalls may take over what it should do at once. */
int64_t stalls_patience_us(const struct stalls *stalls);
/* The time between its periodic tasks, at most. */
int64_t stalls_tick_us(const struct stalls *stalls, int node, struct range during);
