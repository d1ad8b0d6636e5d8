/*
 * The `sampling` engine, which behaves as Redis does: it looks at a few keys with deadlines, and
 * goes on only while many of them are dead. Sparse dead keys therefore linger.
 */
#pragma once

#include "base/host.h"
#include "store/keyspace.h"

/* All zeroes to begin with. */
struct sampler {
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

void sampler_free(struct sampler *sampler);

/* The slow cycle runs `hz` times a second. */
void sampler_run_slow(struct sampler *sampler, const struct sampling_cycle *cycle);
/* The fast one may run at the end of any turn, when the slow one is not keeping up. */
bool sampler_wants_fast(const struct sampler *sampler, struct host *host, int64_t effort);
void sampler_run_fast(struct sampler *sampler, const struct sampling_cycle *cycle);
