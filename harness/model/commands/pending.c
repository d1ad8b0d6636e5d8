#include "harness/model/commands/pending.h"

bool group_find(struct execution *run, struct slice key, struct slice name,
                struct group_draft *draft)
{
    draft->key = key_known(run, key);
    const struct consumer_group *group = names_find(draft_of(draft->key).state.groups, name);
    draft->group = group != NULL ? *group : (struct consumer_group){.element.name = name};
    return group != NULL;
}

struct group_draft group_open(struct execution *run, struct slice key, struct slice name)
{
    struct group_draft draft;
    if (!group_find(run, key, name, &draft)) {
        stop_with_error(run, "NOGROUP No such key or consumer group");
    }
    return draft;
}

struct group_draft take_group(struct execution *run)
{
    struct slice key = take_arg(run);
    return group_open(run, key, take_arg(run));
}

void group_write(struct execution *run, const struct group_draft *draft)
{
    const struct consumer_group *edited = &draft->group;
    uint64_t hash =
        hash_mix(hash_mix(edited->last.ms, edited->last.sequence), rope_hash(edited->pending));
    hash = text_hash(hash, edited->element.name);
    struct stream_draft stream = draft_of(draft->key);
    const struct consumer_group *old = names_find(stream.state.groups, edited->element.name);
    if (old == NULL || old->element.item.hash != hash) {
        struct consumer_group *group = POOL_TAKE(run->kept, struct consumer_group, 1);
        *group = *edited;
        group->element.item.hash = hash;
        stream.state.groups = names_put(run->kept, stream.state.groups, group);
        draft_write(run, draft->key, &stream);
    }
}

const struct pending_entry *group_find_pending(const struct group_draft *draft, struct entry_id id)
{
    char packed[PACKED_ID_SIZE];
    return names_find(draft->group.pending, entry_id_pack(id, packed));
}

static uint64_t owner_hash(struct entry_id id, struct slice consumer)
{
    return text_hash(hash_mix(id.ms, id.sequence), consumer);
}

static uint64_t mix_range(uint64_t hash, struct range range)
{
    return hash_mix(hash_mix(hash, (uint64_t)range.low), (uint64_t)range.high);
}

void group_put_pending(struct execution *run, struct group_draft *draft, struct entry_id id,
                       struct slice consumer, struct range deliveries, struct range delivered_ms)
{
    const struct pending_entry *old = group_find_pending(draft, id);
    struct pending_entry *entry = POOL_TAKE(run->kept, struct pending_entry, 1);
    *entry = (struct pending_entry){id_element(run, id), deliveries, delivered_ms};
    entry->element.value = consumer;
    entry->element.item.hash =
        mix_range(mix_range(owner_hash(id, consumer), deliveries), delivered_ms);
    draft->group.pending = names_put(run->kept, draft->group.pending, entry);
    draft->group.owners_hash += owner_hash(id, consumer);
    draft->group.owners_hash -= old != NULL ? owner_hash(id, old->element.value) : 0;
}

bool group_remove_pending(struct execution *run, struct group_draft *draft, struct entry_id id)
{
    const struct pending_entry *old = group_find_pending(draft, id);
    if (old != NULL) {
        draft->group.pending = names_remove(run->kept, draft->group.pending, old->element.name);
        draft->group.owners_hash -= owner_hash(id, old->element.value);
    }
    return old != NULL;
}

struct range pending_now(const struct execution *run)
{
    struct range wall = run->attempt->request->wall;
    return (struct range){MAX(wall.low, -FAR_AWAY), MIN(wall.high, FAR_AWAY)};
}

struct range pending_idle_ms(const struct execution *run, const struct pending_entry *entry)
{
    struct range now = pending_now(run);
    return (struct range){MAX(now.low - entry->delivered_ms.high, 0),
                          MAX(now.high - entry->delivered_ms.low, 0)};
}

bool pending_is_idle(struct execution *run, const struct pending_entry *entry, int64_t least_ms,
                     const struct resp_value *shown)
{
    struct range idle = pending_idle_ms(run, entry);
    if (idle.low >= least_ms || idle.high < least_ms || !shown_is_list(shown)) {
        return choose_whether(run, idle.high >= least_ms, idle.low < least_ms);
    }
    struct slice id = id_show(run, entry_id_unpack(entry->element.name)).text;
    for (size_t i = 0; i < shown->count; i++) {
        const struct resp_value *item = &shown->items[i];
        if (slice_equal(id, item->count > 0 ? item->items[0].text : item->text)) {
            return true;
        }
    }
    return false;
}
