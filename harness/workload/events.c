/*
 * Subscribers to expiry and eviction events, which need notify-keyspace-events. Subscribing twice
 * changes nothing, so they do it on every turn, and are soon back after a lost connection.
 */
#include "harness/workload/kind.h"

#define SUBSCRIBE                                                                                  \
    "PSUBSCRIBE __keyevent@*__:expired; PSUBSCRIBE __keyevent@*__:evicted; "                       \
    "PSUBSCRIBE __keyspace@*__:*"

static const struct move moves[] = {
    {2, MOVE_READS, .commands = SUBSCRIBE},
    {1, MOVE_ON_REPLICA, .commands = SUBSCRIBE},
    {0},
};

const struct workload_definition events_workload = {
    .defaults = {.clients = 1, .keys = 1, .rate = 1},
    .moves = moves,
};
