/* One client of a workload. It takes turns, reconnects after a failure, and follows failovers. */
#pragma once

#include "harness/cluster/stage.h"
#include "harness/workload/turn.h"

/* The moves of one table that this cluster and plan allow. */
struct repertoire {
    ARRAY(const struct move *) tickets; /* each move as often as its weight */
};

/* What the clients of one workload share. */
struct workload_shared {
    struct stage *stage;
    struct workload_plan plan; /* with the defaults filled in */
    struct key_pool pool;
    struct generator *generator; /* or NULL */
    struct repertoire moves;
    struct repertoire holder_moves;
    struct turn_command command; /* scratch space */

    bool is_ending;                                   /* no more turns begin */
    size_t waiting;                                   /* commands that await replies */
    void (*on_quiet)(struct workload_shared *shared); /* `waiting` has reached 0 while ending */

    int64_t answered;
    int64_t refused; /* of those, with an error */
    int64_t unanswered;
};

struct workload_client;

struct workload_client *workload_client_start(struct workload_shared *shared, struct random random);
void workload_client_free(struct workload_client *client);
