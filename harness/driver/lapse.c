#include "harness/driver/driver.h"

static const struct lack lacks[] = {
    {LACK_TUNING, "dual-channel-replication-enabled, jemalloc-bg-thread, repl-rdb-channel", 0},
    {0},
};

const struct driver lapse_driver = {
    .name = "lapse-server",
    .version_marks = {"lapse-server ", "lapse_version:"},
    .lacks = lacks,
    .loads_dump_without_aof = true,
    .streams_at_once = true,
    .lists_stored_keys = true,
};
