/* Holds what a scenario does against what a server lacks. */
#pragma once

#include "harness/driver/server.h"

/* Something that a scenario needs and a server lacks. */
struct need {
    char what[96]; /* completes "it needs ...", as in "the directive appendonly" */
    int line;
    const char *advice; /* what to do instead, from its semicolon on; or NULL */
};

/* Each is false if the server has all that is needed. The first looks at `needs` alone, and the
 * second at the settings and steps of one node. */
bool server_lacks_feature(const struct server *server, const struct scenario *scenario,
                          struct need *need);
bool server_lacks_for_node(const struct server *server, const struct scenario *scenario,
                           size_t node, struct need *need);

/* Drops from a generated scenario the settings and steps that the server lacks. */
void server_fit_scenario(const struct server *server, struct scenario *scenario);
