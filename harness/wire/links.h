/*
 * The faults of every link, and the relays that they act on. A link joins two parties: a node or
 * a Sentinel by its index, PARTY_CLIENTS, or NODE_NONE for a server that has not said who it is.
 */
#pragma once

#include "base/list.h"
#include "base/socket.h"
#include "harness/scenario/scenario.h"

/* Of the bytes from one party to another. All zeroes is a sound link. */
struct link_faults {
    int64_t delay_us;
    int64_t rate;
    bool is_stalled;
    struct optional cut_after;
    int64_t lose_reply; /* how many more; the gateway counts them down */
};

struct links {
    struct host *host;
    size_t members;
    struct link_faults *faults; /* by sender, then by receiver */
    struct list relays;
};

/* `members` counts the nodes and Sentinels. */
struct links *links_new(struct host *host, size_t members);
/* Closes its relays. Accepts NULL. */
void links_free(struct links *links);

struct link_faults *links_faults(const struct links *links, size_t from, size_t to);
void links_change(struct links *links, const struct link_change *change);
/* These act on both directions. Healing undoes every fault. */
void links_partition(struct links *links, size_t a, size_t b);
void links_heal(struct links *links, size_t a, size_t b);
void links_heal_all(struct links *links);

/* In either direction. */
bool links_are_stalled(const struct links *links, size_t a, size_t b);
bool links_have_fault(const struct links *links, size_t a, size_t b);
