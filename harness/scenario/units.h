/* Quantities as people write them: 1.5h, 1m30s, +5 s, 10%, 64kb, 3M. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

struct suffix {
    const char *name;
    int64_t factor;
    bool is_written; /* besides being read */
};

struct measure {
    const char *description;       /* completes "expected ..." */
    const struct suffix *suffixes; /* ends with {0}; the written ones go from large to small */
    bool is_signed;                /* written with + or - */
};

extern const struct measure unit_count;
extern const struct measure unit_bytes;
extern const struct measure unit_rate;     /* bytes a second */
extern const struct measure unit_duration; /* microseconds */
extern const struct measure unit_offset;   /* microseconds */
extern const struct measure unit_percent;  /* parts per million */

/* False unless it comes to a whole number that fits. Zero needs no suffix. */
bool unit_parse(const struct measure *unit, struct slice text, int64_t *value);

/* Whether numbers other than zero need no suffix either. */
bool unit_may_be_bare(const struct measure *unit);
/* Appends a regular expression for what unit_parse reads after the sign, but for a bare zero. */
void unit_append_pattern(const struct measure *unit, struct buffer *out);

/* Appends the value exactly, in a short form that unit_parse reads. */
void unit_append(const struct measure *unit, struct buffer *out, int64_t value);
