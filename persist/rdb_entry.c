#include "persist/rdb_entry.h"

#include "persist/rdb_stream_writer.h"
#include "store/hash.h"

bool entry_has_field_deadlines(const struct entry *entry)
{
    return entry_type(entry) == VALUE_HASH && hash_deadline_count(entry_collection(entry)) > 0;
}

enum rdb_version rdb_version_for(const struct entry *entry)
{
    if (entry_type(entry) == VALUE_STREAM) {
        return rdb_stream_version(stream_value_of(entry));
    }
    return entry_has_field_deadlines(entry) ? RDB_VERSION_FIELD_TTLS : RDB_VERSION_PORTABLE;
}

static enum rdb_type type_of(const struct entry *entry, enum rdb_version version)
{
    static const enum rdb_type plain_types[] = {
        [VALUE_STRING] = RDB_TYPE_STRING, [VALUE_LIST] = RDB_TYPE_LIST,
        [VALUE_SET] = RDB_TYPE_SET,       [VALUE_SORTED_SET] = RDB_TYPE_ZSET,
        [VALUE_HASH] = RDB_TYPE_HASH,
    };
    if (entry_type(entry) == VALUE_STREAM) {
        return rdb_stream_type(version);
    }
    if (!entry_has_field_deadlines(entry) || version < RDB_VERSION_FIELD_TTLS) {
        return plain_types[entry_type(entry)];
    }
    return version == RDB_VERSION_VALKEY ? RDB_TYPE_VALKEY_HASH_TTLS : RDB_TYPE_HASH_TTLS;
}

void rdb_put_type(struct rdb_encoder *encoder, const struct entry *entry, enum rdb_version version)
{
    rdb_put_byte(encoder, type_of(entry, version));
}

/* Not the hash's own next_deadline, which may be early: equal data should give equal bytes. */
static uint64_t earliest_deadline(struct view fields)
{
    uint64_t earliest = FIELD_MAX_DEADLINE_MS;
    struct member_walk walk = view_walk(fields);
    for (struct member field; member_walk_next(&walk, &field);) {
        if (field.has_deadline) {
            earliest = MIN(earliest, rdb_stored_deadline(field.deadline));
        }
    }
    return earliest;
}

static void put_member(struct rdb_encoder *encoder, enum rdb_type type, const struct member *member,
                       uint64_t earliest)
{
    uint64_t deadline = rdb_stored_deadline(member->deadline);
    if (type == RDB_TYPE_HASH_TTLS) {
        rdb_put_length(encoder, member->has_deadline ? deadline - earliest + 1 : 0);
    }
    rdb_put_string(encoder, member->name);
    if (type == RDB_TYPE_ZSET) {
        rdb_put_score(encoder, member->score);
    } else if (type != RDB_TYPE_LIST && type != RDB_TYPE_SET) {
        rdb_put_string(encoder, member->value);
    }
    if (type == RDB_TYPE_VALKEY_HASH_TTLS) {
        rdb_put_fixed(encoder, member->has_deadline ? deadline : (uint64_t)RDB_NO_DEADLINE, 8);
    }
}

void rdb_put_value(struct rdb_encoder *encoder, struct visible_entry visible,
                   enum rdb_version version)
{
    if (entry_type(visible.entry) == VALUE_STRING) {
        rdb_put_string(encoder, entry_string(visible.entry));
        return;
    }
    if (entry_type(visible.entry) == VALUE_STREAM) {
        rdb_put_stream(encoder, stream_value_of(visible.entry), version);
        return;
    }
    enum rdb_type type = type_of(visible.entry, version);
    uint64_t earliest = 0;
    if (type == RDB_TYPE_HASH_TTLS) {
        earliest = earliest_deadline(visible.members);
        rdb_put_fixed(encoder, earliest, 8);
    }
    rdb_put_length(encoder, view_count(visible.members));
    struct member_walk walk = view_walk(visible.members);
    for (struct member member; member_walk_next(&walk, &member);) {
        put_member(encoder, type, &member, earliest);
    }
}
