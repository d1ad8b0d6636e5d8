/* Gives the connections of outside programs their clients in the history: one for each name. */
#pragma once

#include "harness/history/history.h"

struct roster_entry {
    int client;
    size_t connections;
};

/* All zeroes is an empty one. */
struct roster {
    ARRAY(struct roster_entry) entries;
    ARRAY(int) spare; /* clients that can take another name */
};

/* Counts one more connection of that name, and returns its client. */
int roster_join(struct roster *roster, struct history *history, struct slice name);
void roster_leave(struct roster *roster, int client);
/* For when the history no longer holds the operations of clients that have no connection. */
void roster_forget_absent(struct roster *roster);
void roster_free(struct roster *roster);
