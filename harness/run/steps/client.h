/* The named clients of a scenario's steps. */
#pragma once

#include "harness/run/task.h"
#include "harness/wire/inbox.h"

/* One client's connection to one node. */
struct script_client {
    const char *name;
    size_t node;
    int client;
    struct connection *connection;
    struct inbox inbox;       /* what no step has taken yet */
    struct stand_in *replica; /* the one that it plays, or NULL */
};

/* The one that the step names. It lasts as long as the run. */
struct script_client *script_client_named(struct run *run, const struct step *step);
/* The same, with its connection made. */
struct script_client *script_client_of(struct run *run, const struct step *step);
/* The reply goes to the inbox, however long it takes. */
void script_client_send_ahead(struct script_client *client, struct command_line command);
