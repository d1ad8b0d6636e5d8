/* Reads keys as a client of any server can, many at a time and large values a page at a time. */
#pragma once

#include "harness/wire/connection.h"
#include "harness/wire/key_state.h"

/* A state for each key of a list. All zeroes is an empty one. */
struct batch {
    struct key_state *states;
    size_t count;
    struct arena arena;
};

struct key_reader {
    /* Set these and zero the rest. While it works, the connection must carry nothing else. */
    struct connection *connection;
    void (*on_done)(struct key_reader *reader);
    bool keeps_texts;
    bool reads_details; /* of streams, which not every server replicates */

    bool has_failed;
    struct error error;
    bool tells_deadlines; /* the server has PEXPIRETIME */
    bool has_field_ttls;

    struct batch *batch;
    int64_t first_time_us; /* of the batch, by the node's clock */
    int64_t last_time_us;
    bool is_closing;
};

/* Asks which commands the server has, and must come first. Like a read, it ends in `on_done`. */
void key_reader_probe(struct key_reader *reader);
/* From the selected database. It copies the keys. Free the batch even on failure, but only after
 * `on_done` or with the connection. */
void key_reader_read(struct key_reader *reader, const struct slice *keys, size_t count,
                     struct batch *batch);
void batch_free(struct batch *batch);
