/* SLOWLOG: the commands that took long. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/list.h"

struct call;

struct slow_command {
    struct list_link in_log;
    struct buffer reply; /* as SLOWLOG GET gives it, which is the same in both protocols */
};

struct slowlog {
    struct list commands; /* oldest first */
    int64_t next_id;
};

void slowlog_add(const struct call *call, int64_t duration_us);
/* Keeps the newest `length`. */
void slowlog_trim(struct slowlog *slowlog, size_t length);
