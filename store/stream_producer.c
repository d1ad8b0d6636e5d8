#include "store/stream_producer.h"

static struct receipt *oldest_of(const struct stream_producer *producer)
{
    return LIST_ITEM(producer->by_age.first, struct receipt, in_age);
}

/* Returns whether the producer is still there. */
static bool forget(struct stream_value *stream, struct stream_producer *producer,
                   struct receipt *receipt)
{
    list_remove(&producer->by_age, &receipt->in_age);
    name_tree_delete(&producer->receipts, &receipt->named, &stream->footprint);
    if (producer->by_age.count > 0) {
        return true;
    }
    name_tree_delete(&stream->producers.by_name, &producer->named, &stream->footprint);
    return false;
}

const struct receipt *receipt_find(const struct stream_value *stream, struct slice producer,
                                   struct slice message)
{
    const struct stream_producer *found = name_tree_find(&stream->producers.by_name, producer);
    return found == NULL ? NULL : name_tree_find(&found->receipts, message);
}

void receipt_add(struct stream_value *stream, struct slice producer, struct slice message,
                 struct stream_id id)
{
    struct stream_producer *sender = name_tree_find(&stream->producers.by_name, producer);
    if (sender == NULL) {
        sender =
            name_tree_add(&stream->producers.by_name, producer, sizeof *sender, &stream->footprint);
    }
    struct receipt *receipt = name_tree_find(&sender->receipts, message);
    if (receipt == NULL) {
        receipt = name_tree_add(&sender->receipts, message, sizeof *receipt, &stream->footprint);
    }
    receipt->id = id;
    list_remove(&sender->by_age, &receipt->in_age);
    list_append(&sender->by_age, &receipt->in_age);
    if (sender->by_age.count > (size_t)stream->producers.window_size) {
        forget(stream, sender, oldest_of(sender));
    }
    stream->producers.receipts_added++;
}

void stream_producers_prune(struct stream_value *stream)
{
    const struct tree *producers = &stream->producers.by_name;
    size_t count = tree_count(producers);
    if (count == 0) {
        return;
    }
    struct stream_producer *producer =
        (struct stream_producer *)tree_at(producers, stream->entries_added % count);
    bool is_there = true;
    while (is_there && !receipt_counts(stream, oldest_of(producer), stream->last_id.ms)) {
        is_there = forget(stream, producer, oldest_of(producer));
    }
}

void stream_producers_clear(struct stream_value *stream)
{
    for (struct stream_producer *producer;
         (producer = name_tree_first(&stream->producers.by_name)) != NULL;) {
        forget(stream, producer, oldest_of(producer));
    }
}

void stream_producers_copy(const struct stream_value *from, struct stream_value *to)
{
    to->producers = from->producers;
    to->producers.by_name = (struct tree){0};
    NAME_TREE_EACH(producer, &from->producers.by_name, const struct stream_producer) {
        LIST_EACH(receipt, &producer->by_age, struct receipt, in_age) {
            receipt_add(to, producer->named.name, receipt->named.name, receipt->id);
        }
    }
    to->producers.receipts_added = from->producers.receipts_added;
}
