#include "store/view.h"

#include "base/contract.h"
#include "store/member_map.h"

static size_t count_hidden(struct view view)
{
    if (view.value->next_deadline.ms >= view.horizon.ms) {
        return 0;
    }
    const struct member_map *map = member_map_of(view.value);
    if (map->table != NULL) {
        return deadline_index_count_expired(&map->table->deadlines, view.horizon).count;
    }
    size_t hidden = 0;
    for (size_t offset = 0; offset < map->pack.size;) {
        struct member member = member_map_unpack(map, &offset);
        hidden += view_hides(view, &member);
    }
    return hidden;
}

size_t view_count(struct view view)
{
    return view.value == NULL ? 0 : value_count(view.value) - count_hidden(view);
}

bool member_walk_next(struct member_walk *walk, struct member *member)
{
    while (walk->view.value != NULL && walk->view.value->ops->next(walk, member)) {
        if (!view_hides(walk->view, member)) {
            return true;
        }
    }
    return false;
}

/* NULL for a view of nothing, or of a compact map. */
static const struct table *table_of(struct view view)
{
    if (view.value == NULL) {
        return NULL;
    }
    REQUIRE(view.value->ops->type != VALUE_LIST);
    const struct member_table *table = member_map_of(view.value)->table;
    return table == NULL ? NULL : &table->entries;
}

bool view_find(struct view view, struct slice name, struct member *member)
{
    if (view.value == NULL) {
        return false;
    }
    REQUIRE(view.value->ops->type != VALUE_LIST);
    const struct member_map *map = member_map_of(view.value);
    struct member_place place = member_map_locate(map, name);
    if (!place.found) {
        return false;
    }
    *member = member_map_at(map, place);
    return !view_hides(view, member);
}

static void gather_all(struct view view, member_array *members)
{
    struct member_walk walk = view_walk(view);
    for (struct member member; member_walk_next(&walk, &member);) {
        ARRAY_PUSH(members, member);
    }
}

struct gathering {
    struct view view;
    member_array *members;
};

static void gather_if_visible(void *context, struct entry *entry)
{
    struct gathering *gathering = context;
    struct member member = member_map_decode(member_map_of(gathering->view.value), entry);
    if (!view_hides(gathering->view, &member)) {
        ARRAY_PUSH(gathering->members, member);
    }
}

uint32_t view_scan(struct view view, uint32_t cursor, member_array *found)
{
    const struct table *table = table_of(view);
    if (table == NULL) {
        gather_all(view, found);
        return 0;
    }
    return table_scan(table, cursor, gather_if_visible, &(struct gathering){view, found});
}

/* Probing beats a list of everything when few are wanted and most probes will succeed. */
static bool suits_probing(struct view view, size_t count)
{
    const struct table *table = table_of(view);
    return table != NULL && count < table->count / 4 && count_hidden(view) <= table->count / 2;
}

void view_pick_distinct(struct view view, struct random *random, size_t count, member_array *picked)
{
    size_t first = picked->count;
    if (suits_probing(view, count)) {
        struct table seen = {.seed = table_of(view)->seed};
        while (picked->count - first < count) {
            struct entry *entry = table_random(table_of(view), random);
            if (table_find(&seen, entry_key(entry)) == NULL) {
                table_insert(&seen, entry, table_hash(&seen, entry_key(entry)));
                gather_if_visible(&(struct gathering){view, picked}, entry);
            }
        }
        table_clear(&seen, NULL);
        return;
    }
    gather_all(view, picked);
    if (count >= picked->count - first) {
        return;
    }
    for (size_t i = first; i < first + count; i++) {
        size_t chosen = i + random_below(random, picked->count - i);
        struct member displaced = picked->items[i];
        picked->items[i] = picked->items[chosen];
        picked->items[chosen] = displaced;
    }
    picked->count = first + count;
}

void view_pick_any(struct view view, struct random *random, size_t count, member_array *picked)
{
    size_t end = picked->count + count;
    if (suits_probing(view, count)) {
        while (picked->count < end) {
            gather_if_visible(&(struct gathering){view, picked},
                              table_random(table_of(view), random));
        }
        return;
    }
    member_array all = {0};
    gather_all(view, &all);
    while (all.count > 0 && picked->count < end) {
        ARRAY_PUSH(picked, all.items[random_below(random, all.count)]);
    }
    ARRAY_FREE(&all);
}
