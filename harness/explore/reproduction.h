/* A failed run in Markdown, fit for a bug report. */
#pragma once

#include "harness/explore/plan_run.h"

void reproduction_write(struct buffer *out, const struct plan_run *run);
