/* Apache Kvrocks keeps its data in RocksDB, and replicates that store's log. */
#include "harness/driver/driver.h"

static const struct lack lacks[] = {
    LACKS_OF_OTHER_SERVERS,
    {LACK_FEATURE, "field-ttls, hsetex, ifeq, client-tracking, rdb, simulator", 0},
    {LACK_COMMAND,
     "auth default, bgrewriteaof, client pause, client unpause, debug, failover, info everything, "
     "latency, object encoding, save, swapdb, touch, waitaof, *expire* nx, *expire* xx, *expire* "
     "gt, *expire* lt, "
     "xtrim delref, xtrim acked, xdelex, xadd idmp*, xnack",
     0},
    /* These answer, but there is only one database, and its size is that of the last scan. */
    {LACK_COMMAND, "select, move, dbsize", 0},
    /* It would only warn of these. */
    {LACK_DIRECTIVE,
     "active-expire-effort, aof-*, append*, auto-aof-*, client-output-buffer-limit, dynamic-hz, "
     "hz, latency-*, lazyfree-*, lua-time-limit, maxmemory*, min-replicas-*, "
     "notify-keyspace-events, "
     "repl-backlog-*, save",
     0},
    /* It has this as slave-serve-stale-data, but a stale replica then refuses AUTH too. */
    {LACK_DIRECTIVE, "replica-serve-stale-data", 0},
    {LACK_TUNING,
     "dual-channel-replication-enabled, enable-debug-command, jemalloc-bg-thread, "
     "rdb-version-check, repl-diskless-*, "
     "repl-ping-replica-period, repl-rdb-channel, repl-timeout",
     0},
    /* It counts a sync from an empty log as partial, so its counts of syncs mean something else. */
    {LACK_INFO_FIELD,
     "aof_*, configured_hz, evicted_keys, expired_*, hz, lazyfree*, rdb_*, repl_backlog_*, sync_*",
     0},
    {0},
};

static const struct setting config[] = {{"log-dir", "stdout", 0}};
static const struct setting renamed[] = {{"replica-read-only", "slave-read-only", 0},
                                         {"replica-priority", "slave-priority", 0}};

const struct driver kvrocks_driver = {
    .name = "Kvrocks",
    .version_marks = {"kvrocks version ", "kvrocks_version:"},
    .arguments = (const char *const[]){"-c", "{config}", NULL},
    .config = {config, COUNT_OF(config)},
    .renamed = {renamed, COUNT_OF(renamed)},
    .lacks = lacks,
    .has_own_directives = true,
    .streams_at_once = true,
    .has_own_replication = true,
};
