/*
 * Reads a collection of any type but a stream, less the hash fields that the reader must not see.
 *
 *     struct member_walk walk = view_walk(view_of_stored(value));
 *     for (struct member member; member_walk_next(&walk, &member);) { ... }
 *
 * Members borrow their bytes, and walks their place, until the collection changes.
 */
#pragma once

#include "base/array.h"
#include "base/tree.h"
#include "store/table.h"

struct member {
    struct slice name;  /* a field, a list's element, or a set's or sorted set's member */
    struct slice value; /* of a field */
    double score;
    bool has_deadline;
    struct wall_time deadline;
};

struct view {
    const struct value *value; /* NULL reads as empty */
    struct wall_time horizon;  /* members with an earlier deadline are hidden */
};

/* Hides nothing. Commands take their view from keyspace_view instead. */
static inline struct view view_of_stored(const struct value *value)
{
    return (struct view){value, {INT64_MIN}};
}

static inline bool view_hides(struct view view, const struct member *member)
{
    return member->has_deadline && member->deadline.ms < view.horizon.ms;
}

size_t view_count(struct view view);

struct member_walk {
    struct view view;
    bool started;
    bool backward;
    size_t offset;
    const struct tree_node *node;
    struct table_walk table;
};

/* Lists and sorted sets come in their order. */
static inline struct member_walk view_walk(struct view view)
{
    return (struct member_walk){.view = view};
}

bool member_walk_next(struct member_walk *walk, struct member *member);

/* The rest is for hashes, sets and sorted sets. */

bool view_find(struct view view, struct slice name, struct member *member);

typedef ARRAY(struct member) member_array;

/* Adds the few members that follow `cursor` to `found`, with table_scan's promises. A compact
 * collection comes whole. */
uint32_t view_scan(struct view view, uint32_t cursor, member_array *found);

/* Each adds `count` random members to `picked`. The first gives fewer when it runs out. */
void view_pick_distinct(struct view view, struct random *random, size_t count,
                        member_array *picked);
void view_pick_any(struct view view, struct random *random, size_t count, member_array *picked);
