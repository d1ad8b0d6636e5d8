#include "server/config/foreign.h"

#include "base/macros.h"

/* These change results or access, so any value but the one that describes us is refused. */
static const struct {
    const char *names;
    const char *agreeing; /* NULL if none does */
    const char *lack;
} essential[] = {
    {"cluster-enabled", "no", "Cluster"},
    {"replica-ignore-maxmemory slave-ignore-maxmemory", "yes", "eviction on replicas"},
    {"maxmemory-clients", "0", "evicting clients; client-output-buffer-limit bounds each one"},
    {"aclfile", "", "ACL users"},
    {"user", NULL, "ACL users"},
    {"tls-auth-clients-user", "off", "ACL users"},
    {"loadmodule", NULL, "modules"},
    {"rename-command", NULL, "renaming commands"},
    {"import-mode", "no", "import mode"},
};

static const char *const inessential[] = {
    "acl-pubsub-default",
    "acllog-max-len",
    "activedefrag",
    "activerehashing",
    "always-show-logo",
    "aof-disable-auto-gc",
    "aof-load-corrupt-tail-max-size",
    "aof-rewrite-cpulist",
    "aof-rewrite-incremental-fsync",
    "aof-timestamp-enabled",
    "aof_rewrite_cpulist",
    "availability-zone",
    "bgsave-cpulist",
    "bgsave_cpulist",
    "bind-source-addr",
    "bio-cpulist",
    "bio_cpulist",
    "crash-log-enabled",
    "crash-memcheck-enabled",
    "daemonize",
    "disable-thp",
    "dual-channel-replication-enabled",
    "enable-module-command",
    "events-per-io-thread",
    "extended-redis-compatibility",
    "gopher-enabled",
    "hash-seed",
    "hll-sparse-max-bytes",
    "ignore-warnings",
    "io-threads",
    "io-threads-do-reads",
    "jemalloc-bg-thread",
    "key-load-delay",
    "key-memory-histograms",
    "latency-tracking",
    "latency-tracking-info-percentiles",
    "list-compress-depth",
    "locale-collate",
    "log-format",
    "log-timestamp-format",
    "lookahead",
    "lua-replicate-commands",
    "max-new-connections-per-cycle",
    "max-new-tls-connections-per-cycle",
    "maxmemory-eviction-tenacity",
    "mptcp",
    "no-appendfsync-on-rewrite",
    "oom-score-adj",
    "oom-score-adj-values",
    "pidfile",
    "prefetch-batch-max-size",
    "proc-title-template",
    "propagation-error-behavior",
    "rdb-del-sync-files",
    "rdb-key-save-delay",
    "rdb-save-incremental-fsync",
    "rdb-version-check",
    "repl-disable-tcp-nodelay",
    "repl-diskless-load",
    "repl-diskless-sync-max-replicas",
    "repl-mptcp",
    "repl-rdb-channel",
    "replica-announced",
    "replica-full-sync-buffer-limit",
    "replica-ignore-disk-write-errors",
    "sanitize-dump-payload",
    "server-cpulist",
    "server_cpulist",
    "set-proc-title",
    "slot-migration-max-failover-repl-bytes",
    "slowlog-entry-max-argc",
    "slowlog-entry-max-string-len",
    "socket-mark-id",
    "supervised",
    "syslog-enabled",
    "syslog-facility",
    "syslog-ident",
    "tcp-backlog",
    "tcp-keepalive",
    "tls-auto-reload-interval",
    "tls-cluster",
    "tls-dh-params-file",
    "tls-session-cache-size",
    "tls-session-cache-timeout",
    "tls-session-caching",
    "unixsocket",
    "unixsocketgroup",
    "unixsocketperm",
    "use-exit-on-panic",
    "vset-force-single-threaded-execution",
    "watchdog-period",
};

/* Each tunes a feature that we lack, and grows with every release. */
static const char *const inessential_families[] = {
    "active-defrag-", "array-", "cluster-", "commandlog-", "rdma-", "stream-idmp-",
};

static bool is_inessential(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(inessential); i++) {
        if (slice_is(name, inessential[i])) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(inessential_families); i++) {
        const char *family = inessential_families[i];
        if (slice_is(slice_head(name, strlen(family)), family)) {
            return true;
        }
    }
    return false;
}

enum foreign_verdict foreign_directive_judge(struct slice name, struct slice value,
                                             struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(essential); i++) {
        if (!slice_is_among(name, essential[i].names)) {
            continue;
        }
        if (essential[i].agreeing != NULL && slice_is(value, essential[i].agreeing)) {
            return FOREIGN_AGREES;
        }
        error_format(error, 0, "%.*s: lapse-server does not support %s", SLICE_ARGS(name),
                     essential[i].lack);
        return FOREIGN_REFUSED;
    }
    return is_inessential(name) ? FOREIGN_IGNORED : FOREIGN_UNKNOWN;
}

void foreign_directive_suggest(struct suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(inessential); i++) {
        suggestion_consider(suggestion, inessential[i]);
    }
}
