/*
 * The `sampling` engine, which behaves as Redis does: it looks at a few keys with deadlines, and
 * goes on only while many of them are dead. Sparse dead keys therefore linger.
 */
#pragma once

#include "base/host.h"
#include "store/keyspace.h"

/* All zeroes to begin with. */
struct sampling {
    ARRAY(uint32_t) cursors; /* for each database */
    unsigned next_db;
    bool ran_out_of_time;
    struct mono_time last_fast_cycle;
    double dead_fraction; /* a running estimate, among keys with deadlines */
    uint64_t timeouts;
};

struct sampling_cycle {
    const struct access *access;
    struct host *host;
    struct random *random;
    int64_t effort; /* active-expire-effort */
    int64_t hz;
};

void sampling_free(struct sampling *sampling);

/* The slow cycle runs `hz` times a second. */
void sampling_run_slow(struct sampling *sampling, const struct sampling_cycle *cycle);
/* The fast one may run at the end of any turn, when the slow one is not keeping up. */
bool sampling_wants_fast(const struct sampling *sampling, struct host *host, int64_t effort);
void sampling_run_fast(struct sampling *sampling, const struct sampling_cycle *cycle);
