/* What can keep a node from doing on time what it must do, and the settings that say what that is.
 */
#pragma once

#include "harness/check/facts/facts.h"

/* Servers count a timeout in milliseconds, from a time that they may have cached. */
#define TIMEOUT_ERROR_US INT64_C(2000)

enum stall_kind {
    STALL_FROZEN = 1 << 0, /* or busy with DEBUG or SAVE */
    STALL_CLIENT_PAUSE = 1 << 1,
    STALL_REAPING = 1 << 2,
    STALL_CLIENTS = 1 << 3,    /* a fault between it and its clients */
    STALL_DISK = 1 << 4,       /* its disk is failing, or it has not yet had time to recover */
    STALL_SNAPSHOTS = 1 << 5,  /* it is writing one for a replica */
    STALL_FAILOVER = 1 << 6,   /* until its heir has answered it */
    STALL_DISK_FAULT = 1 << 7, /* only while it lasts */
    STALL_STOPPING = 1 << 8,   /* it holds writes while its replicas catch up */
    STALL_PROCESS = STALL_FROZEN | STALL_DISK_FAULT,
    STALL_PAUSE = STALL_CLIENT_PAUSE | STALL_STOPPING,
    STALL_WRITES = STALL_PAUSE | STALL_FAILOVER,
    STALL_REPLIES = STALL_PROCESS | STALL_WRITES | STALL_CLIENTS,
};

struct stall {
    enum stall_kind kind;
    int node;
    struct range during;
};

struct stalls {
    const struct facts *facts;
    ARRAY(struct stall) all;
    ARRAY(const struct history_operation *) configs; /* each CONFIG that may have run */
};

struct stalls stalls_of(const struct facts *facts);
void stalls_free(struct stalls *stalls);

/* Whether one of these kinds overlaps the stretch. */
bool stalls_touch(const struct stalls *stalls, int node, unsigned kinds, struct range during);
/* The start of the last stretch of that length, within `during`, that none overlaps; or INT64_MIN.
 */
int64_t stalls_last_calm(const struct stalls *stalls, int node, unsigned kinds, struct range during,
                         int64_t length_us);
/* Whether a fault on the link, or a stall of either end, overlaps the stretch. */
bool stalls_touch_link(const struct stalls *stalls, const struct history_link *link,
                       struct range during);
/* Whether that link was surely up, and nothing stalled it, throughout the stretch. */
bool link_is_sound(const struct stalls *stalls, size_t index, struct range during);
/* Whether some link from the one node to the other was. */
bool has_sound_link(const struct stalls *stalls, int primary, int replica, struct range during);

/* The value that a setting had throughout the stretch. Its `data` is NULL if that is not sure. */
struct slice stalls_setting(const struct stalls *stalls, int node, const char *name,
                            const char *usual, struct range during);
/* Likewise, or -1. */
int64_t stalls_number(const struct stalls *stalls, int node, const char *name, const char *usual,
                      struct range during);

/* How long a node that nothing stalls may take over what it should do at once. */
int64_t stalls_patience_us(const struct stalls *stalls);
/* The time between its periodic tasks, at most. */
int64_t stalls_tick_us(const struct stalls *stalls, int node, struct range during);
/* How long it may take to begin a snapshot and to finish it. FAR_AWAY if its size is not known. */
int64_t stalls_snapshot_us(const struct stalls *stalls, int node);

/* Whether `save` is known to have been empty throughout. */
bool stalls_has_no_save_points(const struct stalls *stalls, int node, struct range during);
