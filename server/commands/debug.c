/* DEBUG, which enable-debug-command guards. */
#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/scan.h"
#include "store/digest.h"

enum {
    SPIN_COST_NS = 100000,
    LONGEST_SLEEP_SECONDS = 3600,
};

static void command_set_active_expire(struct call *call)
{
    call->node->expiry.is_disabled = slice_is(call->args[2], "0");
    reply_ok(call);
}

/* The seam has no call that blocks, so this one spins. */
static void command_sleep(struct call *call)
{
    struct host *host = call->node->host;
    double seconds;
    if (!parse_double(call->args[2], &seconds) || seconds < 0 || seconds > LONGEST_SLEEP_SECONDS) {
        reply_error(call, "ERR the seconds must be from 0 to %d", LONGEST_SLEEP_SECONDS);
        return;
    }
    struct mono_time end = mono_after(host_now(host), (int64_t)(seconds * SECOND));
    while (mono_before(host_now(host), end)) {
        host_bill(host, SPIN_COST_NS);
    }
    reply_ok(call);
}

static void reply_digest(struct call *call, struct digest digest)
{
    char text[DIGEST_TEXT_SIZE];
    reply_status(call, digest_format(text, digest).data);
}

static void command_digest(struct call *call)
{
    reply_digest(call, digest_of_dataset(call->node->dataset, DIGEST_DATA));
}

static void command_digest_value(struct call *call)
{
    reply_array(call, call->count - 2);
    for (size_t i = 2; i < call->count; i++) {
        const struct entry *entry = table_find(&access_database(call->access)->keys, call->args[i]);
        reply_digest(call,
                     entry == NULL ? (struct digest){0} : digest_of_value(entry, DIGEST_DATA));
    }
}

static void reply_stored_key(struct call *call, const struct entry *entry)
{
    char text[DIGEST_TEXT_SIZE];
    reply_array(call, 4);
    reply_bulk(call, entry_key(entry));
    reply_text(call, value_type_name(entry_type(entry)));
    reply_integer(call, entry_has_deadline(entry) ? entry->deadline.ms : -1);
    reply_bulk(call, digest_format(text, digest_of_value(entry, DIGEST_DEADLINES)));
}

static void list_keys(struct call *call, bool only_expired)
{
    struct scan scan;
    if (!scan_read_cursor(call, 2, &scan) || !scan_read_options(call, 3, SCAN_NO_EXTRA, &scan)) {
        return;
    }
    entry_array entries = scan_stored_keys(call, &scan);
    scan_reply_cursor(call, &scan);
    size_t mark = reply_mark(call);
    size_t count = 0;
    ARRAY_EACH(entry, &entries) {
        if (scan_matches(&scan, entry_key(*entry)) &&
            (!only_expired || entry_is_expired(*entry, call->access->now))) {
            reply_stored_key(call, *entry);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
    ARRAY_FREE(&entries);
}

static void command_stored_keys(struct call *call)
{
    list_keys(call, false);
}

static void command_expired_keys(struct call *call)
{
    list_keys(call, true);
}

static void reload(struct call *call, bool from_aof)
{
    struct error error;
    if (loader_reload(call->node, from_aof, &error)) {
        reply_ok(call);
    } else {
        reply_error(call, "ERR %s", error.message);
    }
}

static void command_reload(struct call *call)
{
    reload(call, false);
}

static void command_loadaof(struct call *call)
{
    reload(call, true);
}

enum {
    DEBUGS = ADMINISTERS | COMMAND_GUARDED,
    RELOADS = COMMAND_ADMIN | COMMAND_NO_SCRIPT | COMMAND_STALE | COMMAND_GUARDED,
};

static const struct command rows[] = {
    CONTAINER_ROWS("debug"),
    {"debug|set-active-expire", command_set_active_expire, 3, DEBUGS, NO_KEYS, "0|1",
     "Stops or starts the engine, so that only commands reap"},
    {"debug|sleep", command_sleep, 3, DEBUGS, NO_KEYS, "seconds", "Stalls the node"},
    {"debug|digest", command_digest, 2, DEBUGS, NO_KEYS, "",
     "A fingerprint of the stored data, without the deadlines"},
    {"debug|digest-value", command_digest_value, -2, DEBUGS, NO_KEYS, "[key ...]",
     "Fingerprints of stored values"},
    {"debug|stored-keys", command_stored_keys, -3, DEBUGS, NO_KEYS,
     "cursor [MATCH pattern] [COUNT count]",
     "Scans what is stored, without reaping: each key, its type, deadline and fingerprint"},
    {"debug|expired-keys", command_expired_keys, -3, DEBUGS, NO_KEYS,
     "cursor [MATCH pattern] [COUNT count]", "The same, for the keys that are expired but held"},
    {"debug|reload", command_reload, 2, RELOADS, NO_KEYS, "", "Saves the RDB and loads it back"},
    {"debug|loadaof", command_loadaof, 2, RELOADS, NO_KEYS, "", "Loads the AOF back"},
};

const struct command_group debug_commands = COMMAND_GROUP("Diagnostics", rows);
