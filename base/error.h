/*
 * Operating errors. A function that can fail takes a `struct error *` last and returns false or
 * NULL. The message names the cause in the user's terms; callers add where it happened.
 */
#pragma once

#include <stdbool.h>

#include "base/macros.h"

struct error {
    int system_code; /* an errno value, or 0 */
    char message[508];
};

PRINTF_LIKE(3, 4) void error_format(struct error *error, int system_code, const char *format, ...);
PRINTF_LIKE(2, 3) void error_prepend(struct error *error, const char *format, ...);

/* These three are false, for `return error_set(...)`. As macros, they let analyzers see that. */
#define error_set(error, ...) (error_format(error, 0, __VA_ARGS__), error_result())
/* Adds ": " and the description of `system_code`. */
#define error_set_system(error, system_code, ...)                                                  \
    (error_format(error, system_code, __VA_ARGS__), error_result())
/* Puts "context: " before the message. */
#define error_wrap(error, ...) (error_prepend(error, __VA_ARGS__), error_result())

static inline bool error_result(void)
{
    return false;
}
