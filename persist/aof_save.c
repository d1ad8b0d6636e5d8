#include "persist/aof_save.h"

#include "persist/payload.h"
#include "persist/snapshot_walk.h"
#include "proto/encode.h"

enum {
    MEMBERS_PER_COMMAND = 64
};

static const struct {
    const char *command;
    size_t arguments_per_member;
} adders[] = {
    [VALUE_LIST] = {"RPUSH", 1},
    [VALUE_SET] = {"SADD", 1},
    [VALUE_SORTED_SET] = {"ZADD", 2},
    [VALUE_HASH] = {"HSET", 2},
};

static void put_member(struct buffer *out, enum value_type type, const struct member *member)
{
    char score[NUMBER_TEXT_SIZE];
    if (type == VALUE_SORTED_SET) {
        resp_append_bulk(out, format_double(score, member->score));
    }
    resp_append_bulk(out, member->name);
    if (type == VALUE_HASH) {
        resp_append_bulk(out, member->value);
    }
}

static void put_members(struct output *output, struct visible_entry visible)
{
    enum value_type type = entry_type(visible.entry);
    size_t count = view_count(visible.members);
    struct member_walk walk = view_walk(visible.members);
    struct member member;
    for (size_t i = 0; member_walk_next(&walk, &member); i++) {
        if (i % MEMBERS_PER_COMMAND == 0) {
            size_t batch = MIN(count - i, MEMBERS_PER_COMMAND);
            resp_append_array(&output->pending, 2 + batch * adders[type].arguments_per_member);
            resp_append_bulk(&output->pending, slice_of(adders[type].command));
            resp_append_bulk(&output->pending, entry_key(visible.entry));
        }
        put_member(&output->pending, type, &member);
        output_flush_if_full(output);
    }
}

static void put_field_deadlines(struct output *output, struct visible_entry visible)
{
    char text[NUMBER_TEXT_SIZE];
    struct member_walk walk = view_walk(visible.members);
    for (struct member field; member_walk_next(&walk, &field);) {
        if (field.has_deadline) {
            RESP_APPEND_COMMAND(&output->pending, SLICE("HPEXPIREAT"), entry_key(visible.entry),
                                format_int64(text, field.deadline.ms), SLICE("FIELDS"), SLICE("1"),
                                field.name);
            output_flush_if_full(output);
        }
    }
}

/* No other command can make an entry pending once it has been deleted. */
static void put_stream(struct output *output, struct visible_entry visible)
{
    struct buffer payload = {0};
    payload_write(&payload, visible, false);
    RESP_APPEND_COMMAND(&output->pending, SLICE("RESTORE"), entry_key(visible.entry), SLICE("0"),
                        buffer_slice(&payload));
    buffer_free(&payload);
}

static void put_entry(struct output *output, struct visible_entry visible)
{
    const struct entry *entry = visible.entry;
    char text[NUMBER_TEXT_SIZE];
    if (entry_type(entry) == VALUE_STRING) {
        RESP_APPEND_COMMAND(&output->pending, SLICE("SET"), entry_key(entry), entry_string(entry));
    } else if (entry_type(entry) == VALUE_STREAM) {
        put_stream(output, visible);
    } else {
        put_members(output, visible);
    }
    if (entry_has_field_deadlines(entry)) {
        put_field_deadlines(output, visible);
    }
    if (entry_has_deadline(entry)) {
        RESP_APPEND_COMMAND(&output->pending, SLICE("PEXPIREAT"), entry_key(entry),
                            format_int64(text, entry->deadline.ms));
    }
    output_flush_if_full(output);
}

bool aof_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error)
{
    struct output output = {.sink = sink};
    for (unsigned i = 0; i < dataset->count; i++) {
        char text[NUMBER_TEXT_SIZE];
        if (database_count(dataset->databases[i]) > 0) {
            RESP_APPEND_COMMAND(&output.pending, SLICE("SELECT"), format_int64(text, i));
        }
        struct snapshot_walk walk = snapshot_walk(dataset->databases[i], options);
        for (struct visible_entry visible; !output.failed && snapshot_walk_next(&walk, &visible);) {
            put_entry(&output, visible);
        }
    }
    return output_finish(&output, error);
}
