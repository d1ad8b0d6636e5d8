#include "store/stream_group.h"

#include "base/alloc.h"
#include "store/footprint.h"

static struct pending_entry *pending_of(const struct tree_node *node, bool is_in_consumer)
{
    if (node == NULL) {
        return NULL;
    }
    return is_in_consumer ? CONTAINER_OF(node, struct pending_entry, in_consumer)
                          : CONTAINER_OF(node, struct pending_entry, in_group);
}

struct search {
    struct stream_id id;
    bool is_in_consumer;
};

static bool is_before(const struct tree_node *node, const void *target)
{
    const struct search *search = target;
    return stream_id_before(pending_of(node, search->is_in_consumer)->id, search->id);
}

static struct tree_node *last_before(const struct tree *tree, struct stream_id id,
                                     bool is_in_consumer)
{
    return tree_partition(tree, is_before, &(struct search){id, is_in_consumer});
}

struct pending_entry *pending_from(const struct stream_group *group,
                                   const struct stream_consumer *consumer, struct stream_id first)
{
    const struct tree *tree = consumer != NULL ? &consumer->pending : &group->pending;
    const struct tree_node *before = last_before(tree, first, consumer != NULL);
    return pending_of(before != NULL ? tree_next(before) : tree_first(tree), consumer != NULL);
}

struct pending_entry *pending_next(const struct pending_entry *pending,
                                   const struct stream_consumer *consumer)
{
    return pending_of(tree_next(consumer != NULL ? &pending->in_consumer : &pending->in_group),
                      consumer != NULL);
}

struct pending_entry *pending_find(const struct stream_group *group, struct stream_id id)
{
    struct pending_entry *pending = pending_from(group, NULL, id);
    return pending != NULL && stream_id_equal(pending->id, id) ? pending : NULL;
}

struct pending_entry *pending_assign(struct stream_value *stream, struct stream_group *group,
                                     struct stream_consumer *owner, struct stream_id id)
{
    struct pending_entry *pending = pending_find(group, id);
    if (pending != NULL) {
        tree_remove(&pending->owner->pending, &pending->in_consumer);
    } else {
        pending = NEW(struct pending_entry);
        pending->id = id;
        tree_insert_after(&group->pending, last_before(&group->pending, id, false),
                          &pending->in_group);
        stream->footprint += footprint_of(sizeof *pending);
    }
    pending->owner = owner;
    tree_insert_after(&owner->pending, last_before(&owner->pending, id, true),
                      &pending->in_consumer);
    return pending;
}

static void forget(struct stream_value *stream, struct stream_group *group,
                   struct pending_entry *pending)
{
    tree_remove(&pending->owner->pending, &pending->in_consumer);
    tree_remove(&group->pending, &pending->in_group);
    stream->footprint -= footprint_of(sizeof *pending);
    free(pending);
}

bool pending_remove(struct stream_value *stream, struct stream_group *group, struct stream_id id)
{
    struct pending_entry *pending = pending_find(group, id);
    if (pending == NULL) {
        return false;
    }
    forget(stream, group, pending);
    return true;
}

struct stream_consumer *stream_consumer_add(struct stream_value *stream, struct stream_group *group,
                                            struct slice name, struct wall_time now)
{
    struct stream_consumer *consumer =
        name_tree_add(&group->consumers, name, sizeof *consumer, &stream->footprint);
    consumer->seen = now;
    consumer->active = NEVER_ACTIVE;
    return consumer;
}

void stream_consumer_delete(struct stream_value *stream, struct stream_group *group,
                            struct stream_consumer *consumer)
{
    while (consumer->pending.root != NULL) {
        forget(stream, group, pending_of(tree_first(&consumer->pending), true));
    }
    name_tree_delete(&group->consumers, &consumer->named, &stream->footprint);
}

struct stream_group *stream_group_add(struct stream_value *stream, struct slice name)
{
    struct stream_group *group =
        name_tree_add(&stream->groups, name, sizeof *group, &stream->footprint);
    group->entries_read = COUNT_UNKNOWN;
    group->nobody.named.name = SLICE("");
    return group;
}

void stream_group_delete(struct stream_value *stream, struct stream_group *group)
{
    while (group->pending.root != NULL) {
        forget(stream, group, pending_of(tree_first(&group->pending), false));
    }
    while (group->consumers.root != NULL) {
        stream_consumer_delete(stream, group, name_tree_first(&group->consumers));
    }
    name_tree_delete(&stream->groups, &group->named, &stream->footprint);
}

static void copy_pending(const struct stream_consumer *from, struct stream_value *stream,
                         struct stream_group *group, struct stream_consumer *owner)
{
    for (const struct pending_entry *each = pending_of(tree_first(&from->pending), true);
         each != NULL; each = pending_next(each, from)) {
        struct pending_entry *copy = pending_assign(stream, group, owner, each->id);
        copy->delivered = each->delivered;
        copy->deliveries = each->deliveries;
    }
}

void stream_groups_copy(const struct stream_value *from, struct stream_value *to)
{
    NAME_TREE_EACH(group, &from->groups, const struct stream_group) {
        struct stream_group *copy = stream_group_add(to, group->named.name);
        copy->last_delivered = group->last_delivered;
        copy->entries_read = group->entries_read;
        copy_pending(&group->nobody, to, copy, &copy->nobody);
        NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
            struct stream_consumer *owner =
                stream_consumer_add(to, copy, consumer->named.name, consumer->seen);
            owner->active = consumer->active;
            copy_pending(consumer, to, copy, owner);
        }
    }
}

bool stream_groups_hold(const struct stream_value *stream, struct stream_id id)
{
    NAME_TREE_EACH(group, &stream->groups, const struct stream_group) {
        if (pending_find(group, id) != NULL) {
            return true;
        }
    }
    return false;
}

bool stream_groups_let_go(struct stream_value *stream, struct stream_id id,
                          enum stream_references references)
{
    if (references == REFERENCES_KEEP) {
        return true;
    }
    NAME_TREE_EACH(group, &stream->groups, struct stream_group) {
        if (references == REFERENCES_DELETE) {
            pending_remove(stream, group, id);
        } else if (stream_id_before(group->last_delivered, id) || pending_find(group, id) != NULL) {
            return false;
        }
    }
    return true;
}

/* Whether an entry at or after `id` was deleted, so that counting from there would be wrong. */
static bool has_gap_from(const struct stream_value *stream, struct stream_id id)
{
    return stream->length > 0 && !stream_id_equal(stream->greatest_deleted, STREAM_ID_LEAST) &&
           !stream_id_before(stream->greatest_deleted, id);
}

int64_t stream_count_up_to(const struct stream_value *stream, struct stream_id id)
{
    int64_t added = (int64_t)stream->entries_added;
    if (added == 0 || (stream->length == 0 && !stream_id_before(stream->last_id, id))) {
        return added;
    }
    if (stream_id_before(STREAM_ID_LEAST, id) && stream_id_before(id, stream->greatest_deleted)) {
        return COUNT_UNKNOWN;
    }
    if (stream_id_equal(id, stream->last_id)) {
        return added;
    }
    struct stream_id oldest = stream_value_oldest(stream);
    if (stream_id_before(oldest, id) || has_gap_from(stream, oldest)) {
        return COUNT_UNKNOWN;
    }
    return (int64_t)(stream->entries_added - stream->length + stream_id_equal(id, oldest));
}

void stream_group_advance(const struct stream_value *stream, struct stream_group *group,
                          struct stream_id id)
{
    bool missed_nothing = group->entries_read != COUNT_UNKNOWN && group->entries_read < INT64_MAX &&
                          !stream_id_before(group->last_delivered, stream_value_oldest(stream)) &&
                          !has_gap_from(stream, group->last_delivered);
    group->entries_read = missed_nothing ? group->entries_read + 1 : stream_count_up_to(stream, id);
    group->last_delivered = id;
}

int64_t stream_group_lag(const struct stream_value *stream, const struct stream_group *group)
{
    struct stream_id oldest = stream_value_oldest(stream);
    if (stream->length == 0 ||
        (stream_id_before(group->last_delivered, oldest) && !has_gap_from(stream, oldest))) {
        return (int64_t)stream->length;
    }
    int64_t read = group->entries_read;
    if (read == COUNT_UNKNOWN || has_gap_from(stream, group->last_delivered)) {
        read = stream_count_up_to(stream, group->last_delivered);
    }
    return read == COUNT_UNKNOWN ? read : (int64_t)(stream->entries_added - (uint64_t)read);
}
