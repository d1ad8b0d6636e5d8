/* Redis's client-output-buffer-limit, for one class of connection. */
#pragma once

#include "base/host.h"

/* 0 turns a limit off. */
struct output_limit {
    int64_t hard_bytes;
    int64_t soft_bytes;
    int64_t soft_seconds;
};

/* One for each connection. All zeroes to begin with. */
struct output_watch {
    bool is_over_soft;
    struct mono_time since;
};

/* Whether a connection with `pending` unsent bytes must be closed. */
bool output_limit_exceeded(const struct output_limit *limit, struct output_watch *watch,
                           int64_t pending, struct host *host);
