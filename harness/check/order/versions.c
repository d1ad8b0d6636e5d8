/* Records on the timeline each value that a sweep gives a key, and until when a path held it. */
#include "harness/check/order/sweep.h"
#include "harness/check/states/holdings.h"

enum {
    MOST_RESULTS = 32 /* of one item on one key; past this, it may have left anything */
};

void versions_begin(struct sweep *sweep, int key)
{
    struct key_state *state = &sweep->keys.items[key];
    timeline_inherit(sweep->checking, sweep->timeline, key);
    version_array *versions = timeline_versions(sweep->timeline, key);
    size_t count = 0;
    frontier_clear(&state->group->paths, 1);
    for (; count < versions->count && versions->items[count]->from == INHERITED; count++) {
        struct version *version = versions->items[count];
        *path_holdings(frontier_append(&state->group->paths, NULL), &sweep->rules) =
            (struct holding){version->value, version};
        if (sweep->keeps_versions) {
            version->until = INT64_MAX;
            ARRAY_PUSH(&state->live, (struct live_version){version, NULL});
        }
    }
    /* It takes the place of any earlier sweep's. */
    versions->count = sweep->keeps_versions ? count : versions->count;
}

static struct version *add_version(struct sweep *sweep, int key, const struct item *writer,
                                   struct version content)
{
    struct version *version = ARENA_NEW(&sweep->checking->facts.arena, struct version, 1);
    *version = content;
    version->timeline = sweep->timeline;
    version->until = INT64_MAX;
    if (sweep->keeps_versions) {
        ARRAY_PUSH(timeline_versions(sweep->timeline, key), version);
        ARRAY_PUSH(&sweep->keys.items[key].live, (struct live_version){version, writer});
    }
    return version;
}

struct holding versions_write(struct sweep *sweep, struct slot *slot, int key,
                              const struct model_value *value)
{
    size_t count = 0;
    ARRAY_EACH(written, &slot->written) {
        const struct version *version = written->version;
        if (written->key != key) {
            continue;
        }
        if (!sweep->keeps_versions || model_value_covers(version->value, value)) {
            return (struct holding){value, version};
        }
        count++;
    }
    struct version content = {.value = count < MOST_RESULTS ? value : model_anything(),
                              .writer = slot->item->unit,
                              .from = slot->item->opens};
    struct version *version = add_version(sweep, key, slot->item, content);
    ARRAY_PUSH(&slot->written, (struct written){key, version});
    return (struct holding){value, version};
}

static bool is_held(const struct sweep *sweep, const struct key_state *key,
                    const struct version *version)
{
    const struct frontier *paths = &key->group->paths;
    for (size_t i = 0; i < paths->count; i++) {
        if (path_holdings(frontier_at(paths, i), &sweep->rules)[key->place].version == version) {
            return true;
        }
    }
    return false;
}

static void settle_doubt(struct sweep *sweep, int number, const struct item *closed)
{
    struct key_state *key = &sweep->keys.items[number];
    bool is_in_doubt = is_held(sweep, key, NULL);
    if (is_in_doubt && key->doubt == NULL) {
        struct version content = {.value = model_anything(), .from = closed->opens};
        ARRAY_EACH(slot, &key->group->open) {
            content.from = MIN(content.from, (*slot)->item->opens);
        }
        key->doubt = add_version(sweep, number, NULL, content);
        key->live.count--;
    } else if (!is_in_doubt && key->doubt != NULL) {
        key->doubt->until = closed->closes;
        key->doubt = NULL;
    }
}

void versions_settle(struct sweep *sweep, const struct slot *slot)
{
    const struct item *closed = slot->item;
    /* At the offset of a write, the value before it is gone. At its time, it need not be. */
    int64_t until = closed->closes - (sweep->timeline->link != NO_LINK);
    ARRAY_EACH(number, &slot->group->keys) {
        struct key_state *key = &sweep->keys.items[*number];
        size_t kept = 0;
        settle_doubt(sweep, *number, closed);
        ARRAY_EACH(live, &key->live) {
            live->writer = live->writer == closed ? NULL : live->writer;
            if (live->writer != NULL || is_held(sweep, key, live->version)) {
                key->live.items[kept++] = *live;
            } else {
                live->version->until = until;
            }
        }
        key->live.count = kept;
    }
}
