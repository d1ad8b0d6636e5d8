#include "store/hash.h"

#include "base/contract.h"
#include "store/member_map.h"

static void add_at(struct member_map *map, size_t offset, const struct member *field)
{
    if (field->has_deadline) {
        map->value.next_deadline.ms = MIN(map->value.next_deadline.ms, field->deadline.ms);
    }
    if (map->table == NULL) {
        member_map_pack(map, offset, field);
        return;
    }
    struct entry *entry = entry_new_string(field->name, field->value);
    if (field->has_deadline) {
        entry_set_deadline(entry, field->deadline);
    }
    member_map_insert(map, entry);
}

static void add(struct member_map *map, const struct member *field)
{
    add_at(map, map->pack.size, field);
}

static struct value *copy(const struct value *hash)
{
    return member_map_copy(hash, add);
}

static const struct value_ops hash_ops = {
    .type = VALUE_HASH,
    .count = member_map_count,
    .footprint = member_map_footprint,
    .next = member_map_next,
    .copy = copy,
    .free = member_map_free,
};

static struct member_map *map_of(const struct value *hash)
{
    REQUIRE(hash->ops == &hash_ops);
    return member_map_of(hash);
}

struct value *hash_new(uint64_t seed)
{
    return &member_map_new(&hash_ops, ENCODING_LISTPACK, seed)->value;
}

static void make_room_for_deadlines(struct member_map *map)
{
    if (map->value.encoding == ENCODING_LISTPACK) {
        member_map_recode(map, ENCODING_LISTPACK_WITH_DEADLINES, add);
    }
}

/* After a deadline has gone. Only a large hash is left early, and only while it has deadlines. */
static void settle_next_deadline(struct member_map *map)
{
    if (map->value.next_deadline.ms != NO_NEXT_DEADLINE.ms &&
        (map->table == NULL || map->table->deadlines.count == 0)) {
        hash_refresh_next_deadline(&map->value);
    }
}

bool hash_put(struct value *hash, const struct member *field, const struct encoding_limits *limits)
{
    struct member_map *map = map_of(hash);
    if (field->has_deadline) {
        make_room_for_deadlines(map);
    }
    struct member_place place = member_map_locate(map, field->name);
    if (place.found) {
        member_map_remove_at(map, place);
        settle_next_deadline(map);
    }
    if (map->table == NULL && !member_map_fits(map, field, limits->hash_max_listpack_entries,
                                               limits->hash_max_listpack_value)) {
        member_map_recode(map, ENCODING_HASHTABLE, add);
    }
    add_at(map, place.offset, field);
    return !place.found;
}

bool hash_remove(struct value *hash, struct slice name)
{
    bool removed = member_map_remove(map_of(hash), name);
    settle_next_deadline(map_of(hash));
    return removed;
}

/* NULL clears it. */
static void change_deadline(struct member_map *map, struct slice name,
                            const struct wall_time *deadline)
{
    struct member_place place = member_map_locate(map, name);
    REQUIRE(place.found);
    if (place.entry == NULL) {
        struct slice item = {(const char *)deadline, deadline != NULL ? sizeof *deadline : 0};
        pack_next(&map->pack, &place.offset);
        pack_next(&map->pack, &place.offset);
        pack_remove(&map->pack, place.offset, 1);
        pack_insert(&map->pack, place.offset, &item, 1);
        return;
    }
    if (entry_has_deadline(place.entry)) {
        deadline_index_remove(&map->table->deadlines, place.entry);
        place.entry->has_deadline = false;
    }
    if (deadline != NULL) {
        entry_set_deadline(place.entry, *deadline);
        deadline_index_add(&map->table->deadlines, place.entry);
    }
}

void hash_set_deadline(struct value *hash, struct slice name, struct wall_time deadline)
{
    make_room_for_deadlines(map_of(hash));
    change_deadline(map_of(hash), name, &deadline);
    hash->next_deadline.ms = MIN(hash->next_deadline.ms, deadline.ms);
}

void hash_clear_deadline(struct value *hash, struct slice name)
{
    if (hash->encoding != ENCODING_LISTPACK) {
        change_deadline(map_of(hash), name, NULL);
        settle_next_deadline(map_of(hash));
    }
}

size_t hash_deadline_count(const struct value *hash)
{
    return value_count(hash) - view_count((struct view){hash, NO_NEXT_DEADLINE});
}

size_t hash_list_expired(const struct value *hash, struct wall_time now,
                         struct slice names[HASH_EXPIRED_BATCH])
{
    const struct member_map *map = map_of(hash);
    size_t count = 0;
    if (map->table != NULL) {
        struct entry *expired[HASH_EXPIRED_BATCH];
        count =
            deadline_index_list_expired(&map->table->deadlines, now, expired, COUNT_OF(expired));
        for (size_t i = 0; i < count; i++) {
            names[i] = entry_key(expired[i]);
        }
    }
    for (size_t offset = 0; offset < map->pack.size && count < HASH_EXPIRED_BATCH;) {
        struct member field = member_map_unpack(map, &offset);
        if (view_hides((struct view){hash, now}, &field)) {
            names[count++] = field.name;
        }
    }
    return count;
}

void hash_refresh_next_deadline(struct value *hash)
{
    const struct member_map *map = map_of(hash);
    const struct entry *earliest =
        map->table == NULL ? NULL : deadline_index_earliest(&map->table->deadlines);
    hash->next_deadline = earliest == NULL ? NO_NEXT_DEADLINE : earliest->deadline;
    for (size_t offset = 0; offset < map->pack.size;) {
        struct member field = member_map_unpack(map, &offset);
        if (field.has_deadline) {
            hash->next_deadline.ms = MIN(hash->next_deadline.ms, field.deadline.ms);
        }
    }
}
