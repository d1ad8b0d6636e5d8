/* Commands on a whole database. */
#include "base/glob.h"
#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/scan.h"

static void command_dbsize(struct call *call)
{
    reply_integer(call, (int64_t)database_count(access_database(call->access)));
}

static void command_keys(struct call *call)
{
    size_t mark = reply_mark(call);
    size_t found = 0;
    struct table_walk walk = {.table = &access_database(call->access)->keys};
    for (const struct entry *entry; (entry = table_walk_next(&walk)) != NULL;) {
        if (glob_match(call->args[1], entry_key(entry)) &&
            !access_sees_expired(call->access, entry)) {
            reply_bulk(call, entry_key(entry));
            found++;
        }
    }
    reply_insert_header(call, mark, reply_array, found);
}

/* As in Redis, a scan on a primary reaps the expired keys that it matches. */
static bool is_listed(struct call *call, const struct scan *scan, const struct entry *entry)
{
    if (!scan_matches(scan, entry_key(entry))) {
        return false;
    }
    if (access_sees_expired(call->access, entry)) {
        return keyspace_peek(call->access, entry_key(entry)) != NULL;
    }
    return scan->type == NULL || slice_is(*scan->type, value_type_name(entry_type(entry)));
}

/* Deletions that only make way for a read need no MULTI around them, unless more follows. */
static void let_effects_stand_alone(struct call *call)
{
    call->node->unit.is_divisible = call->may_wait;
}

static void command_scan(struct call *call)
{
    struct scan scan;
    if (!scan_read_cursor(call, 1, &scan) || !scan_read_options(call, 2, SCAN_TAKES_TYPE, &scan)) {
        return;
    }
    call->access->counts = NULL;
    let_effects_stand_alone(call);
    entry_array entries = scan_stored_keys(call, &scan);
    scan_reply_cursor(call, &scan);
    size_t mark = reply_mark(call);
    size_t found = 0;
    ARRAY_EACH(entry, &entries) {
        if (is_listed(call, &scan, *entry)) {
            reply_bulk(call, entry_key(*entry));
            found++;
        }
    }
    reply_insert_header(call, mark, reply_array, found);
    ARRAY_FREE(&entries);
}

static void command_randomkey(struct call *call)
{
    let_effects_stand_alone(call);
    const struct entry *entry = keyspace_random(call->access, &call->node->random);
    if (entry == NULL) {
        reply_null(call);
    } else {
        reply_bulk(call, entry_key(entry));
    }
}

static void flush(struct call *call, unsigned first, unsigned end)
{
    if (call->count > 2 || (call->count == 2 && !slice_is_among(call->args[1], "sync async"))) {
        reply_syntax_error(call);
        return;
    }
    bool lazily =
        call->count == 2 ? slice_is(call->args[1], "async") : call->node->config->lazy_user_flush;
    for (unsigned db = first; db < end; db++) {
        node_flush_database(call->node, db, lazily);
    }
    tracking_everything_changed(call->node);
    effect_verbatim(call);
    reply_ok(call);
}

static void command_flushdb(struct call *call)
{
    flush(call, call->access->db, call->access->db + 1);
}

static void command_flushall(struct call *call)
{
    flush(call, 0, call->node->dataset->count);
    if (!call->has_failed) {
        saver_note_flushed(call->node);
    }
}

static void command_swapdb(struct call *call)
{
    int64_t number;
    unsigned db[2];
    for (size_t i = 0; i < 2; i++) {
        if (!parse_int64(call->args[1 + i], &number) || number != (int32_t)number) {
            reply_error(call, "ERR invalid %s DB index", i == 0 ? "first" : "second");
            return;
        }
    }
    if (argument_database(call, 1, &db[0]) && argument_database(call, 2, &db[1])) {
        node_swap_databases(call->node, db[0], db[1]);
        tracking_everything_changed(call->node);
        effect_verbatim(call);
        reply_ok(call);
    }
}

static const struct command rows[] = {
    {"dbsize", command_dbsize, 1, READS_FAST, NO_KEYS, "",
     "Counts the stored keys, expired ones included"},
    {"keys", command_keys, 2, READS, NO_KEYS, "pattern", "Lists the keys that match"},
    {"scan", command_scan, -2, READS, NO_KEYS, "cursor [MATCH pattern] [COUNT count] [TYPE type]",
     "Lists keys a few at a time. On a primary, it reaps the expired ones that it matches"},
    {"randomkey", command_randomkey, 1, READS, NO_KEYS, "", "Names a key at random"},
    {"flushdb", command_flushdb, -1, WRITES, NO_KEYS, "[SYNC|ASYNC]", "Empties this database"},
    {"flushall", command_flushall, -1, WRITES, NO_KEYS, "[SYNC|ASYNC]",
     "Empties every database and, with save points, the RDB"},
    {"swapdb", command_swapdb, 3, WRITES_FAST, NO_KEYS, "db db", "Exchanges two databases"},
};

const struct command_group database_commands = COMMAND_GROUP("Keys", rows);
