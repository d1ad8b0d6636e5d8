#include "store/set.h"

#include "base/contract.h"
#include "base/number.h"
#include "store/member_map.h"

/* Compares two integers by their canonical text. */
static bool is_smaller(struct slice a, struct slice b)
{
    bool a_is_negative = a.data[0] == '-';
    if (a_is_negative != (b.data[0] == '-')) {
        return a_is_negative;
    }
    int order = a.length != b.length ? COMPARE(a.length, b.length) : slice_compare(a, b);
    return a_is_negative ? order > 0 : order < 0;
}

/* Clients have come to rely on small sets of integers being sorted. */
static size_t offset_in_order(const struct pack *pack, struct slice integer)
{
    size_t offset = pack->size;
    for (size_t before = offset; before > 0; offset = before) {
        if (is_smaller(pack_previous(pack, &before), integer)) {
            break;
        }
    }
    return offset;
}

static void add(struct member_map *map, const struct member *member)
{
    if (map->table != NULL) {
        member_map_insert(map, entry_new_string(member->name, SLICE("")));
    } else if (map->value.encoding == ENCODING_INTSET) {
        member_map_pack(map, offset_in_order(&map->pack, member->name), member);
    } else {
        member_map_pack(map, map->pack.size, member);
    }
}

static struct value *copy(const struct value *set)
{
    return member_map_copy(set, add);
}

static const struct value_ops set_ops = {
    .type = VALUE_SET,
    .count = member_map_count,
    .footprint = member_map_footprint,
    .next = member_map_next,
    .copy = copy,
    .free = member_map_free,
};

struct value *set_new(uint64_t seed)
{
    return &member_map_new(&set_ops, ENCODING_INTSET, seed)->value;
}

static enum encoding encoding_with(const struct member_map *map, const struct member *member,
                                   const struct encoding_limits *limits)
{
    int64_t integer;
    if (map->value.encoding == ENCODING_INTSET && parse_int64(member->name, &integer) &&
        member_map_fits(map, member, limits->set_max_intset_entries, NUMBER_TEXT_SIZE)) {
        return ENCODING_INTSET;
    }
    bool fits = map->table == NULL && member_map_fits(map, member, limits->set_max_listpack_entries,
                                                      limits->set_max_listpack_value);
    return fits ? ENCODING_LISTPACK : ENCODING_HASHTABLE;
}

bool set_add(struct value *set, struct slice name, const struct encoding_limits *limits)
{
    REQUIRE(set->ops == &set_ops);
    struct member_map *map = member_map_of(set);
    if (member_map_locate(map, name).found) {
        return false;
    }
    struct member member = {.name = name};
    enum encoding encoding = encoding_with(map, &member, limits);
    if (encoding != set->encoding) {
        member_map_recode(map, encoding, add);
    }
    add(map, &member);
    return true;
}

bool set_remove(struct value *set, struct slice name)
{
    REQUIRE(set->ops == &set_ops);
    return member_map_remove(member_map_of(set), name);
}
