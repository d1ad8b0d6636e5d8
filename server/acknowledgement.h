/* Clients that wait until their writes are on replicas, or on disks. */
#pragma once

#include "server/call.h"

struct acknowledgement_request {
    bool is_for_aof;
    bool needs_local_aof;
    int64_t replicas;
    int64_t timeout_ms;
};

/* Replies as WAIT or WAITAOF does, at once or later. */
void acknowledgement_await(struct call *call, const struct acknowledgement_request *request);
/* Call when a replica has acknowledged, or the AOF was synced. */
void acknowledgement_check_waiters(struct node *node);
