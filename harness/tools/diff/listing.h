/* Finds out which keys a node shows. */
#pragma once

#include "harness/history/arena.h"
#include "harness/tools/diff/side.h"

struct hidden_key {
    struct slice name;
    int64_t overdue_ms;
};

/* Some keys of one database. All zeroes is none. */
struct key_list {
    int db;
    ARRAY(struct slice) names;
    ARRAY(struct hidden_key) hidden; /* expired and still stored; only some nodes tell */
    struct arena arena;
};

void key_list_clear(struct key_list *keys);

/* Adds the next keys that match. `cursor` starts at 0, and is 0 again after the last. */
bool side_scan(struct side *side, const char *pattern, uint64_t *cursor, struct key_list *keys,
               struct error *error);

/* Takes off the list the keys that the node shows. */
bool side_drop_present(struct side *side, struct key_list *keys, struct error *error);
