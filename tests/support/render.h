/* Replies as short text that a test can compare: OK, nil, 5, [a, [b, c]], -ERR no such key. */
#pragma once

#include "base/buffer.h"
#include "proto/value.h"

void render_reply(struct buffer *out, const struct resp_value *reply);
/* Splits a line as redis-cli does, and appends it as a command. */
void render_command(struct buffer *out, const char *line);

/* The text lasts until the test ends. */
PRINTF_LIKE(1, 2) const char *textf(const char *format, ...);

/* The value of a field in INFO's text, or "(missing)". */
const char *info_field(const char *info, const char *name);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_ = (text);                                                               \
        cr_assert(strstr(whole_, part) != NULL, "no '%s' in:\n%s", part, whole_);                  \
    } while (0)
