#include "harness/wire/reply.h"

#include "base/clock.h"
#include "base/number.h"

/* The year 10000. It keeps sums of times from overflowing. */
#define LATEST_SECOND INT64_C(253402300800)

const struct resp_value *reply_value_named(const struct resp_value *reply, const char *name)
{
    for (size_t i = 0; reply != NULL && i + 1 < reply->count; i += 2) {
        if (slice_is(reply->items[i].text, name)) {
            return &reply->items[i + 1];
        }
    }
    return NULL;
}

struct slice reply_text_named(const struct resp_value *reply, const char *name)
{
    const struct resp_value *value = reply_value_named(reply, name);
    return value != NULL ? value->text : SLICE("");
}

bool reply_read_time(const struct resp_value *reply, int64_t *time_us)
{
    int64_t seconds;
    int64_t micros;
    if (reply == NULL || reply->count != 2 || !parse_int64(reply->items[0].text, &seconds) ||
        !parse_int64(reply->items[1].text, &micros) || seconds < 0 || seconds > LATEST_SECOND ||
        micros < 0 || micros >= SECOND) {
        return false;
    }
    *time_us = seconds * SECOND + micros;
    return true;
}

bool reply_has_code(const struct resp_value *reply, const char *codes)
{
    struct slice text = reply->text;
    return reply->type == RESP_ERROR && slice_is_among(slice_take_until(&text, ' '), codes);
}

bool reply_reject(const struct resp_value *reply, const char *command, struct error *error)
{
    if (reply->type == RESP_ERROR) {
        return error_set(error, "it refused %s: %.*s", command, SLICE_ARGS(reply->text));
    }
    return error_set(error, "its reply to %s is not as Redis would give it", command);
}
