#include "server/arguments.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "server/call.h"

bool argument_integer(struct call *call, size_t index, int64_t *value)
{
    if (!parse_int64(call->args[index], value)) {
        reply_error(call, "ERR value is not an integer or out of range");
        return false;
    }
    return true;
}

bool argument_in_range(struct call *call, size_t index, int64_t least, int64_t most, int64_t *value)
{
    if (!argument_integer(call, index, value)) {
        return false;
    }
    if (*value < least || *value > most) {
        reply_error(call, "ERR value is out of range, value must between %" PRId64 " and %" PRId64,
                    least, most);
        return false;
    }
    return true;
}

bool argument_at_least(struct call *call, size_t index, int64_t least, const char *complaint,
                       int64_t *value)
{
    if (!parse_int64(call->args[index], value) || *value < least) {
        reply_error(call, "ERR %s", complaint);
        return false;
    }
    return true;
}

bool argument_count(struct call *call, size_t index, int64_t *count)
{
    return argument_at_least(call, index, 0, "value is out of range, must be positive", count);
}

bool argument_double(struct call *call, size_t index, double *value)
{
    if (!parse_double(call->args[index], value)) {
        reply_error(call, "ERR value is not a valid float");
        return false;
    }
    return true;
}

bool argument_timeout(struct call *call, size_t index, int64_t *timeout_ms)
{
    long double seconds;
    if (!parse_long_double(call->args[index], &seconds)) {
        reply_error(call, "ERR timeout is not a float or out of range");
    } else if (ceill(seconds * 1000) < 0) {
        reply_error(call, "ERR timeout is negative");
    } else if (seconds * 1000 > (long double)(INT64_MAX - MAX(call->access->now.ms, 0))) {
        reply_error(call, "ERR timeout is out of range");
    } else {
        *timeout_ms = (int64_t)ceill(seconds * 1000);
        return true;
    }
    return false;
}

bool argument_timeout_ms(struct call *call, size_t index, int64_t *timeout_ms)
{
    if (!parse_int64(call->args[index], timeout_ms)) {
        reply_error(call, "ERR timeout is not an integer or out of range");
    } else if (*timeout_ms < 0) {
        reply_error(call, "ERR timeout is negative");
    } else if (*timeout_ms > INT64_MAX - MAX(call->access->now.ms, 0)) {
        reply_error(call, "ERR timeout is out of range");
    } else {
        return true;
    }
    return false;
}

bool argument_database(struct call *call, size_t index, unsigned *db)
{
    int64_t number;
    if (!argument_in_range(call, index, INT32_MIN, INT32_MAX, &number)) {
        return false;
    }
    if (number < 0 || number >= call->node->dataset->count) {
        reply_error(call, "ERR DB index is out of range");
        return false;
    }
    *db = (unsigned)number;
    return true;
}

bool argument_is_deadline_form(const struct call *call, size_t index, enum deadline_form *form)
{
    static const char *const words[] = {
        [DEADLINE_IN_SECONDS] = "ex",
        [DEADLINE_IN_MS] = "px",
        [DEADLINE_AT_SECONDS] = "exat",
        [DEADLINE_AT_MS] = "pxat",
    };
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        if (slice_is(call->args[index], words[i])) {
            *form = i;
            return true;
        }
    }
    return false;
}

bool argument_deadline(struct call *call, size_t index, enum deadline_form form, int64_t least,
                       struct wall_time *deadline)
{
    int64_t amount;
    if (!argument_integer(call, index, &amount)) {
        return false;
    }
    int64_t unit_ms = form == DEADLINE_IN_SECONDS || form == DEADLINE_AT_SECONDS ? 1000 : 1;
    int64_t base_ms = form <= DEADLINE_IN_MS ? call->access->now.ms : 0;
    if (amount < least || __builtin_mul_overflow(amount, unit_ms, &amount) ||
        __builtin_add_overflow(amount, base_ms, &deadline->ms)) {
        reply_error(call, "ERR invalid expire time in '%s' command", call->command->name);
        return false;
    }
    return true;
}
