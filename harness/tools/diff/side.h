/* One of the two nodes: its connection, its place in replication, its clock and its databases. */
#pragma once

#include "harness/driver/info.h"
#include "harness/tools/diff/remote.h"
#include "harness/wire/key_reader.h"

struct side {
    struct endpoint endpoint;
    struct remote remote;
    struct server server;
    int64_t clock_offset_us; /* from this machine's clock */
    struct key_reader reader;
    bool is_reading;
    bool lists_stored; /* it answers DEBUG STORED-KEYS */
    int db;            /* the one selected */
    /* In a Cluster, the ID of its shard's primary and that shard's slots. Otherwise empty. */
    struct buffer shard;
    struct buffer slots;

    /* As of the last side_refresh. */
    struct history_sample status;
    struct database_list databases; /* those that hold keys */
};

/* Errors from all of these name the node's address. */

/* Takes `endpoint` from the struct. Close the side even on failure. */
bool side_open(struct side *side, struct host *host, struct error *error);
void side_close(struct side *side);

bool side_refresh(struct side *side, struct error *error);
bool side_select(struct side *side, int db, struct error *error);

/* Waits for what the reader was just given to do. Its error does not name the address. */
bool side_await_reader(struct side *side, struct error *error);
/* Takes the reply to a TIME that was sent earlier. */
bool side_receive_time(struct side *side, int64_t *now_us, struct error *error);

/* Puts the address before the message, and returns false. */
bool side_blame(const struct side *side, struct error *error);
