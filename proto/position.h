/* A point in a replication history. Equal positions mean equal keys, values and deadlines. */
#pragma once

#include "base/host.h"

enum {
    REPLICATION_ID_LENGTH = 40
};

struct replication_id {
    char text[REPLICATION_ID_LENGTH + 1]; /* empty for none */
};

struct replication_position {
    struct replication_id id;
    int64_t offset; /* how many bytes the stream has carried */
    unsigned db;    /* the database that the stream has selected */
};

struct replication_id replication_id_random(struct host *host);
/* Accepts only 40 hexadecimal digits. */
bool replication_id_parse(struct slice text, struct replication_id *id);
/* False when either is none. */
bool replication_id_equal(const struct replication_id *a, const struct replication_id *b);
