/* Commands on whole keys of any type. A key's deadline goes wherever the key does. */
#include "server/commands/groups.h"

static void delete_keys(struct call *call, enum removal_cause cause)
{
    int64_t deleted = 0;
    for (size_t i = 1; i < call->count; i++) {
        struct entry *entry = keyspace_find(call->access, call->args[i]);
        if (entry != NULL) {
            keyspace_delete(call->access, entry, cause);
            notify(call->access, EVENT_GENERIC, "del", call->args[i]);
            deleted++;
        }
    }
    if (deleted > 0) {
        effect_verbatim(call);
    }
    reply_integer(call, deleted);
}

static void command_del(struct call *call)
{
    delete_keys(call, REMOVAL_DEL);
}

static void command_unlink(struct call *call)
{
    delete_keys(call, REMOVAL_UNLINK);
}

static void count_keys(struct call *call,
                       struct entry *(*find)(const struct access *access, struct slice key))
{
    int64_t found = 0;
    for (size_t i = 1; i < call->count; i++) {
        found += find(call->access, call->args[i]) != NULL;
    }
    reply_integer(call, found);
}

static void command_exists(struct call *call)
{
    count_keys(call, keyspace_peek);
}

static void command_touch(struct call *call)
{
    count_keys(call, keyspace_find);
}

static void command_type(struct call *call)
{
    const struct entry *entry = keyspace_peek(call->access, call->args[1]);
    reply_status(call, entry == NULL ? "none" : value_type_name(entry_type(entry)));
}

static struct entry *find_to_rename(struct call *call)
{
    struct entry *entry = keyspace_find(call->access, call->args[1]);
    if (entry == NULL) {
        reply_error(call, "ERR no such key");
    }
    return entry;
}

static void rename_entry(struct call *call, struct entry *entry)
{
    keyspace_take(call->access, entry);
    keyspace_put_as_new(call->access, entry_rename(entry, call->args[2]));
    effect_verbatim(call);
    notify(call->access, EVENT_GENERIC, "rename_from", call->args[1]);
    notify(call->access, EVENT_GENERIC, "rename_to", call->args[2]);
}

static void command_rename(struct call *call)
{
    struct entry *entry = find_to_rename(call);
    if (entry == NULL) {
        return;
    }
    if (!slice_equal(call->args[1], call->args[2])) {
        rename_entry(call, entry);
    }
    reply_ok(call);
}

static void command_renamenx(struct call *call)
{
    struct entry *entry = find_to_rename(call);
    if (entry == NULL) {
        return;
    }
    bool is_free = keyspace_find(call->access, call->args[2]) == NULL;
    if (is_free) {
        rename_entry(call, entry);
    }
    reply_integer(call, is_free);
}

static void reply_same_objects(struct call *call)
{
    reply_error(call, "ERR source and destination objects are the same");
}

static void command_move(struct call *call)
{
    struct slice key = call->args[1];
    struct access target = *call->access;
    if (!argument_database(call, 2, &target.db)) {
        return;
    }
    if (target.db == call->access->db) {
        reply_same_objects(call);
        return;
    }
    struct entry *entry = keyspace_find(call->access, key);
    bool moves = entry != NULL && keyspace_find(&target, key) == NULL;
    if (moves) {
        keyspace_take(call->access, entry);
        keyspace_put(&target, entry);
        effect_verbatim(call);
        notify(call->access, EVENT_GENERIC, "move_from", key);
        notify(&target, EVENT_GENERIC, "move_to", key);
    }
    reply_integer(call, moves);
}

static bool read_copy_options(struct call *call, unsigned *db, bool *replaces)
{
    for (size_t i = 3; i < call->count && !call->has_failed; i++) {
        if (slice_is(call->args[i], "replace")) {
            *replaces = true;
        } else if (slice_is(call->args[i], "db") && i + 1 < call->count) {
            argument_database(call, ++i, db);
        } else {
            reply_syntax_error(call);
        }
    }
    return !call->has_failed;
}

static void command_copy(struct call *call)
{
    struct access target = *call->access;
    bool replaces = false;
    if (!read_copy_options(call, &target.db, &replaces)) {
        return;
    }
    if (target.db == call->access->db && slice_equal(call->args[1], call->args[2])) {
        reply_same_objects(call);
        return;
    }
    const struct entry *entry = keyspace_find(call->access, call->args[1]);
    bool copies = entry != NULL && (replaces || keyspace_find(&target, call->args[2]) == NULL);
    if (copies) {
        keyspace_put_as_new(&target, entry_copy(entry, call->args[2]));
        effect_verbatim(call);
        notify(&target, EVENT_GENERIC, "copy_to", call->args[2]);
    }
    reply_integer(call, copies);
}

static const struct command rows[] = {
    {"del", command_del, -2, WRITES, ALL_KEYS, "key [key ...]", "Deletes keys"},
    {"unlink", command_unlink, -2, WRITES_FAST, ALL_KEYS, "key [key ...]",
     "Deletes keys, and frees large values off the loop"},
    {"exists", command_exists, -2, READS_FAST, ALL_KEYS, "key [key ...]",
     "Counts the keys that exist"},
    {"touch", command_touch, -2, READS_FAST, ALL_KEYS, "key [key ...]", "Marks keys as just used"},
    {"type", command_type, 2, READS_FAST, ONE_KEY, "key", "The type of a key's value"},
    {"rename", command_rename, 3, WRITES, TWO_KEYS, "key new-key", "Renames a key, with its TTL"},
    {"renamenx", command_renamenx, 3, WRITES_FAST, TWO_KEYS, "key new-key",
     "Renames a key if the new name is free"},
    {"move", command_move, 3, WRITES_FAST, ONE_KEY, "key db", "Moves a key to another database"},
    {"copy", command_copy, -3, GROWS, TWO_KEYS, "key new-key [DB db] [REPLACE]",
     "Copies a key, with its TTL"},
};

const struct command_group key_commands = COMMAND_GROUP("Keys", rows);
