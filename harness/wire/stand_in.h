/*
 * The far end of a node's replication link, played by a scenario's steps. It reads only when it is
 * asked what came, so until then the node has a peer that is slow.
 */
#pragma once

#include "harness/cluster/stage.h"
#include "proto/value.h"

struct stand_in;

/* One that connects to the node and signs in. NULL if it cannot. */
struct stand_in *stand_in_replica(struct stage *stage, size_t node, struct error *error);
/* One that listens on loopback, and answers a replica's handshake as far as its PSYNC. */
struct stand_in *stand_in_primary(struct stage *stage, struct error *error);
/* Where that one listens. */
struct address stand_in_address(const struct stand_in *primary);
/* Accepts NULL. */
void stand_in_free(struct stand_in *stand_in);

/* False while a replica still waits for the answer to its AUTH. */
bool stand_in_is_ready(struct stand_in *stand_in);
void stand_in_queue(struct stand_in *stand_in, struct slice bytes);
/* Writes what it can of the queue. IO_DONE means that all is written. */
enum io_status stand_in_flush(struct stand_in *stand_in, struct error *error);
void stand_in_hang_up(struct stand_in *stand_in);

/*
 * The next thing that the node has sent, valid until the next call, or NULL if there is none yet.
 * A command's name is in capitals, and the PINGs and SELECTs of a stream are passed over. A
 * snapshot is the array SNAPSHOT, `length` or `marker`, and its first FRAME_LIMIT bytes. The end of
 * a connection is an error that starts with CLOSED.
 */
const struct resp_value *stand_in_hear(struct stand_in *stand_in);
