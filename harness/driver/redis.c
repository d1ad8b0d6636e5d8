#include "harness/driver/driver.h"

static const struct lack lacks[] = {
    LACKS_OF_OTHER_SERVERS,
    {LACK_FEATURE, "redis-7", VERSION(7, 0, 0)},
    {LACK_FEATURE, "field-ttls", VERSION(7, 4, 0)},
    {LACK_FEATURE, "hsetex", VERSION(8, 0, 0)},
    {LACK_FEATURE, "ifeq", VERSION(8, 4, 0)},
    {LACK_COMMAND, "waitaof", VERSION(7, 2, 0)},
    {LACK_COMMAND, "x* keepref, x* delref, x* acked, xdelex", VERSION(8, 2, 0)},
    {LACK_COMMAND, "delex", VERSION(8, 4, 0)},
    {LACK_COMMAND, "xadd idmp*", VERSION(8, 6, 0)},
    {LACK_COMMAND, "xnack", VERSION(8, 8, 0)},
    {LACK_COMMAND, "delifeq", 0},
    {LACK_TUNING, "enable-debug-command, shutdown-on-sigterm", VERSION(7, 0, 0)},
    {LACK_TUNING, "repl-rdb-channel", VERSION(8, 0, 0)},
    {LACK_TUNING, "dual-channel-replication-enabled, rdb-version-check", 0},
    {0},
};

const struct driver redis_driver = {
    .name = "Redis",
    /* Debian's redis-check-rdb is the server under another name. */
    .version_marks = {"Redis server v=", "redis-check-rdb ", "redis_version:"},
    .lacks = lacks,
    .can_be_sentinel = true,
    .has_cluster_mode = true,
};

/* It is taken to be like Redis 7.0. */
const struct driver unknown_driver = {
    .name = "another server",
    .lacks =
        (const struct lack[]){
            LACKS_OF_OTHER_SERVERS,
            {LACK_FEATURE, "field-ttls, hsetex, ifeq", 0},
            {LACK_COMMAND, "waitaof, xtrim delref, xtrim acked, xdelex, xadd idmp*, xnack", 0},
            {LACK_TUNING, "repl-rdb-channel, dual-channel-replication-enabled, rdb-version-check",
             0},
            {0},
        },
};
