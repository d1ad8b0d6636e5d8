/* Reads a command's arguments by index. Each replies with Redis's error when it returns false. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/clock.h"

struct call;

bool argument_integer(struct call *call, size_t index, int64_t *value);
bool argument_in_range(struct call *call, size_t index, int64_t least, int64_t most,
                       int64_t *value);
/* 0 or more. */
bool argument_count(struct call *call, size_t index, int64_t *count);
/* The same, with the command's own words for a number that is not from `least` up. */
bool argument_at_least(struct call *call, size_t index, int64_t least, const char *complaint,
                       int64_t *value);
bool argument_double(struct call *call, size_t index, double *value);
/* Given in seconds, with a fraction if need be. */
bool argument_timeout(struct call *call, size_t index, int64_t *timeout_ms);
bool argument_timeout_ms(struct call *call, size_t index, int64_t *timeout_ms);
bool argument_database(struct call *call, size_t index, unsigned *db);

/* The four ways to give or ask for a deadline. */
enum deadline_form {
    DEADLINE_IN_SECONDS,
    DEADLINE_IN_MS,
    DEADLINE_AT_SECONDS,
    DEADLINE_AT_MS,
};

/* Whether the argument is EX, PX, EXAT or PXAT. Never replies. */
bool argument_is_deadline_form(const struct call *call, size_t index, enum deadline_form *form);

/* A number below `least` is an error: SET takes only positive ones, and EXPIRE any. */
bool argument_deadline(struct call *call, size_t index, enum deadline_form form, int64_t least,
                       struct wall_time *deadline);
