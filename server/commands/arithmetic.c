#include "server/commands/arithmetic.h"

#include <math.h>

bool arithmetic_add(struct call *call, int64_t a, int64_t b, int64_t *sum)
{
    if (__builtin_add_overflow(a, b, sum)) {
        reply_error(call, "ERR increment or decrement would overflow");
        return false;
    }
    return true;
}

bool arithmetic_add_floats(struct call *call, long double a, long double b, struct buffer *sum)
{
    if (!isfinite(a + b)) {
        reply_error(call, "ERR increment would produce NaN or Infinity");
        return false;
    }
    buffer_printf(sum, "%.17Lf", a + b);
    while (sum->data[sum->length - 1] == '0') {
        buffer_truncate(sum, sum->length - 1);
    }
    buffer_truncate(sum, sum->length - (sum->data[sum->length - 1] == '.'));
    if (slice_is(buffer_slice(sum), "-0")) {
        buffer_consume(sum, 1);
    }
    return true;
}
