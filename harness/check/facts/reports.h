/* What a client was told by INFO. */
#pragma once

#include "harness/history/history.h"

/* Its `data` is NULL unless this is an INFO whose reply has that field. */
struct slice report_field(const struct history_operation *operation, const char *name);
/* Likewise, or -1. */
int64_t report_number(const struct history_operation *operation, const char *name);
