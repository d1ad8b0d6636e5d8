/* A node's log, in Redis's line format. */
#pragma once

#include "base/host.h"

enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_VERBOSE,
    LOG_LEVEL_NOTICE,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_NOTHING,
};

struct log {
    struct host *host;
    enum log_level threshold;
    char role;            /* 'M' or 'S', as in Redis's logs */
    bool hides_user_data; /* for those who write a message, or an error that may become one */
};

/* Control characters in the message are escaped, so it may quote keys and peers' replies. */
PRINTF_LIKE(3, 4)
void log_write(const struct log *log, enum log_level level, const char *format, ...);

#define log_verbose(log, ...) log_write(log, LOG_LEVEL_VERBOSE, __VA_ARGS__)
#define log_notice(log, ...) log_write(log, LOG_LEVEL_NOTICE, __VA_ARGS__)
#define log_warning(log, ...) log_write(log, LOG_LEVEL_WARNING, __VA_ARGS__)
