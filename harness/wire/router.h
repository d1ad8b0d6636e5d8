/*
 * A client of a Cluster. It has a connection to each node, follows MOVED and ASK, and learns from
 * them who owns a slot. When a node does not answer, it asks another the next time.
 */
#pragma once

#include "harness/wire/connection.h"

struct router;

/* `client` is as for connection_new. */
struct router *router_new(struct stage *stage, int64_t client);
/* Accepts NULL. Not from inside a handler. */
void router_free(struct router *router);

/* As far as it knows. */
size_t router_owner(const struct router *router, int slot);
/* Says where the next commands go first. `node` is the owner, or a replica to read from. */
void router_aim(struct router *router, int slot, size_t node, int64_t timeout_us);
/* As connection_send, but the handler gets a redirection only if there is no end to them, and later
 * commands can overtake one that is redirected. Send a whole transaction in one turn. */
void router_send(struct router *router, const struct slice *args, size_t count,
                 reply_handler *handler, void *context);
