/*
 * What hashes, sets and sorted sets are made of: members with unique names. Private to store/.
 *
 * A compact map is a pack, in which a member is its name, then its value or score if the type has
 * one, then its deadline if the encoding has those. A large map is a table of entries, whose keys
 * are the names and whose strings start with the value or score.
 */
#pragma once

#include "store/deadlines.h"
#include "store/pack.h"
#include "store/view.h"

struct member_table {
    struct table entries;
    size_t entry_bytes;
    struct deadline_index deadlines; /* of a hash */
    struct tree order;               /* of a sorted set */
};

struct member_map {
    struct value value;
    uint64_t seed;
    struct pack pack;
    struct member_table *table; /* NULL while the map is compact */
};

static inline struct member_map *member_map_of(const struct value *value)
{
    return CONTAINER_OF(value, struct member_map, value);
}

/* A type's way to store a member whose name is absent, in the map's present encoding. */
typedef void member_adder(struct member_map *map, const struct member *member);

struct member_map *member_map_new(const struct value_ops *ops, enum encoding encoding,
                                  uint64_t seed);
struct value *member_map_copy(const struct value *value, member_adder *add);
/* Moves the members of a compact map into another encoding. */
void member_map_recode(struct member_map *map, enum encoding encoding, member_adder *add);

/* For value_ops. */
size_t member_map_count(const struct value *value);
size_t member_map_footprint(const struct value *value);
bool member_map_next(struct member_walk *walk, struct member *member);
void member_map_free(struct value *value);

/* Whether a compact map may stay so when this member is added. */
bool member_map_fits(const struct member_map *map, const struct member *member, int64_t max_count,
                     int64_t max_length);

/* Where a member is, or would go. */
struct member_place {
    bool found;
    size_t offset;       /* in the pack; its end when the name is absent */
    struct entry *entry; /* in the table */
};

struct member_place member_map_locate(const struct member_map *map, struct slice name);
struct member member_map_at(const struct member_map *map, struct member_place place);
void member_map_remove_at(struct member_map *map, struct member_place place);
/* False if the name was absent. */
bool member_map_remove(struct member_map *map, struct slice name);

/* The compact form. */

size_t member_map_width(const struct member_map *map);
/* Reads the member at `offset`, and moves past it. */
struct member member_map_unpack(const struct member_map *map, size_t *offset);
void member_map_pack(struct member_map *map, size_t offset, const struct member *member);

/* The large form. */

struct member member_map_decode(const struct member_map *map, const struct entry *entry);
/* Takes ownership. */
void member_map_insert(struct member_map *map, struct entry *entry);
