/* Numbers as text, with Redis's strictness. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* Enough for any int64_t and any result of format_double. */
enum {
    NUMBER_TEXT_SIZE = 32
};

/* Only the canonical spelling: no spaces, plus sign, leading zeroes or "-0". */
bool parse_int64(struct slice text, int64_t *value);
bool parse_uint64(struct slice text, uint64_t *value);
/* A size as redis.conf gives it: kb is 1024, and k is 1000. */
bool parse_bytes(struct slice text, int64_t *bytes);

/* What strtod accepts, less leading spaces, NaN, and overflow or underflow to zero. */
bool parse_double(struct slice text, double *value);
bool parse_long_double(struct slice text, long double *value);

/* Both write to `text`, which has NUMBER_TEXT_SIZE bytes, and return the part used. */
struct slice format_int64(char *text, int64_t value);
/* The shortest spelling that reads back as the same double. */
struct slice format_double(char *text, double value);
