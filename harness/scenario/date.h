/* Moments as RFC 3339 writes them: 2026-03-01T02:00:00Z, or a day alone for its start in UTC. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* Completes "expected ...". */
#define DATE_DESCRIPTION "a date from 2001 to 2099 with its time zone, such as 2026-03-01T02:00:00Z"

/* In microseconds of Unix time. */
bool date_parse(const char *text, int64_t *date_us);
void date_append(struct buffer *out, int64_t date_us);
