/* Reads every key of one database into a dump, as a client of any server can see them. */
#pragma once

#include "harness/wire/connection.h"

struct listing {
    /* Set these and zero the rest. The connection has selected `db`, and is otherwise idle. */
    struct connection *connection;
    struct history *history;
    int db;
    void (*on_done)(struct listing *listing);

    ARRAY(struct history_entry) entries; /* gathered over all databases */
    bool is_broken;                      /* a reply was missing or made no sense */

    struct slice cursor;
    struct arena arena;
};

void listing_scan(struct listing *listing);
void listing_free(struct listing *listing);
