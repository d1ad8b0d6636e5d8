/* The settings that plans draw from. Small limits make rare paths common. */
#include "harness/explore/planner.h"

static const struct choice {
    const char *directive;
    double chance;
    const char *values[6];
    const char *only_with; /* a directive that is drawn above */
    enum venue needs;
} choices[] = {
    {"expire-engine", 0.3, .values = {"sampling"}, .needs = VENUE_SIMULATOR},
    {"active-expire-effort", 0.3, {"3", "10"}, .only_with = "expire-engine"},
    {"snapshot-expired-keys", 0.3, .values = {"keep"}, .needs = VENUE_SIMULATOR},
    {"hz", 0.3, .values = {"1", "2", "25"}},
    {"lazyfree-lazy-expire", 0.3, .values = {"no", "yes"}},
    {"lazyfree-lazy-server-del", 0.15, .values = {"yes"}},
    {"lazyfree-lazy-user-del", 0.15, .values = {"yes"}, .needs = VENUE_VIRTUAL_TIME},
    {"lazyfree-lazy-user-flush", 0.15, .values = {"yes"}, .needs = VENUE_VIRTUAL_TIME},
    {"replica-lazy-flush", 0.15, .values = {"yes"}, .needs = VENUE_VIRTUAL_TIME},
    {"notify-keyspace-events", 0.35, .values = {"Exe", "KEA", "KEA", "Kxeh", "Kh", "Kg"}},
    {"timeout", 0.06, .values = {"3"}, .needs = VENUE_VIRTUAL_TIME},
    {"databases", 0.1, .values = {"20", "70"}, .needs = VENUE_VIRTUAL_TIME},

    {"hash-max-ziplist-entries", 0.3, .values = {"0", "2"}},
    {"list-max-ziplist-size", 0.3, .values = {"1", "3"}},
    {"stream-node-max-entries", 0.4, .values = {"0", "1", "1", "2", "2"}},
    {"stream-node-max-bytes", 0.1, .values = {"64"}, .needs = VENUE_VIRTUAL_TIME},
    {"hash-max-ziplist-value", 0.1, .values = {"6"}, .needs = VENUE_VIRTUAL_TIME},
    {"proto-max-bulk-len", 0.3, .values = {"1mb"}, .needs = VENUE_SIMULATOR},
    {"client-query-buffer-limit", 0.3, .values = {"1mb"}, .needs = VENUE_SIMULATOR},
    {"set-max-intset-entries", 0.2, .values = {"1"}},
    {"zset-max-ziplist-entries", 0.3, .values = {"0", "2"}},

    {"repl-backlog-size", 0.6, .values = {"16kb", "16kb", "64kb"}},
    {"repl-backlog-ttl", 0.2, .values = {"0", "1", "3", "6"}},
    {"repl-ping-replica-period", 0.5, .values = {"1", "2"}},
    {"repl-timeout", 0.7, {"4", "8"}, .only_with = "repl-ping-replica-period"},
    {"repl-diskless-sync", 0.4, .values = {"no"}},
    {"repl-diskless-sync-delay", 0.25, .values = {"1", "1", "7"}},
    {"client-output-buffer-limit", 0.2,
     .values = {"replica 64kb 0 0", "replica 0 32kb 1", "replica 0 0 0"}},
    {"requirepass", 0.1, .values = {"open sesame"}, .needs = VENUE_VIRTUAL_TIME},
    {"masteruser", 0.5, {"default"}, .only_with = "requirepass"},
    {"replica-announce-ip", 0.1, .values = {"127.0.0.1"}, .needs = VENUE_VIRTUAL_TIME},
    {"replica-serve-stale-data", 0.1, .values = {"no"}},
    {"replica-read-only", 0.12, .values = {"no"}, .needs = VENUE_SIMULATOR},
    {"min-replicas-to-write", 0.15, .values = {"1", "1", "1", "2"}},
    {"min-replicas-max-lag", 0.8, {"0", "1", "2", "2", "4"}, .only_with = "min-replicas-to-write"},
    {"shutdown-timeout", 0.5, .values = {"5"}, .needs = VENUE_SIMULATOR},
    {"shutdown-on-sigterm", 0.15, .values = {"save", "nosave", "now", "force"},
     .needs = VENUE_VIRTUAL_TIME},

    {"save", 0.45, .values = {"1 1", "5 10", "3600 1", "1 1 3600 900", "3600 900 1 1"}},
    {"dbfilename", 0.1, .values = {"other name.rdb"}, .needs = VENUE_VIRTUAL_TIME},
    {"stop-writes-on-bgsave-error", 0.15, .values = {"no"}, .needs = VENUE_VIRTUAL_TIME},
    {"rdbchecksum", 0.1, .values = {"no"}, .needs = VENUE_VIRTUAL_TIME},
    {"rdbcompression", 0.15, .values = {"no"}},
    {"appendonly", 0.45, .values = {"yes"}},
    {"appendfsync", 0.7, {"always", "always", "no"}, .only_with = "appendonly"},
    {"appendfilename", 0.15, {"other name.aof"}, "appendonly", VENUE_VIRTUAL_TIME},
    {"appenddirname", 0.1, {"other name"}, "appendonly", VENUE_SIMULATOR},
    {"aof-use-rdb-preamble", 0.4, {"no"}, .only_with = "appendonly"},
    {"auto-aof-rewrite-min-size", 0.4, {"4kb", "16kb"}, .only_with = "appendonly"},

    {"maxmemory-policy", 0.12,
     .values = {"allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-lru", "volatile-random",
                "volatile-ttl"},
     .needs = VENUE_SIMULATOR},
    {"lazyfree-lazy-eviction", 0.4, {"yes"}, .only_with = "maxmemory-policy"},
    {"maxmemory", 1, {"24kb", "48kb"}, .only_with = "maxmemory-policy"},
};

const char *plan_setting(const struct scenario *plan, const char *directive)
{
    for (size_t i = 0; i < plan->config.count; i++) {
        if (strcmp(plan->config.items[i].name, directive) == 0) {
            return plan->config.items[i].value;
        }
    }
    return "";
}

static const char *draw_value(const struct choice *choice, struct random *random)
{
    size_t count = 1;
    while (count < COUNT_OF(choice->values) && choice->values[count] != NULL) {
        count++;
    }
    return choice->values[random_below(random, count)];
}

void draw_settings(struct scenario *plan, uint64_t seed, enum venue venue)
{
    scenario_set(plan, &plan->config, "save", "");
    scenario_set(plan, &plan->config, "repl-diskless-sync-delay", "0");
    for (const struct choice *choice = choices; choice < choices + COUNT_OF(choices); choice++) {
        struct random random = random_stream(seed, choice->directive);
        if (random_chance(&random, choice->chance) && venue >= choice->needs &&
            (choice->only_with == NULL || *plan_setting(plan, choice->only_with) != '\0')) {
            scenario_set(plan, &plan->config, choice->directive, draw_value(choice, &random));
        }
    }
}
