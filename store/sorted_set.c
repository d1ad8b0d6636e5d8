#include "store/sorted_set.h"

#include <math.h>

#include "base/contract.h"
#include "store/footprint.h"
#include "store/member_map.h"

/* A member's place in the order of a large set. */
struct ranked {
    struct tree_node node;
    double score;
    struct entry *entry;
};

/* The string of a member's entry. */
struct payload {
    double score;
    struct ranked *ranked;
};

static struct ranked *ranked_of_entry(const struct entry *entry)
{
    struct payload payload;
    memcpy(&payload, entry_string(entry).data, sizeof payload);
    return payload.ranked;
}

static const struct ranked *ranked_of_node(const struct tree_node *node)
{
    return CONTAINER_OF(node, struct ranked, node);
}

static struct member member_of_node(const struct tree_node *node)
{
    const struct ranked *ranked = ranked_of_node(node);
    return (struct member){.name = entry_key(ranked->entry), .score = ranked->score};
}

static bool sorts_before(const struct member *member, const void *target)
{
    const struct member *other = target;
    return member->score != other->score ? member->score < other->score
                                         : slice_compare(member->name, other->name) < 0;
}

/* The same order, but the name, a cache miss away, is read only to break a tie. */
static bool node_sorts_before(const struct tree_node *node, const void *target)
{
    const struct ranked *ranked = ranked_of_node(node);
    const struct member *other = target;
    return ranked->score != other->score ? ranked->score < other->score
                                         : slice_compare(entry_key(ranked->entry), other->name) < 0;
}

/* Returns how many packed members precede, and leaves `offset` after them. */
static size_t partition_pack(const struct member_map *map, member_test *precedes,
                             const void *target, size_t *offset)
{
    size_t count = 0;
    *offset = 0;
    for (size_t after = 0; after < map->pack.size; *offset = after, count++) {
        struct member member = member_map_unpack(map, &after);
        if (!precedes(&member, target)) {
            break;
        }
    }
    return count;
}

static void add(struct member_map *map, const struct member *member)
{
    if (map->table == NULL) {
        size_t offset;
        partition_pack(map, sorts_before, member, &offset);
        member_map_pack(map, offset, member);
        return;
    }
    struct payload payload = {member->score, NEW(struct ranked)};
    payload.ranked->score = member->score;
    payload.ranked->entry =
        entry_new_string(member->name, (struct slice){(const char *)&payload, sizeof payload});
    member_map_insert(map, payload.ranked->entry);
    struct tree *order = &map->table->order;
    tree_insert_after(order, tree_partition(order, node_sorts_before, member),
                      &payload.ranked->node);
}

static void remove_at(struct member_map *map, struct member_place place)
{
    if (place.entry != NULL) {
        struct ranked *ranked = ranked_of_entry(place.entry);
        tree_remove(&map->table->order, &ranked->node);
        free(ranked);
    }
    member_map_remove_at(map, place);
}

static bool next_in_pack(struct member_walk *walk, struct member *member)
{
    const struct member_map *map = member_map_of(walk->view.value);
    if (!walk->backward) {
        return member_map_next(walk, member);
    }
    if (walk->offset == 0) {
        return false;
    }
    pack_previous(&map->pack, &walk->offset);
    pack_previous(&map->pack, &walk->offset);
    *member = member_map_unpack(map, &(size_t){walk->offset});
    return true;
}

static bool next(struct member_walk *walk, struct member *member)
{
    const struct member_table *table = member_map_of(walk->view.value)->table;
    if (table == NULL) {
        return next_in_pack(walk, member);
    }
    if (!walk->started) {
        walk->started = true;
        walk->node = tree_first(&table->order);
    }
    if (walk->node == NULL) {
        return false;
    }
    *member = member_of_node(walk->node);
    walk->node = walk->backward ? tree_previous(walk->node) : tree_next(walk->node);
    return true;
}

static size_t footprint(const struct value *set)
{
    const struct member_table *table = member_map_of(set)->table;
    size_t nodes = table == NULL ? 0 : table->entries.count;
    return member_map_footprint(set) + nodes * footprint_of(sizeof(struct ranked));
}

static struct value *copy(const struct value *set)
{
    return member_map_copy(set, add);
}

static void free_entry(struct entry *entry)
{
    free(ranked_of_entry(entry));
    entry_free(entry);
}

static void free_set(struct value *set)
{
    struct member_table *table = member_map_of(set)->table;
    if (table != NULL) {
        table_clear(&table->entries, free_entry);
    }
    member_map_free(set);
}

static const struct value_ops sorted_set_ops = {
    .type = VALUE_SORTED_SET,
    .count = member_map_count,
    .footprint = footprint,
    .next = next,
    .copy = copy,
    .free = free_set,
};

static struct member_map *map_of(const struct value *set)
{
    REQUIRE(set->ops == &sorted_set_ops);
    return member_map_of(set);
}

struct value *sorted_set_new(uint64_t seed)
{
    return &member_map_new(&sorted_set_ops, ENCODING_LISTPACK, seed)->value;
}

bool sorted_set_remove(struct value *set, struct slice name)
{
    struct member_place place = member_map_locate(map_of(set), name);
    if (place.found) {
        remove_at(map_of(set), place);
    }
    return place.found;
}

bool sorted_set_put(struct value *set, struct slice name, double score,
                    const struct encoding_limits *limits)
{
    REQUIRE(!isnan(score));
    struct member_map *map = map_of(set);
    struct member member = {.name = name, .score = score};
    bool is_new = !sorted_set_remove(set, name);
    if (map->table == NULL && !member_map_fits(map, &member, limits->zset_max_listpack_entries,
                                               limits->zset_max_listpack_value)) {
        member_map_recode(map, ENCODING_SKIPLIST, add);
    }
    add(map, &member);
    return is_new;
}

void sorted_set_remove_range(struct value *set, size_t first, size_t count)
{
    struct member_map *map = map_of(set);
    REQUIRE(first + count <= value_count(set));
    if (map->table == NULL) {
        if (count > 0) {
            pack_remove(&map->pack, pack_offset_of(&map->pack, 2 * first), 2 * count);
        }
        return;
    }
    const struct tree_node *node = tree_at(&map->table->order, first);
    for (size_t i = 0; i < count; i++) {
        struct member_place place = {.found = true, .entry = ranked_of_node(node)->entry};
        node = tree_next(node);
        remove_at(map, place);
    }
}

struct boundary {
    member_test *precedes;
    const void *target;
};

static bool node_precedes(const struct tree_node *node, const void *context)
{
    const struct boundary *boundary = context;
    struct member member = member_of_node(node);
    return boundary->precedes(&member, boundary->target);
}

size_t sorted_set_partition(const struct value *set, member_test *precedes, const void *target)
{
    const struct member_map *map = map_of(set);
    if (map->table == NULL) {
        return partition_pack(map, precedes, target, &(size_t){0});
    }
    const struct tree_node *last =
        tree_partition(&map->table->order, node_precedes, &(struct boundary){precedes, target});
    return last == NULL ? 0 : tree_rank(last) + 1;
}

size_t sorted_set_rank(const struct value *set, const struct member *member)
{
    return sorted_set_partition(set, sorts_before, member);
}

struct member_walk sorted_set_walk(const struct value *set, size_t rank, bool backward)
{
    const struct member_map *map = map_of(set);
    REQUIRE(rank < value_count(set));
    struct member_walk walk = {.view = view_of_stored(set), .started = true, .backward = backward};
    if (map->table != NULL) {
        walk.node = tree_at(&map->table->order, rank);
    } else {
        walk.offset = pack_offset_of(&map->pack, 2 * (rank + backward));
    }
    return walk;
}
