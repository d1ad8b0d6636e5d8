/* Turns a run's workloads into the commands that they sent, which can then be dropped one by one.
 */
#pragma once

#include "harness/explore/plan_run.h"

/* The plan with a `send` step for each of those commands, at about the same times. If `key.data` is
 * not NULL, only the pipelines that name that key are kept. It borrows from the run. */
struct scenario unroll(const struct plan_run *run, struct slice key);
