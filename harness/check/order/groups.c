/* Joins the frontiers of keys while an item ties them together, and parts them again. */
#include "harness/check/order/sweep.h"

enum {
    MOST_JOINED_PATHS = 64 /* past this, the larger side is widened into one path */
};

static struct group *group_new(struct sweep *sweep)
{
    struct group *group = NEW(struct group);
    group->paths.rules = &sweep->rules;
    return group;
}

static void group_free(struct group *group)
{
    ARRAY_FREE(&group->keys);
    ARRAY_FREE(&group->open);
    frontier_free(&group->paths);
    free(group);
}

static void add_key(struct sweep *sweep, struct group *group, int key)
{
    sweep->keys.items[key].group = group;
    sweep->keys.items[key].place = group->keys.count;
    ARRAY_PUSH(&group->keys, key);
}

struct key_state *sweep_key(struct sweep *sweep, int key)
{
    while (sweep->keys.count <= (size_t)key) {
        ARRAY_PUSH(&sweep->keys, (struct key_state){0});
    }
    struct key_state *state = &sweep->keys.items[key];
    if (state->group == NULL) {
        state->last_closed = INT64_MIN;
        add_key(sweep, group_new(sweep), key);
        ARRAY_PUSH(&sweep->met, key);
        versions_begin(sweep, key);
    }
    return state;
}

static void multiply(struct sweep *sweep, struct frontier *left, struct frontier *right)
{
    const struct frontier_rules *rules = &sweep->rules;
    if (left->count * right->count > MAX(MOST_JOINED_PATHS, rules->width)) {
        frontier_collapse(left->count > right->count ? left : right);
    }
    struct frontier *product = &sweep->outcomes;
    frontier_clear(product, left->key_count + right->key_count);
    for (size_t i = 0; i < left->count * right->count; i++) {
        const struct path *other = frontier_at(right, i % right->count);
        struct path *path = frontier_append(product, NULL);
        memcpy(path, frontier_at(left, i / right->count), path_size(left));
        for (size_t word = 0; word < 2 * rules->words; word++) {
            path_must(path)[word] |= path_must(other)[word];
        }
        memcpy(path_holdings(path, rules) + left->key_count, path_holdings(other, rules),
               right->key_count * sizeof(struct holding));
    }
    sweep->rules.steps += product->count;
    frontier_swap(left, product);
}

static void add_slot(struct group *group, struct slot *slot)
{
    size_t at = group->open.count;
    ARRAY_PUSH(&group->open, slot);
    for (; at > 0 && group->open.items[at - 1]->item > slot->item; at--) {
        group->open.items[at] = group->open.items[at - 1];
    }
    group->open.items[at] = slot;
    slot->group = group;
}

static void absorb(struct sweep *sweep, struct group *group, struct group *other)
{
    group_reveal(sweep, other);
    if (other->open.count > 0) {
        group_reveal(sweep, group);
    }
    multiply(sweep, &group->paths, &other->paths);
    ARRAY_EACH(key, &other->keys) {
        add_key(sweep, group, *key);
    }
    ARRAY_EACH(slot, &other->open) {
        add_slot(group, *slot);
    }
    group_free(other);
}

void groups_join(struct sweep *sweep, struct slot *slot)
{
    const struct unit *unit = slot->item->unit;
    if (slot->group == NULL && unit->key_count > 0) {
        slot->group = sweep_key(sweep, unit->keys[0])->group;
    } else if (slot->group == NULL) {
        slot->group = group_new(sweep);
        frontier_append(&slot->group->paths, NULL);
    }
    for (size_t i = 0; i < unit->key_count; i++) {
        struct group *other = sweep_key(sweep, unit->keys[i])->group;
        if (other != slot->group) {
            absorb(sweep, slot->group, other);
        }
    }
}

/* Moves a key out of `whole`, with the open items on it and all that those tie to it. */
static struct group *take_part(struct sweep *sweep, const struct group *whole, int first)
{
    struct group *part = group_new(sweep);
    add_key(sweep, part, first);
    for (size_t known = 0; known < part->keys.count;) {
        known = part->keys.count;
        ARRAY_EACH(slot, &whole->open) {
            const struct unit *unit = (*slot)->item->unit;
            bool is_tied = false;
            for (size_t i = 0; i < unit->key_count && (*slot)->group == whole; i++) {
                is_tied |= sweep->keys.items[unit->keys[i]].group == part;
            }
            for (size_t i = 0; i < unit->key_count && is_tied; i++) {
                if (sweep->keys.items[unit->keys[i]].group == whole) {
                    add_key(sweep, part, unit->keys[i]);
                }
            }
            if (is_tied) {
                add_slot(part, *slot);
            }
        }
    }
    return part;
}

static void project(struct sweep *sweep, const struct group *whole, struct group *part)
{
    const struct frontier_rules *rules = &sweep->rules;
    frontier_clear(&part->paths, part->keys.count);
    frontier_clear(&sweep->outcomes, part->keys.count);
    struct path *path = frontier_append(&sweep->outcomes, NULL);
    for (size_t i = 0; i < whole->paths.count; i++) {
        const struct path *from = frontier_at(&whole->paths, i);
        ARRAY_EACH(slot, &part->open) {
            size_t bit = (*slot)->item->slot;
            slots_put(path_must(path), bit, slots_have(path_must(from), bit));
            slots_put(path_may(path, rules), bit, slots_have(path_may(from, rules), bit));
        }
        for (size_t place = 0; place < whole->keys.count; place++) {
            const struct key_state *key = &sweep->keys.items[whole->keys.items[place]];
            if (key->group == part) {
                path_holdings(path, rules)[key->place] = path_holdings(from, rules)[place];
            }
        }
        frontier_add(&part->paths, path);
    }
}

void groups_split(struct sweep *sweep, struct group *group)
{
    if (group->keys.count == 1) {
        return;
    }
    ARRAY_EACH(key, &group->keys) {
        if (sweep->keys.items[*key].group == group) {
            project(sweep, group, take_part(sweep, group, *key));
        }
    }
    group_free(group);
}

void groups_clear(struct sweep *sweep)
{
    ARRAY_EACH(slot, &sweep->slots) {
        if (slot->item != NULL && slot->group->keys.count == 0) {
            group_free(slot->group);
        }
        slot->item = NULL;
    }
    ARRAY_EACH(key, &sweep->met) {
        struct key_state *state = &sweep->keys.items[*key];
        if (state->group != NULL && --state->group->keys.count == 0) {
            group_free(state->group);
        }
        ARRAY_FREE(&state->live);
        *state = (struct key_state){0};
    }
    sweep->met.count = 0;
}
