/* DUMP and RESTORE. */
#include "base/number.h"
#include "persist/payload.h"
#include "persist/rdb_reader.h"
#include "server/commands/deadline.h"
#include "server/commands/groups.h"

static void command_dump(struct call *call)
{
    const struct entry *entry = keyspace_find(call->access, call->args[1]);
    if (entry == NULL) {
        reply_null(call);
        return;
    }
    struct buffer payload = {0};
    payload_write(&payload, visible_entry(entry, call->access->now),
                  call->node->config->compresses);
    reply_bulk(call, buffer_slice(&payload));
    buffer_free(&payload);
}

struct restoration {
    bool replaces;
    bool is_absolute;
    int64_t idle_seconds; /* these two are -1 unless given */
    int64_t frequency;
    bool has_deadline;
    struct wall_time deadline;
};

static bool read_options(struct call *call, struct restoration *how)
{
    for (size_t i = 4; i < call->count && !call->has_failed; i++) {
        struct slice option = call->args[i];
        bool has_next = i + 1 < call->count;
        if (slice_is(option, "replace")) {
            how->replaces = true;
        } else if (slice_is(option, "absttl")) {
            how->is_absolute = true;
        } else if (slice_is(option, "idletime") && has_next && how->frequency < 0) {
            if (argument_integer(call, ++i, &how->idle_seconds) && how->idle_seconds < 0) {
                reply_error(call, "ERR Invalid IDLETIME value, must be >= 0");
            }
        } else if (slice_is(option, "freq") && has_next && how->idle_seconds < 0) {
            if (argument_integer(call, ++i, &how->frequency) &&
                (uint64_t)how->frequency > UINT8_MAX) {
                reply_error(call, "ERR Invalid FREQ value, must be >= 0 and <= 255");
            }
        } else {
            reply_syntax_error(call);
        }
    }
    return !call->has_failed;
}

static bool read_deadline(struct call *call, struct restoration *how)
{
    int64_t amount;
    if (!argument_integer(call, 2, &amount)) {
        return false;
    }
    if (amount < 0) {
        reply_error(call, "ERR Invalid TTL value, must be >= 0");
        return false;
    }
    how->has_deadline = amount > 0;
    return argument_deadline(call, 2, how->is_absolute ? DEADLINE_AT_MS : DEADLINE_IN_MS, 0,
                             &how->deadline);
}

static struct entry *read_payload(struct call *call)
{
    struct error error;
    if (!rdb_payload_is_intact(call->args[3])) {
        reply_error(call, "ERR DUMP payload version or checksum are wrong");
        return NULL;
    }
    struct entry *entry = payload_read(call->args[3], call->args[1], call_limits(call),
                                       call->access->dataset->hash_seed, &error);
    if (entry == NULL) {
        reply_error(call, "ERR Bad data format: %s", error.message);
    }
    return entry;
}

static void restore_usage(const struct call *call, struct entry *entry,
                          const struct restoration *how)
{
    const struct usage_meter *meter = &call->node->usage;
    if (meter->counts_frequency && how->frequency >= 0) {
        entry->usage =
            usage_with_frequency(meter, (unsigned)how->frequency, call->access->now) & USAGE_MASK;
    } else if (!meter->counts_frequency && how->idle_seconds >= 0) {
        uint32_t idle = (uint32_t)MIN(how->idle_seconds, USAGE_MASK / 2);
        entry->usage = (usage_clock(meter, call->access->now) - idle) & USAGE_MASK;
    }
}

static void stream_field_deadlines(struct call *call, struct view fields)
{
    char text[NUMBER_TEXT_SIZE];
    struct member_walk walk = view_walk(fields);
    for (struct member field; member_walk_next(&walk, &field);) {
        if (field.has_deadline) {
            EFFECT(call, SLICE("HPEXPIREAT"), call->args[1], format_int64(text, field.deadline.ms),
                   SLICE("FIELDS"), SLICE("1"), field.name);
        }
    }
}

/* A replica may not read the version that the client had, and Redis and Valkey have none in common
 * that holds the deadlines of fields. */
static void stream_restored(struct call *call, const struct entry *entry, int64_t deadline_ms)
{
    char text[NUMBER_TEXT_SIZE];
    struct visible_entry whole = visible_entry(entry, (struct wall_time){INT64_MIN});
    bool has_field_deadlines = entry_has_field_deadlines(entry);
    enum rdb_version version = has_field_deadlines ? RDB_VERSION_PORTABLE : rdb_version_for(entry);
    struct slice payload = call->args[3];
    struct buffer older = {0};
    if (has_field_deadlines || rdb_payload_version(payload) > version) {
        payload_write_version(&older, whole, call->node->config->compresses, version);
        payload = buffer_slice(&older);
    }
    EFFECT(call, SLICE("RESTORE"), call->args[1], format_int64(text, deadline_ms), payload,
           SLICE("REPLACE"), SLICE("ABSTTL"));
    if (has_field_deadlines) {
        stream_field_deadlines(call, whole.members);
    }
    buffer_free(&older);
}

static void store(struct call *call, struct entry *entry, const struct restoration *how)
{
    if (how->has_deadline) {
        entry_set_deadline(entry, how->deadline);
    }
    keyspace_put_as_new(call->access, entry);
    restore_usage(call, entry, how);
    stream_restored(call, entry, how->has_deadline ? how->deadline.ms : 0);
    notify(call->access, EVENT_GENERIC, "restore", call->args[1]);
}

static void command_restore(struct call *call)
{
    struct restoration how = {.idle_seconds = -1, .frequency = -1};
    if (!read_options(call, &how)) {
        return;
    }
    struct entry *old = keyspace_find(call->access, call->args[1]);
    if (old != NULL && !how.replaces) {
        reply_error(call, "BUSYKEY Target key name already exists.");
        return;
    }
    struct entry *entry = read_deadline(call, &how) ? read_payload(call) : NULL;
    if (entry == NULL) {
        return;
    }
    if (!how.has_deadline || !access_is_past(call->access, how.deadline)) {
        store(call, entry, &how);
    } else {
        entry_free(entry);
        if (old != NULL) {
            deadline_delete_now(call, old, call->args[1]);
        }
    }
    reply_ok(call);
}

static const struct command rows[] = {
    {"dump", command_dump, 2, READS, ONE_KEY, "key", "A value in the RDB encoding"},
    {"restore", command_restore, -4, GROWS, ONE_KEY,
     "key milliseconds payload [REPLACE] [ABSTTL] [IDLETIME seconds|FREQ count]",
     "Creates a key from what DUMP gave"},
};

const struct command_group dump_commands = COMMAND_GROUP("Keys", rows);
