#include "store/digest.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "store/stream_group.h"
#include "store/stream_producer.h"
#include "store/view.h"

/* What is mixed counts in its order. */
static void mix(struct digest *digest, struct slice bytes)
{
    for (size_t i = 0; i < COUNT_OF(digest->lanes); i++) {
        digest->lanes[i] = XXH3_64bits_withSeed(bytes.data, bytes.length, digest->lanes[i] + i);
    }
}

static void mix_number(struct digest *digest, uint64_t number)
{
    uint64_t portable = htole64(number);
    mix(digest, (struct slice){(const char *)&portable, sizeof portable});
}

/* What is added counts in any order. */
static void add(struct digest *sum, struct digest part)
{
    for (size_t i = 0; i < COUNT_OF(sum->lanes); i++) {
        sum->lanes[i] += part.lanes[i];
    }
}

static void mix_deadline(struct digest *digest, struct wall_time deadline, enum digest_scope scope)
{
    mix_number(digest, scope == DIGEST_DEADLINES ? (uint64_t)deadline.ms : 0);
}

static struct digest digest_of_member(const struct member *member, size_t position,
                                      enum digest_scope scope)
{
    uint64_t score_bits;
    memcpy(&score_bits, &member->score, sizeof score_bits);
    struct digest digest = {0};
    mix_number(&digest, position);
    mix(&digest, member->name);
    mix(&digest, member->value);
    mix_number(&digest, score_bits);
    if (member->has_deadline) {
        mix_deadline(&digest, member->deadline, scope);
    }
    return digest;
}

static void mix_id(struct digest *digest, struct stream_id id)
{
    mix_number(digest, id.ms);
    mix_number(digest, id.sequence);
}

static void mix_group(struct digest *digest, const struct stream_group *group)
{
    mix(digest, group->named.name);
    mix_id(digest, group->last_delivered);
    mix_number(digest, (uint64_t)group->entries_read);
    NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
        mix(digest, consumer->named.name);
    }
    for (const struct pending_entry *pending = pending_from(group, NULL, STREAM_ID_LEAST);
         pending != NULL; pending = pending_next(pending, NULL)) {
        mix_id(digest, pending->id);
        mix(digest, pending->owner->named.name);
        mix_number(digest, (uint64_t)pending->delivered.ms);
        mix_number(digest, (uint64_t)pending->deliveries);
    }
}

static void mix_producers(struct digest *digest, const struct stream_producers *producers)
{
    mix_number(digest, (uint64_t)producers->window_seconds);
    mix_number(digest, (uint64_t)producers->window_size);
    NAME_TREE_EACH(producer, &producers->by_name, const struct stream_producer) {
        mix(digest, producer->named.name);
        LIST_EACH(receipt, &producer->by_age, struct receipt, in_age) {
            mix(digest, receipt->named.name);
            mix_id(digest, receipt->id);
        }
    }
}

static void mix_stream(struct digest *digest, const struct stream_value *stream)
{
    struct stream_walk walk = stream_value_walk(stream, STREAM_ID_LEAST, STREAM_ID_GREATEST, false);
    for (struct stream_entry entry; stream_walk_next(&walk, &entry);) {
        mix_id(digest, entry.id);
        mix_number(digest, entry.field_count);
        for (size_t i = 0; i < entry.field_count; i++) {
            struct slice name;
            struct slice value;
            stream_entry_take_field(&entry, &name, &value);
            mix(digest, name);
            mix(digest, value);
        }
    }
    mix_id(digest, stream->last_id);
    mix_id(digest, stream->greatest_deleted);
    mix_number(digest, stream->entries_added);
    NAME_TREE_EACH(group, &stream->groups, const struct stream_group) {
        mix_group(digest, group);
    }
    mix_producers(digest, &stream->producers);
}

struct digest digest_of_value(const struct entry *entry, enum digest_scope scope)
{
    struct digest digest = {0};
    mix_number(&digest, entry_type(entry));
    if (entry_type(entry) == VALUE_STRING) {
        mix(&digest, entry_string(entry));
        return digest;
    }
    if (entry_type(entry) == VALUE_STREAM) {
        mix_stream(&digest, stream_value_of(entry));
        return digest;
    }
    size_t position = 0;
    struct member_walk walk = view_walk(view_of_stored(entry_collection(entry)));
    for (struct member member; member_walk_next(&walk, &member);) {
        add(&digest, digest_of_member(&member, position, scope));
        position += entry_type(entry) == VALUE_LIST;
    }
    return digest;
}

struct digest digest_of_dataset(const struct dataset *dataset, enum digest_scope scope)
{
    struct digest sum = {0};
    for (unsigned db = 0; db < dataset->count; db++) {
        struct table_walk walk = {.table = &dataset->databases[db]->keys};
        for (const struct entry *entry; (entry = table_walk_next(&walk)) != NULL;) {
            struct digest digest = digest_of_value(entry, scope);
            mix_number(&digest, db);
            mix(&digest, entry_key(entry));
            if (entry_has_deadline(entry)) {
                mix_deadline(&digest, entry->deadline, scope);
            }
            add(&sum, digest);
        }
    }
    return sum;
}

struct slice digest_format(char text[DIGEST_TEXT_SIZE], struct digest digest)
{
    snprintf(text, DIGEST_TEXT_SIZE, "%016" PRIx64 "%016" PRIx64 "%08" PRIx32, digest.lanes[0],
             digest.lanes[1], (uint32_t)digest.lanes[2]);
    return (struct slice){text, DIGEST_TEXT_SIZE - 1};
}
