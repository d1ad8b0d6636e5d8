/* What the steps of a plan have done to its cluster so far, worked out without running them. */
#pragma once

#include "harness/scenario/validate.h"

/* A link that is limited to this many bytes a second, or more, is sound enough to wait for. */
#define AMPLE_RATE INT64_C(400000)

struct situation {
    const struct scenario *plan;
    enum node_condition conditions[SCENARIO_MAX_NODES];
    size_t upstreams[SCENARIO_MAX_NODES]; /* NODE_NONE for a primary */
    size_t primary;                       /* the one that was promoted last */
    uint32_t broken_disks;
    bool links_broken;
};

struct situation situation_at_start(const struct scenario *plan);

/* False, with nothing changed, if the step cannot work here. That includes waiting for replicas
 * while a fault lasts, and following round in a circle. */
bool situation_apply(struct situation *situation, const struct step *step);

uint32_t situation_nodes_in(const struct situation *situation, enum node_condition condition);
/* Whether `node` is `ancestor`, or follows it however indirectly. */
bool situation_descends(const struct situation *situation, size_t node, size_t ancestor);
