/* Popping from the first of several keys that has something, for lists and sorted sets alike. */
#pragma once

#include "server/call.h"

struct pop_kind {
    enum value_type type;
    const char *ends[2]; /* the words for the near end and the far one */
    /* Removes `count` members, which exist, writes each to the reply and emits the effect.
     * `nests` puts a member and its score in an array of their own. */
    void (*pop)(struct call *call, struct entry *entry, struct slice key, bool from_far_end,
                size_t count, bool nests);
};

/* BLPOP and its kin: `key [key ...] timeout`. */
void pop_one_or_wait(struct call *call, const struct pop_kind *kind, bool from_far_end);
/* LMPOP and its kin, with a timeout first if the command is a blocking one. */
void pop_many(struct call *call, const struct pop_kind *kind);
