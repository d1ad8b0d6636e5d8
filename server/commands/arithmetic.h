/* The sums of INCRBY and INCRBYFLOAT, and of their forms for hashes. */
#pragma once

#include "server/call.h"

/* Each replies with Redis's error when it returns false. */
bool arithmetic_add(struct call *call, int64_t a, int64_t b, int64_t *sum);
/* Appends the sum as Redis spells it: no exponent, and up to 17 decimals. */
bool arithmetic_add_floats(struct call *call, long double a, long double b, struct buffer *sum);
