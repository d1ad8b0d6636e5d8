#include "store/member_map.h"

#include "base/contract.h"
#include "store/footprint.h"

static void start_empty(struct member_map *map, enum encoding encoding)
{
    map->value.encoding = encoding;
    map->pack = (struct pack){0};
    if (encoding == ENCODING_HASHTABLE || encoding == ENCODING_SKIPLIST) {
        map->table = NEW(struct member_table);
        map->table->entries.seed = map->seed;
    }
}

struct member_map *member_map_new(const struct value_ops *ops, enum encoding encoding,
                                  uint64_t seed)
{
    struct member_map *map = NEW(struct member_map);
    map->value = (struct value){.ops = ops, .next_deadline = NO_NEXT_DEADLINE};
    map->seed = seed;
    start_empty(map, encoding);
    return map;
}

static void add_all(struct member_map *map, const struct value *source, member_adder *add)
{
    struct member_walk walk = view_walk(view_of_stored(source));
    for (struct member member; member_walk_next(&walk, &member);) {
        add(map, &member);
    }
}

struct value *member_map_copy(const struct value *value, member_adder *add)
{
    const struct member_map *map = member_map_of(value);
    struct member_map *copy = member_map_new(value->ops, value->encoding, map->seed);
    copy->value.next_deadline = value->next_deadline;
    copy->pack = pack_copy(&map->pack);
    if (map->table != NULL) {
        add_all(copy, value, add);
    }
    return &copy->value;
}

void member_map_recode(struct member_map *map, enum encoding encoding, member_adder *add)
{
    REQUIRE(map->table == NULL);
    struct member_map old = *map;
    start_empty(map, encoding);
    add_all(map, &old.value, add);
    pack_free(&old.pack);
}

size_t member_map_count(const struct value *value)
{
    const struct member_map *map = member_map_of(value);
    return map->table != NULL ? map->table->entries.count : map->pack.count / member_map_width(map);
}

size_t member_map_footprint(const struct value *value)
{
    const struct member_map *map = member_map_of(value);
    const struct member_table *table = map->table;
    if (table == NULL) {
        return footprint_of(sizeof *map) + pack_footprint(&map->pack);
    }
    return footprint_of(sizeof *map) + footprint_of(sizeof *table) + table->entries.footprint +
           table->entry_bytes + deadline_index_footprint(&table->deadlines);
}

bool member_map_next(struct member_walk *walk, struct member *member)
{
    const struct member_map *map = member_map_of(walk->view.value);
    if (map->table == NULL) {
        if (walk->offset == map->pack.size) {
            return false;
        }
        *member = member_map_unpack(map, &walk->offset);
        return true;
    }
    walk->table.table = &map->table->entries;
    const struct entry *entry = table_walk_next(&walk->table);
    if (entry != NULL) {
        *member = member_map_decode(map, entry);
    }
    return entry != NULL;
}

void member_map_free(struct value *value)
{
    struct member_map *map = member_map_of(value);
    if (map->table != NULL) {
        deadline_index_clear(&map->table->deadlines);
        table_clear(&map->table->entries, entry_free);
        free(map->table);
    }
    pack_free(&map->pack);
    free(map);
}

bool member_map_fits(const struct member_map *map, const struct member *member, int64_t max_count,
                     int64_t max_length)
{
    return member_map_count(&map->value) < (uint64_t)max_count &&
           MAX(member->name.length, member->value.length) <= (uint64_t)max_length &&
           map->pack.size + member->name.length + member->value.length <= PACK_MAX_SIZE;
}

struct member_place member_map_locate(const struct member_map *map, struct slice name)
{
    if (map->table != NULL) {
        struct entry *entry = table_find(&map->table->entries, name);
        return (struct member_place){.found = entry != NULL, .entry = entry};
    }
    size_t width = member_map_width(map);
    for (size_t offset = 0; offset < map->pack.size;) {
        size_t start = offset;
        if (slice_equal(pack_next(&map->pack, &offset), name)) {
            return (struct member_place){.found = true, .offset = start};
        }
        for (size_t i = 1; i < width; i++) {
            pack_next(&map->pack, &offset);
        }
    }
    return (struct member_place){.offset = map->pack.size};
}

struct member member_map_at(const struct member_map *map, struct member_place place)
{
    REQUIRE(place.found);
    return place.entry != NULL ? member_map_decode(map, place.entry)
                               : member_map_unpack(map, &place.offset);
}

void member_map_remove_at(struct member_map *map, struct member_place place)
{
    REQUIRE(place.found);
    if (place.entry == NULL) {
        pack_remove(&map->pack, place.offset, member_map_width(map));
        return;
    }
    struct member_table *table = map->table;
    if (entry_has_deadline(place.entry)) {
        deadline_index_remove(&table->deadlines, place.entry);
    }
    table->entry_bytes -= entry_footprint(place.entry);
    table_remove(&table->entries, place.entry, table_hash(&table->entries, entry_key(place.entry)));
    entry_free(place.entry);
}

bool member_map_remove(struct member_map *map, struct slice name)
{
    struct member_place place = member_map_locate(map, name);
    if (place.found) {
        member_map_remove_at(map, place);
    }
    return place.found;
}

size_t member_map_width(const struct member_map *map)
{
    if (map->value.ops->type == VALUE_SET) {
        return 1;
    }
    return map->value.encoding == ENCODING_LISTPACK_WITH_DEADLINES ? 3 : 2;
}

static bool has_scores(const struct member_map *map)
{
    return map->value.ops->type == VALUE_SORTED_SET;
}

static void read_payload(const struct member_map *map, struct slice payload, struct member *member)
{
    if (has_scores(map)) {
        memcpy(&member->score, payload.data, sizeof member->score);
    } else {
        member->value = payload;
    }
}

struct member member_map_unpack(const struct member_map *map, size_t *offset)
{
    size_t width = member_map_width(map);
    struct member member = {.name = pack_next(&map->pack, offset), .value = SLICE("")};
    if (width > 1) {
        read_payload(map, pack_next(&map->pack, offset), &member);
    }
    if (width > 2) {
        struct slice deadline = pack_next(&map->pack, offset);
        member.has_deadline = deadline.length > 0;
        memcpy(&member.deadline, deadline.data, deadline.length);
    }
    return member;
}

void member_map_pack(struct member_map *map, size_t offset, const struct member *member)
{
    struct slice score = {(const char *)&member->score, sizeof member->score};
    struct slice items[] = {
        member->name,
        has_scores(map) ? score : member->value,
        {(const char *)&member->deadline, member->has_deadline ? sizeof member->deadline : 0},
    };
    pack_insert(&map->pack, offset, items, member_map_width(map));
}

struct member member_map_decode(const struct member_map *map, const struct entry *entry)
{
    struct member member = {
        .name = entry_key(entry),
        .value = SLICE(""),
        .has_deadline = entry_has_deadline(entry),
        .deadline = entry->deadline,
    };
    read_payload(map, entry_string(entry), &member);
    return member;
}

void member_map_insert(struct member_map *map, struct entry *entry)
{
    struct member_table *table = map->table;
    table_insert(&table->entries, entry, table_hash(&table->entries, entry_key(entry)));
    table->entry_bytes += entry_footprint(entry);
    if (entry_has_deadline(entry)) {
        deadline_index_add(&table->deadlines, entry);
    }
}
