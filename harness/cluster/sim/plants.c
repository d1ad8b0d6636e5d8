/* The bugs themselves. Each has been shipped by some Redis-compatible server, or nearly. */
#include "base/disk.h"
#include "harness/cluster/sim/plant.h"
#include "server/call.h"
#include "server/commands/deadline.h"

static const struct expiry_policy reaps = {.on_expired = EXPIRED_REAP, .sweeps = true};
static const struct expiry_policy hides = {.on_expired = EXPIRED_HIDE};
static const struct expiry_policy shows = {.on_expired = EXPIRED_LIVE};

/* Returns whether the command changed anything. A deletion on expiry still goes out. */
static bool run_without_effects(struct call *call, void (*sound)(struct call *))
{
    struct node *node = call->node;
    keyspace_find(call->access, call->args[1]);
    bool was_recording = node->unit.records_effects;
    uint64_t changes = node->changes;
    node->unit.records_effects = false;
    sound(call);
    node->unit.records_effects = was_recording;
    return node->changes != changes;
}

static void send_as_typed(struct call *call, void (*sound)(struct call *))
{
    if (run_without_effects(call, sound)) {
        effect_verbatim(call);
    }
}

static void send_nothing(struct call *call, void (*sound)(struct call *))
{
    run_without_effects(call, sound);
}

static void reap_in_silence(struct call *call, void (*sound)(struct call *))
{
    bool was_recording = call->node->unit.records_effects;
    call->node->unit.records_effects = false;
    keyspace_find(call->access, call->args[1]);
    call->node->unit.records_effects = was_recording;
    sound(call);
}

static void overlook_deadlines_if(bool overlooks, struct call *call, void (*sound)(struct call *))
{
    const struct expiry_policy *policy = call->access->policy;
    call->access->policy = overlooks ? &shows : policy;
    sound(call);
    call->access->policy = policy;
}

static void overlook_deadlines_on_replicas(struct call *call, void (*sound)(struct call *))
{
    overlook_deadlines_if(node_is_replica(call->node), call, sound);
}

/* For all commands, that policy would also let a script past the gates, as if it were replayed. */
static void overlook_deadlines_on_primaries(struct call *call, void (*sound)(struct call *))
{
    overlook_deadlines_if(!node_is_replica(call->node), call, sound);
}

static void wait_for_nothing(struct call *call, void (*sound)(struct call *))
{
    call->client->write_offset = 0;
    sound(call);
}

static void keep_replication_id(struct call *call, void (*sound)(struct call *))
{
    struct replication_id id = call->node->stream.id;
    sound(call);
    call->node->stream.id = id;
}

static void drop_deadline_first(struct call *call, void (*sound)(struct call *))
{
    struct entry *entry = keyspace_find(call->access, call->args[1]);
    if (entry != NULL && !call_is_replayed(call)) {
        deadline_remove(call, entry, call->args[1]);
    }
    sound(call);
}

/* Comparing whole seconds makes a key due as soon as its last second begins. */
static void expire_by_the_second(struct call *call, void (*sound)(struct call *))
{
    struct access rounded = *call->access;
    rounded.now.ms = rounded.now.ms / 1000 * 1000 + 999;
    keyspace_find(&rounded, call->args[1]);
    sound(call);
}

static void keep_out_of_aof(struct call *call, void (*sound)(struct call *))
{
    struct unit *unit = &call->node->unit;
    unsigned withheld_from = unit->withheld_from;
    unit->withheld_from |= EFFECTS_FOR_AOF;
    sound(call);
    unit->withheld_from = withheld_from;
}

/* What was watched is not looked at again, so only a removal that has happened counts. */
static void overlook_watched_deadlines(struct call *call, void (*sound)(struct call *))
{
    struct access each = *call->access;
    LIST_EACH(interest, &call->client->watches, struct interest, in_owner) {
        each.db = interest->db;
        interest->saw_key = keyspace_shows(&each, topic_name(interest->topic));
    }
    sound(call);
}

static void repeat_on_replicas(struct call *call, void (*sound)(struct call *))
{
    sound(call);
    if (call->client == call->node->stream_client) {
        sound(call);
    }
}

static void refuse_former_history(struct call *call, void (*sound)(struct call *))
{
    struct replication_id id;
    if (replication_id_parse(call->args[1], &id) &&
        replication_id_equal(&id, &call->node->stream.previous_id)) {
        reply_error(call, "ERR that history has ended");
    } else {
        sound(call);
    }
}

static void leave_reaping_off(struct call *call, void (*sound)(struct call *))
{
    sound(call);
    call->node->expiry.is_disabled = true;
}

static void reap_without_event(struct call *call, void (*sound)(struct call *))
{
    struct config *config = call->node->config;
    unsigned events = config->notified_events;
    config->notified_events = 0;
    keyspace_find(call->access, call->args[1]);
    config->notified_events = events;
    sound(call);
}

static void wake_nobody(struct call *call, void (*sound)(struct call *))
{
    struct registry awaited = call->node->blocking.keys;
    call->node->blocking.keys = (struct registry){0};
    sound(call);
    call->node->blocking.keys = awaited;
}

static void take_heir_for_level(struct call *call, void (*sound)(struct call *))
{
    sound(call);
    LIST_EACH(link, &call->node->feed.links, struct replica_link, in_feed) {
        if (address_equal(&call->node->failover.request.target, &link->profile.announced)) {
            link->applied_offset = stream_offset(&call->node->stream);
        }
    }
}

static void forget_max_lag(struct node *node, const struct stream *before)
{
    (void)before;
    node->config->min_replicas_max_lag_seconds = INT32_MAX;
}

static bool pretend_to_sync(struct host *host, const char *path, struct error *error)
{
    (void)host;
    (void)path;
    (void)error;
    return true;
}

static void skip_directory_syncs(struct disk_ops *disk)
{
    disk->sync_directory = pretend_to_sync;
}

static void keep_history_without_backlog(struct node *node, const struct stream *before)
{
    if (before->is_recording && !node->stream.is_recording && !node_is_replica(node)) {
        node->stream.id = before->id;
    }
}

const struct plant plants[] = {
    {"replica-reaps", "A replica deletes expired keys by its own clock",
     .rules.replica_client = &reaps},
    {"replica-shows-expired", "A replica serves a key until the primary's deletion arrives",
     .rules.replica_client = &shows},
    {"exists-shows-expired", "On a replica, EXISTS and the TTL commands forget to hide",
     .commands = {"exists", "ttl", "pttl", "pexpiretime"},
     .command = overlook_deadlines_on_replicas},
    {"stream-sees-expiry", "A replica applies the stream as if expired keys were gone",
     .rules.replication_stream = &reaps},
    {"primary-shows-expired", "A primary serves an expired key until the sweep reaches it",
     .commands = {"get", "mget", "hget", "exists", "pttl"},
     .command = overlook_deadlines_on_primaries},
    {"write-without-del", "A primary writes over an expired key without sending its deletion",
     .commands = {"append", "incr", "incrby", "rpush", "sadd", "hset"}, .command = reap_in_silence},
    {"relative-ttl", "TTLs go to replicas as they were typed, not as deadlines",
     .commands = {"set", "expire", "pexpire"}, .command = send_as_typed},
    {"persist-not-sent", "PERSIST and GETEX change a deadline on the primary alone",
     .commands = {"persist", "getex"}, .command = send_nothing},
    {"no-del-at-load", "A primary drops expired keys as it loads, and resumes with no deletions",
     .rules.primary_load = &hides},
    {"replica-drops-at-load", "A replica drops expired keys from the snapshot that it loads",
     .rules.replica_load = &reaps},
    {"skip-at-save", "A snapshot leaves expired keys out without deleting them",
     .rules.snapshot = &hides},
    {"expire-in-aof-replay", "Keys expire while the AOF is replayed", .rules.aof_replay = &reaps},
    {"move-drops-ttl", "MOVE leaves the deadline behind", .commands = {"move"},
     .command = drop_deadline_first},
    {"expiry-by-the-second", "GET takes a key for expired all through its last second",
     .commands = {"get"}, .command = expire_by_the_second},
    {"lease-by-the-second", "SET does the same, and so gives away a lease that is still held",
     .commands = {"set"}, .command = expire_by_the_second},
    {"del-not-in-aof", "DEL reaches the replicas but not the AOF", .commands = {"del", "getdel"},
     .command = keep_out_of_aof},
    {"watch-ignores-expiry",
     "EXEC goes ahead though a watched key has expired, if it is not reaped", .commands = {"exec"},
     .command = overlook_watched_deadlines},
    {"replica-counts-twice", "A replica applies each INCRBY twice", .commands = {"incrby"},
     .command = repeat_on_replicas},
    {"old-id-refused", "A promoted replica turns away the other replicas of its old primary",
     .commands = {"psync"}, .command = refuse_former_history},
    {"early-ack", "WAIT counts replicas that have not yet applied the write", .commands = {"wait"},
     .command = wait_for_nothing},
    {"promotion-does-not-reap", "A promoted replica reaps only the keys that are asked for",
     .commands = {"replicaof"}, .command = leave_reaping_off},
    {"lazy-expiry-is-silent", "A key that a command finds expired has no event",
     .commands = {"get", "set", "exists", "pttl", "pexpire"}, .command = reap_without_event},
    {"push-wakes-nobody", "RPUSH and ZADD do not wake a client that waits for their key",
     .commands = {"rpush", "zadd"}, .command = wake_nobody},
    {"failover-does-not-wait", "FAILOVER TO hands over to a replica that is behind",
     .commands = {"failover"}, .command = take_heir_for_level},
    {"max-lag-ignored", "A silent replica counts towards min-replicas-to-write",
     .after_turn = forget_max_lag},
    {"promotion-keeps-id", "A promoted replica goes on under its old primary's replication ID",
     .commands = {"replicaof"}, .command = keep_replication_id},
    {"timeout-keeps-id", "A primary frees its backlog and keeps its replication ID",
     .after_turn = keep_history_without_backlog},
    {"no-directory-sync", "New and renamed files are not synced into their directory",
     .bend_disk = skip_directory_syncs},
};

const size_t plant_count = COUNT_OF(plants);
