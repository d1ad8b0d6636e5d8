/* A second server, which runs on some nodes of each plan, so that each must read what the other
 * writes. */
#pragma once

#include "harness/launch.h"

/* All zeroes is none. */
struct peer {
    char *program;
    struct buffer uneven_commands; /* that only one of the two has, with spaces between them */
};

/* Its path is made absolute, as scenario files in other folders will name it. */
bool peer_find(struct peer *peer, const char *name, struct error *error);
/* Starts it beside the launch's own server, and asks both for their commands. */
bool peer_compare(struct peer *peer, struct launch launch, struct error *error);
void peer_free(struct peer *peer);

/* Gives it some of the nodes, and leaves out the steps that only one of the two could follow. */
void peer_share_plan(const struct peer *peer, struct scenario *plan);
