/* What the commands that act on a running cluster share. */
#pragma once

#include "harness/cli/cli.h"
#include "harness/control/order.h"

#define CLUSTER_OPTION                                                                             \
    {                                                                                              \
        "cluster", "NAME", "Which cluster, when several are running", false                        \
    }
#define EXAMPLE(line, meaning) .examples = ((const struct cli_example[]){{line, meaning}, {0}})

/* Sends the order, prints the answer, and returns its status. */
int running_order(const struct invocation *invocation, const struct order *order);
