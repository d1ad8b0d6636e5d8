#include "harness/driver/driver.h"

static const struct lack lacks[] = {
    LACKS_OF_OTHER_SERVERS,
    {LACK_FEATURE, "ifeq", VERSION(8, 1, 0)},
    {LACK_FEATURE, "field-ttls, hsetex", VERSION(9, 0, 0)},
    {LACK_COMMAND, "delifeq", VERSION(9, 0, 0)},
    {LACK_COMMAND, "x* keepref, x* delref, x* acked, xdelex, xadd idmp*, xnack, delex", 0},
    {LACK_TUNING, "dual-channel-replication-enabled, rdb-version-check", VERSION(8, 0, 0)},
    {LACK_TUNING, "repl-rdb-channel", 0},
    {0},
};

const struct driver valkey_driver = {
    .name = "Valkey",
    /* The second is the banner of 7.2. */
    .version_marks = {"Valkey server v=", "Server v=", "valkey_version:"},
    .lacks = lacks,
    .can_be_sentinel = true,
    .has_cluster_mode = true,
};
