/*
 * One pass over a schedule, from its first point to its last.
 *
 * The sweep keeps every way in which the items so far can have taken effect, as a frontier of
 * paths. An item that opens is only noted. When it closes, each path that still lacks it is
 * extended by open writes until it has it, or is dropped. If none is left, there is no order.
 * A read needs no place in the order: it is ticked off as soon as a path's values explain it.
 *
 * Keys have frontiers of their own, so that their uncertainties do not multiply. Those that an open
 * item ties together share one, as a group, until it closes.
 */
#pragma once

#include "harness/check/order/frontier.h"
#include "harness/check/order/schedule.h"
#include "harness/check/order/search.h"
#include "harness/check/order/vocabulary.h"

enum {
    REMEMBERED_READS = 64
};

struct written {
    int key;
    struct version *version;
};

/* An item while it is open. */
struct slot {
    struct item *item;
    struct group *group;
    uint64_t *earlier; /* open items that its connection sent before it, on the same keys */
    uint64_t *twins;   /* equal writes that close sooner */
    bool has_met_write;
    bool narrows; /* it is a read that showed more than a path knew */
    ARRAY(struct written) written;
    struct holding blind_result; /* `version` is NULL until it is known */
    /* Whether these values explain its reply, by their address. */
    struct holding tested[REMEMBERED_READS];
    uint64_t is_tested;
    uint64_t explains;
};

struct group {
    ARRAY(int) keys;
    ARRAY(struct slot *) open; /* in order of opening */
    struct frontier paths;
    /* The one open item, if nothing has overlapped it. The paths do not show it yet. */
    struct slot *alone;
};

struct live_version {
    struct version *version;
    const struct item *writer; /* NULL once that has closed */
};

struct key_state {
    struct group *group; /* NULL until the sweep meets the key */
    size_t place;        /* among the group's keys */
    int64_t last_closed;
    ARRAY(struct live_version) live; /* those whose end is not yet known */
    struct version *doubt;           /* that stands for what the sweep has forgotten */
};

/* A key that a script reached, and was not known to. */
struct reached {
    struct slot *slot;
    int key;
};

struct sweep {
    struct checking *checking;
    struct timeline *timeline;
    const struct schedule *schedule;
    bool keeps_versions; /* which a sweep that drops paths cannot do, as it may miss some */
    /* It tries an unanswered write only before those sent later, so only success is conclusive. */
    bool keeps_sending_order;
    struct frontier_rules rules;
    struct vocabulary vocabulary;
    search_failures *failures;
    bool has_missed_key; /* a script reached one too late, so the pass must be done again */
    bool is_void;        /* one reached a key that is searched apart from its own */

    ARRAY(struct key_state) keys;
    ARRAY(int) met; /* keys that have a group */
    ARRAY(struct slot) slots;
    ARRAY(uint64_t) slot_sets;
    /* While an item closes: the paths that are done with it, those that still need it, now and
     * after one more write, and all that have needed it. */
    struct frontier done;
    struct frontier waiting;
    struct frontier next;
    struct frontier tried;
    struct frontier outcomes; /* of one run of the model */
    holding_array arguments;  /* likewise, what it is given */
    ARRAY(struct reached) reached;
    uint64_t runs;
};

/* Returns false if it was cut short: the last failure says why, or else paths were dropped. */
bool sweep_run(struct sweep *sweep);
void sweep_free(struct sweep *sweep);

/* In groups.c */

struct key_state *sweep_key(struct sweep *sweep, int key);
/* Puts all the keys of the slot's unit into one group, which becomes the slot's. */
void groups_join(struct sweep *sweep, struct slot *slot);
/* Parts the keys that no open item ties together any more. */
void groups_split(struct sweep *sweep, struct group *group);
void groups_clear(struct sweep *sweep);

/* In items.c */

/* Whether the path's values explain the item's reply, with nothing changed. */
bool item_reads(struct sweep *sweep, const struct path *path, struct slot *slot);
/* Leaves in `outcomes` a copy of the path for each way in which the item can take effect on it. */
void item_runs(struct sweep *sweep, const struct path *path, struct slot *slot, bool only_writing);
/* Shows the item that was alone in the group's paths, as another is about to overlap it. */
void group_reveal(struct sweep *sweep, struct group *group);
void item_opens(struct sweep *sweep, struct slot *slot);
/* Updates what a path still needs, after that item has written. */
void item_has_written(struct sweep *sweep, struct path *path, const struct slot *slot);
bool item_is_ready(const struct sweep *sweep, const struct path *path, const struct slot *slot);

/* In versions.c */

void versions_begin(struct sweep *sweep, int key);
struct holding versions_write(struct sweep *sweep, struct slot *slot, int key,
                              const struct model_value *value);
/* Ends the versions that no path holds, now that the item has closed. */
void versions_settle(struct sweep *sweep, const struct slot *slot);
