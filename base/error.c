#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_cause(struct error *error, const char *cause)
{
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    if (room > sizeof ": ") {
        snprintf(error->message + used, room, ": %.*s", (int)(room - sizeof ": "), cause);
    }
}

void error_format(struct error *error, int system_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->system_code = system_code;
    if (system_code != 0) {
        append_cause(error, strerror(system_code));
    }
}

void error_prepend(struct error *error, const char *format, ...)
{
    struct error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_cause(error, cause.message);
}
