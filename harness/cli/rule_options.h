/* --forbid and --leases, which every subcommand that judges takes. */
#pragma once

#include "harness/check/rules.h"
#include "harness/cli/cli.h"

/* Two rows for a table of options. */
#define RULE_OPTIONS                                                                               \
    {"forbid", "CHECK,...|all", "Fail on these anomalies, such as double-lock", true},             \
    {                                                                                              \
        "leases", "PATTERN", "Take these keys for locks, and no others, as in 'lock:*'", true      \
    }

/* The rules borrow from the command line. Free them with rule_options_free, even on failure. */
bool rule_options_read(const struct invocation *invocation, struct rules *rules,
                       struct error *error);
void rule_options_free(struct rules *rules);
