/* A node's settings. Each field has a row in server/config/directives.c. */
#pragma once

#include "base/words.h"
#include "primary/feed.h"
#include "replica/handshake.h"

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

struct config {
    char *path;            /* of the file that was read, or NULL */
    ARRAY(char *) ignored; /* the Redis directives that were given and have no effect here */

    /* Network */
    struct words bind;
    int64_t port;
    int64_t max_clients;
    int64_t idle_timeout_seconds;
    int64_t max_bulk_bytes;
    int64_t max_query_bytes;
    struct output_limit output_limits[CLIENT_CLASS_COUNT];

    /* General */
    char *directory;
    char *log_file;
    int log_level; /* enum log_level */
    int64_t databases;

    /* Access */
    int debug_permission; /* enum permission */
    int protected_config_permission;

    /* Expiry */
    bool lazy_expire;
    int snapshot_expired_keys; /* enum snapshot_expired_keys */

    /* Replication */
    struct address primary; /* an empty host on a primary */
    struct feed_settings feed;
    struct upstream_settings upstream;
    int64_t replication_timeout_seconds;
    int64_t min_replicas;
    int64_t min_replicas_max_lag_seconds;
    int64_t replica_priority;
    bool serves_stale_data;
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

/* Reads the text of a config file. `path` is for error messages. */
bool config_read_text(struct config *config, struct host *host, const char *path, struct slice text,
                      struct error *error);
