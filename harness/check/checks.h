/* The checks, each in the file of its name. */
#pragma once

#include "harness/check/order/search.h"
#include "harness/check/states/follow.h"

/* Any may be NULL. */
struct check {
    /* Whether it will ask what keys held, which the search must then record. */
    bool (*needs_versions)(const struct facts *facts);
    /* Returns true when it has explained the surprise, so that no later check need hear it. */
    bool (*hear)(struct checking *checking, const struct surprise *surprise);
    /* Called once, when every timeline is finished. */
    void (*judge)(struct checking *checking);
};

extern const struct check linearizability_check;
extern const struct check late_read_check;
extern const struct check early_expiry_check;
extern const struct check resurrection_check;
extern const struct check stale_read_check;
extern const struct check lost_write_check;
extern const struct check acknowledgement_check;
extern const struct check double_lock_check;
extern const struct check divergence_check;
extern const struct check stream_check;
extern const struct check replica_expiry_check;
extern const struct check stuck_check;
extern const struct check watch_check;
extern const struct check min_replicas_check;
extern const struct check torn_reload_check;
extern const struct check pause_check;
extern const struct check stale_data_check;
extern const struct check refusal_check;
extern const struct check slow_wait_check;
extern const struct check hasty_stop_check;
extern const struct check failed_save_check;
extern const struct check unreaped_check;
extern const struct check missed_event_check;
extern const struct check missed_field_event_check;
extern const struct check blocked_client_check;
extern const struct check repeated_write_check;

void linearizability_give_up(struct checking *checking, const struct search_failure *failure);

/* In coverage.c. Counts the evidence that units give, and the operations that none judged. */
void coverage_count(struct checking *checking);

/* In toll.c. Call it once the units are judged. */
struct write_toll toll_count(struct checking *checking);
