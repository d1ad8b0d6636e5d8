/* A node's settings. Each field has a row in server/config/directives.c. */
#pragma once

#include "base/words.h"
#include "primary/feed.h"
#include "replica/handshake.h"
#include "store/encoding.h"
#include "store/usage.h"

enum client_class {
    CLIENT_CLASS_NORMAL,
    CLIENT_CLASS_REPLICA,
    CLIENT_CLASS_PUBSUB,
    CLIENT_CLASS_COUNT,
};

enum permission {
    PERMISSION_NO,
    PERMISSION_YES,
    PERMISSION_LOCAL,
};

enum snapshot_expired_keys {
    SNAPSHOT_SKIPS_EXPIRED,
    SNAPSHOT_KEEPS_EXPIRED,
};

enum expire_engine {
    EXPIRE_ENGINE_EXACT,
    EXPIRE_ENGINE_SAMPLING,
};

struct save_points {
    size_t count;
    struct save_point {
        int64_t seconds;
        int64_t changes;
    } items[16];
};

struct config {
    char *path;            /* of the file that was read, or NULL */
    ARRAY(char *) ignored; /* the Redis directives that were given and have no effect here */
    bool has_save_line;    /* the first replaces the default points, and later ones add to it */

    /* Network */
    struct words bind;
    int64_t port;
    int64_t max_clients;
    int64_t max_tracked_keys;
    int64_t idle_timeout_seconds;
    int64_t max_bulk_bytes;
    int64_t max_query_bytes;
    struct output_limit output_limits[CLIENT_CLASS_COUNT];

    /* General */
    char *directory;
    char *log_file;
    int log_level; /* enum log_level */
    bool hides_user_data;
    int64_t databases;
    int64_t shutdown_timeout_seconds;
    unsigned sigterm_flags; /* shutdown_flags */
    unsigned sigint_flags;
    unsigned notified_events; /* event_classes */

    /* Access */
    char *password;
    bool is_protected;
    int64_t tls_port;
    struct tls_settings tls;
    int debug_permission; /* enum permission */
    int protected_config_permission;

    /* Expiry */
    int expire_engine;         /* enum expire_engine */
    int snapshot_expired_keys; /* enum snapshot_expired_keys */
    int64_t hz;
    bool has_dynamic_hz;
    int64_t expire_effort;

    /* Memory */
    int64_t max_memory;
    int eviction_policy; /* enum eviction_policy */
    int64_t eviction_samples;
    struct usage_settings usage;
    bool lazy_expire;
    bool lazy_eviction;
    bool lazy_server_del;
    bool lazy_user_del;
    bool lazy_user_flush;
    bool lazy_replica_flush;
    struct encoding_limits encoding;

    /* Persistence */
    struct save_points save_points;
    char *rdb_name;
    bool compresses;
    bool has_checksums;
    bool stops_on_save_error;
    bool skips_unsupported;
    bool appends;
    int fsync_policy; /* enum fsync_policy */
    char *aof_name;
    char *aof_directory_name;
    bool has_rdb_preamble;
    bool loads_truncated_aof;
    int64_t rewrite_growth_percent;
    int64_t rewrite_min_bytes;

    /* Scripts and diagnostics */
    int64_t busy_threshold_ms;
    int64_t script_max_ms;
    int64_t script_max_bytes;
    int64_t slowlog_threshold_us;
    int64_t slowlog_length;
    int64_t latency_threshold_ms;

    /* Replication */
    struct address primary; /* an empty host on a primary */
    struct feed_settings feed;
    struct upstream_settings upstream;
    int64_t replication_timeout_seconds;
    int64_t min_replicas;
    int64_t min_replicas_max_lag_seconds;
    int64_t replica_priority;
    bool is_read_only; /* while it is a replica */
    bool serves_stale_data;
    bool syncs_stream_counters;
};

/* With every default. */
struct config *config_new(void);
/* Accepts NULL. */
void config_free(struct config *config);

/* Sets a directive as a line of a config file would. `words` begins with its name. */
bool config_set(struct config *config, const struct slice *words, size_t count,
                struct error *error);

/* Reads `[redis.conf] [--directive value...]...`, without the program's name. An error names the
 * file and line, or the flag. */
struct config *config_load(struct host *host, const char *const *arguments, size_t count,
                           struct error *error);

#define CONFIG_MAX_FILE_SIZE (4 * MIB)
