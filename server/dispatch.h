/* Takes a parsed request to its handler, for each kind of sender. */
#pragma once

#include "proto/batch.h"
#include "server/call.h"

/* Starts to fetch the keys that a batch will need. */
void dispatch_prefetch(const struct client *client, const struct request_batch *batch);

/* From a connection: refuses, queues or postpones it, or runs it as a unit of its own. */
void dispatch_request(struct client *client, const struct request *request);

/* Finds the command and checks its arity. False after an error reply. */
bool dispatch_prepare(struct call *call, struct client *client, const struct request *request);
/* A unit on a client's behalf, which notes how far its writes reach, for WAIT and the AOF. */
struct access *dispatch_begin_unit(struct client *client);
void dispatch_end_unit(struct client *client);
/* Runs a prepared call in the open unit, with no admission check: for EXEC and scripts. */
void dispatch_run(struct call *call);

/* From the stream or the AOF, in the open unit. The reply is dropped, and an error reply is a
 * failure: the command succeeded where it first ran. For a command that this server lacks, the
 * code is ENOTSUP. */
bool dispatch_replay(struct client *client, const struct request *request, struct error *error);
