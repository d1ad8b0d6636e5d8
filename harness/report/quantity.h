/* Amounts as people read them, and the round numbers at which an axis is marked. */
#pragma once

#include "base/buffer.h"

enum unit {
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_MICROSECONDS,
};

/* "1,204", "3.5 MiB", "250 ms" */
void quantity_describe(struct buffer *out, enum unit unit, double amount);

/* Marks at the multiples of `step`. */
struct scale {
    double step;
    double divisor; /* from the unit to that of the labels */
    const char *suffix;
    int decimals;
};

/* At most `marks` steps fit between the two ends. */
struct scale scale_for(enum unit unit, double low, double high, int marks);
void scale_label(struct buffer *out, const struct scale *scale, double amount);
