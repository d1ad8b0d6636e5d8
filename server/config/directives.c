/* Every directive that has an effect here. Names, units and defaults are Redis's unless noted. */
#include "server/config/directive.h"
#include "server/listeners.h"
#include "server/node.h"

#define FIELD(kind, field) .type = &kind##_directive, .offset = offsetof(struct config, field)
#define RANGE(low, high) .min = (low), .max = (high)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

const struct directive directives[] = {
    /* Network */
    {"bind", "127.0.0.1 -::1",
     "Addresses to listen on; a leading - makes one optional. Redis's default is all of them",
     FIELD(words, bind), RANGE(0, 16), .apply = listeners_open},
    {"port", "6379", "TCP port, or 0 for none", FIELD(integer, port), RANGE(0, UINT16_MAX),
     .apply = listeners_open},
    {"maxclients", "10000", "Most connections at once", FIELD(integer, max_clients),
     RANGE(1, UINT32_MAX)},
    {"timeout", "0", "Seconds after which an idle client is closed, or 0",
     FIELD(integer, idle_timeout_seconds), RANGE(0, INT32_MAX), .apply = clients_start_checks},
    {"proto-max-bulk-len", "512mb", "Longest argument or string", FIELD(memory, max_bulk_bytes),
     RANGE(MIB, ENTRY_MAX_LENGTH)},
    {"client-query-buffer-limit", "1gb", "Most unprocessed input from one client",
     FIELD(memory, max_query_bytes), RANGE(MIB, INT64_MAX)},
    {"client-output-buffer-limit", "normal 0 0 0 replica 256mb 64mb 60 pubsub 32mb 8mb 60",
     "Unsent bytes that close a connection: class, hard limit, soft limit, seconds",
     FIELD(output_limits, output_limits), .apply = clients_start_checks},

    /* General */
    {"dir", ".", "Folder for the node's files", FIELD(text, directory),
     .flags = DIRECTIVE_PROTECTED, .apply = node_check_directory},
    {"logfile", "", "File to log to, in place of standard output", FIELD(text, log_file),
     .flags = DIRECTIVE_IMMUTABLE},
    {"loglevel", "notice", "Least important messages to log", FIELD(choice, log_level),
     CHOICES("debug", "verbose", "notice", "warning", "nothing"), .apply = node_apply_log_level},
    {"databases", "16", "Number of databases", FIELD(integer, databases), RANGE(1, 1024),
     .flags = DIRECTIVE_IMMUTABLE},

    /* Access */
    {"enable-debug-command", "no", "Who may use DEBUG", FIELD(choice, debug_permission),
     CHOICES("no", "yes", "local"), .flags = DIRECTIVE_IMMUTABLE},
    {"enable-protected-configs", "no", "Who may change where files are written",
     FIELD(choice, protected_config_permission), CHOICES("no", "yes", "local"),
     .flags = DIRECTIVE_IMMUTABLE},

    /* Expiry */
    {"lazyfree-lazy-expire", "yes",
     "Free expired values off the loop, and stream UNLINK in place of DEL. Redis's default is no",
     FIELD(boolean, lazy_expire)},
    {"snapshot-expired-keys", "skip",
     "Whether a primary reaps what is due before it writes a snapshot, or writes it as Redis does",
     FIELD(choice, snapshot_expired_keys), CHOICES("skip", "keep"), .flags = DIRECTIVE_OWN},

    /* Replication */
    {"replicaof", "", "Host and port of the primary to follow", FIELD(address, primary),
     .alias = "slaveof", .flags = DIRECTIVE_IMMUTABLE},
    {"masterauth", "", "Password to give the primary", FIELD(text, upstream.password),
     .alias = "primaryauth"},
    {"masteruser", "", "User name to give the primary", FIELD(text, upstream.user),
     .alias = "primaryuser"},
    {"replica-announce-ip", "", "Address that the primary should list for this replica",
     FIELD(text, upstream.announced_host), .alias = "slave-announce-ip"},
    {"replica-announce-port", "0", "Port that the primary should list for this replica",
     FIELD(integer, upstream.announced_port), RANGE(0, UINT16_MAX), .alias = "slave-announce-port"},
    {"replica-priority", "100", "Sentinel promotes the lowest first, and never 0",
     FIELD(integer, replica_priority), RANGE(0, INT32_MAX), .alias = "slave-priority"},
    {"replica-serve-stale-data", "yes", "Whether a replica answers while its link is down",
     FIELD(boolean, serves_stale_data), .alias = "slave-serve-stale-data"},
    {"repl-backlog-size", "1mb", "Bytes of the stream kept for partial resyncs",
     FIELD(memory, feed.backlog_bytes), RANGE(1, INT64_MAX)},
    {"repl-backlog-ttl", "3600", "Seconds without replicas before a primary frees it, or 0",
     FIELD(integer, feed.backlog_ttl_seconds), RANGE(0, INT64_MAX)},
    {"repl-diskless-sync-delay", "5", "Seconds to wait for more replicas before a full sync",
     FIELD(integer, feed.sync_delay_seconds), RANGE(0, INT32_MAX)},
    {"repl-ping-replica-period", "10", "Seconds between PINGs on the stream",
     FIELD(integer, feed.ping_period_seconds), RANGE(1, INT32_MAX),
     .alias = "repl-ping-slave-period"},
    {"repl-timeout", "60", "Seconds of silence that end a link",
     FIELD(integer, replication_timeout_seconds), RANGE(1, INT32_MAX)},
    {"min-replicas-to-write", "0", "Healthy replicas that a primary needs to accept writes",
     FIELD(integer, min_replicas), RANGE(0, INT32_MAX), .alias = "min-slaves-to-write"},
    {"min-replicas-max-lag", "10", "Seconds of silence after which a replica is not healthy",
     FIELD(integer, min_replicas_max_lag_seconds), RANGE(0, INT32_MAX),
     .alias = "min-slaves-max-lag"},
};

const size_t directive_count = COUNT_OF(directives);
