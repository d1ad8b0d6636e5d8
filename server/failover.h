/* FAILOVER: a primary pauses writes, lets a replica catch up, and swaps roles with it. */
#pragma once

#include "base/socket.h"

struct node;

enum failover_state {
    FAILOVER_NONE,
    FAILOVER_AWAITING_REPLICA,
    FAILOVER_HANDING_OVER,
};

struct failover_request {
    struct address target; /* an empty host for whichever replica is ready first */
    int64_t timeout_ms;    /* 0 for none */
    bool is_forced;        /* goes ahead at the timeout, instead of giving up */
};

struct failover {
    enum failover_state state;
    struct failover_request request;
    struct timer *timer;
};

void failover_begin(struct node *node, const struct failover_request *request);
void failover_abort(struct node *node, const char *reason);
void failover_end_turn(struct node *node);
void failover_stop(struct failover *failover);

/* As INFO spells it. */
const char *failover_state_name(const struct failover *failover);
