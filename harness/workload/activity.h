/*
 * Work that a step sets going: a bulk load or a workload, both from harness/workload/. The run
 * waits for a fill at once, and for workloads after its last step.
 */
#pragma once

#include "harness/cluster/stage.h"

struct activity {
    /* Set by whoever makes it. */
    /* Appends what it has done so far, such as "1,204 operations, 3 unanswered". */
    void (*describe)(struct activity *activity, struct buffer *out);
    /* Stops it if it still runs. Never called from inside `on_done`. */
    void (*free)(struct activity *activity);

    /* Set by the runner. To be called once, from a later turn; `error` is NULL on success. */
    void (*on_done)(struct activity *activity, const struct error *error);
    void *context;
};

/* A plan is valid during the call only, and --scale has been applied to it. `ordinal` counts the
 * run's activities, for naming random streams. */
struct activity *fill_start(struct stage *stage, const struct fill_plan *plan, size_t ordinal);
struct activity *workload_start(struct stage *stage, const struct workload_plan *plan,
                                size_t ordinal);

/* Whether its commands name several keys. In a Cluster, those then have its name as their tag. */
bool workload_needs_one_slot(enum workload_kind kind);
