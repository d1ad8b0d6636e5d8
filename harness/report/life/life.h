/*
 * The life of each key on each node, retold from a history for drawing. A primary's comes from its
 * clients' writes, in the order in which they were sent, and a replica's from its stream. It is a
 * picture and no proof: no verdict rests on it.
 */
#pragma once

#include "harness/history/history.h"

enum life_state {
    LIFE_ABSENT, /* never has a span */
    LIFE_STORED,
    LIFE_HIDDEN,  /* past its deadline, and still stored */
    LIFE_EXPIRED, /* past its deadline, and deleted at a time that nothing recorded */
    LIFE_UNKNOWN,
};

struct life_span {
    struct slice key;
    int db;
    int node;
    enum life_state state;
    int64_t start;
    int64_t end;      /* TIME_NEVER if it lasts to the end */
    int64_t deadline; /* the last that it had: when the node's clock reaches it; or TIME_NEVER */
    bool ends_in_deletion;
};

struct lives {
    ARRAY(struct life_span) spans; /* those of one key, database and node in order of time */
    struct arena names;
};

struct lives lives_retell(const struct history *history);
void lives_free(struct lives *lives);
