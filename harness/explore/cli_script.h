/* A plan as a shell script that needs only redis-cli. */
#pragma once

#include "harness/explore/plan_run.h"

/* It ends by showing the first failure's key on every node. False, with nothing of use in `out`, if
 * the plan needs a fault or a workload, or a connection that lasts while another client acts. */
bool cli_script_write(struct buffer *out, const struct plan_run *run);
