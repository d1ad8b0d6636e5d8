/* OBJECT and MEMORY: how a key is stored. */
#include "base/number.h"
#include "server/commands/groups.h"

/* Redis's longest string that shares an allocation with its header. */
enum {
    LONGEST_EMBEDDED = 44
};

static const struct entry *peek_or_reply_null(struct call *call)
{
    const struct entry *entry = keyspace_peek(call->access, call->args[2]);
    if (entry == NULL) {
        reply_null(call);
    }
    return entry;
}

static void command_encoding(struct call *call)
{
    const struct entry *entry = peek_or_reply_null(call);
    int64_t number;
    if (entry == NULL) {
        return;
    }
    if (entry_type(entry) != VALUE_STRING) {
        reply_text(call, encoding_name(entry_collection(entry)->encoding));
    } else if (parse_int64(entry_string(entry), &number)) {
        reply_text(call, "int");
    } else {
        reply_text(call, entry_string(entry).length <= LONGEST_EMBEDDED ? "embstr" : "raw");
    }
}

static void command_refcount(struct call *call)
{
    if (peek_or_reply_null(call) != NULL) {
        reply_integer(call, 1);
    }
}

static void reply_usage(struct call *call, bool wants_frequency)
{
    const struct usage_meter *meter = &call->node->usage;
    const struct entry *entry = peek_or_reply_null(call);
    if (entry == NULL) {
        return;
    }
    if (meter->counts_frequency != wants_frequency) {
        reply_error(
            call,
            "ERR An LFU maxmemory policy is %s not tracked. Please note that when switching "
            "between policies at runtime LRU and LFU data will take some time to adjust.",
            wants_frequency ? "not selected, access frequency" : "selected, idle time");
    } else if (wants_frequency) {
        reply_integer(call, usage_frequency(meter, entry->usage, call->access->now));
    } else {
        reply_integer(call, usage_idle_seconds(meter, entry->usage, call->access->now));
    }
}

static void command_idletime(struct call *call)
{
    reply_usage(call, false);
}

static void command_freq(struct call *call)
{
    reply_usage(call, true);
}

/* As in Redis, it sees a key that has expired, since that still takes memory. */
static void command_memory_usage(struct call *call)
{
    int64_t samples = 0;
    if (call->count != 3 && (call->count != 5 || !slice_is(call->args[3], "samples"))) {
        reply_syntax_error(call);
    } else if (call->count == 5 && argument_integer(call, 4, &samples)) {
        if (samples < 0) {
            reply_syntax_error(call);
        }
    }
    if (call->has_failed) {
        return;
    }
    const struct entry *entry = table_find(&access_database(call->access)->keys, call->args[2]);
    if (entry == NULL) {
        reply_null(call);
    } else {
        reply_integer(call, (int64_t)entry_footprint(entry));
    }
}

static void command_memory_stats(struct call *call)
{
    struct memory_use use = memory_measure(call->node);
    const struct {
        const char *name;
        size_t value;
    } figures[] = {
        {"total.allocated", use.total},
        {"replication.backlog", use.backlog},
        {"clients.slaves", use.replica_links},
        {"clients.normal", use.clients},
        {"aof.buffer", use.aof_buffer},
        {"lua.caches", use.scripts},
        {"keys.count", dataset_key_count(call->node->dataset)},
        {"dataset.bytes", use.dataset},
    };
    reply_map(call, COUNT_OF(figures));
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        reply_text(call, figures[i].name);
        reply_integer(call, (int64_t)figures[i].value);
    }
}

static const struct command rows[] = {
    CONTAINER_ROWS("object"),
    {"object|encoding", command_encoding, 3, READS, SECOND_IS_KEY, "key",
     "The Redis encoding whose limits the value follows"},
    {"object|refcount", command_refcount, 3, READS, SECOND_IS_KEY, "key",
     "1, as no value is shared"},
    {"object|idletime", command_idletime, 3, READS, SECOND_IS_KEY, "key",
     "Seconds since the key was used"},
    {"object|freq", command_freq, 3, READS, SECOND_IS_KEY, "key",
     "How often the key is used, under an LFU policy"},
    CONTAINER_ROWS("memory"),
    {"memory|usage", command_memory_usage, -3, READS, SECOND_IS_KEY, "key [SAMPLES count]",
     "The bytes that a key takes, even if it has expired"},
    {"memory|stats", command_memory_stats, 2, 0, NO_KEYS, "", "What the memory holds"},
};

const struct command_group object_commands = COMMAND_GROUP("Diagnostics", rows);
