/* Gives each key that the history mentions a number. All zeroes is an empty table. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/slice.h"

enum {
    NO_KEY = -1
};

struct key {
    int db;
    struct slice name;
    uint64_t hash;
    uint64_t local_on;  /* a bit for each node to which it is local */
    uint64_t asked_of;  /* a bit for each shard that was sent a write to it */
    bool was_seen_lost; /* a client has met the loss of a write to it */
};

struct keys {
    ARRAY(struct key) all;
    int *table; /* open addressing; each entry is a number plus one */
    size_t size;
};

int keys_find(const struct keys *keys, int db, struct slice name);
/* Adds it if it is new. The name is borrowed. */
int keys_number(struct keys *keys, int db, struct slice name);
void keys_free(struct keys *keys);
