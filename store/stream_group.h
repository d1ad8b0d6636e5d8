/* A stream's consumer groups, and the entries that they were given and have not acknowledged. */
#pragma once

#include "store/name_tree.h"
#include "store/stream_value.h"

/* For a count of entries that deletions have made unknowable. */
#define COUNT_UNKNOWN INT64_C(-1)
#define NEVER_ACTIVE ((struct wall_time){-1})

/* Its two times are each node's own, like the idle time of a key. */
struct stream_consumer {
    struct named named;
    struct wall_time seen;   /* when it last asked */
    struct wall_time active; /* when it last got something */
    struct tree pending;
};

struct stream_group {
    struct named named;
    struct stream_id last_delivered;
    int64_t entries_read;
    struct tree consumers;
    struct tree pending;
    struct stream_consumer nobody; /* owns the entries that XNACK gave back */
};

struct pending_entry {
    struct tree_node in_group;
    struct tree_node in_consumer;
    struct stream_id id;
    struct stream_consumer *owner;
    struct wall_time delivered;
    int64_t deliveries;
};

/* Find groups and consumers with name_tree_find. A name that is added must be new. */
struct stream_group *stream_group_add(struct stream_value *stream, struct slice name);
void stream_group_delete(struct stream_value *stream, struct stream_group *group);
struct stream_consumer *stream_consumer_add(struct stream_value *stream, struct stream_group *group,
                                            struct slice name, struct wall_time now);
/* Its entries are no longer pending. */
void stream_consumer_delete(struct stream_value *stream, struct stream_group *group,
                            struct stream_consumer *consumer);
void stream_groups_copy(const struct stream_value *from, struct stream_value *to);

/* These return NULL when there is none. With a `consumer`, they see only its entries. */
struct pending_entry *pending_find(const struct stream_group *group, struct stream_id id);
struct pending_entry *pending_from(const struct stream_group *group,
                                   const struct stream_consumer *consumer, struct stream_id first);
struct pending_entry *pending_next(const struct pending_entry *pending,
                                   const struct stream_consumer *consumer);

/* Makes `owner` the owner. An entry that was not pending starts with no deliveries. */
struct pending_entry *pending_assign(struct stream_value *stream, struct stream_group *group,
                                     struct stream_consumer *owner, struct stream_id id);
/* False if it was not pending. */
bool pending_remove(struct stream_value *stream, struct stream_group *group, struct stream_id id);

/* Whether some group has the entry pending. */
bool stream_groups_hold(const struct stream_value *stream, struct stream_id id);
/* Does what `references` asks before a removal, and returns whether that may go ahead. */
bool stream_groups_let_go(struct stream_value *stream, struct stream_id id,
                          enum stream_references references);

/* How many entries had been added once `id` was, or COUNT_UNKNOWN. */
int64_t stream_count_up_to(const struct stream_value *stream, struct stream_id id);
/* Moves the group on to `id`, the first entry that it has not read. */
void stream_group_advance(const struct stream_value *stream, struct stream_group *group,
                          struct stream_id id);
/* How many entries it has yet to read, or COUNT_UNKNOWN. */
int64_t stream_group_lag(const struct stream_value *stream, const struct stream_group *group);
