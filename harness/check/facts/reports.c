#include "harness/check/facts/reports.h"

#include "base/number.h"

struct slice report_field(const struct history_operation *operation, const char *name)
{
    if (operation->reply == NULL || !slice_is(operation->args[0], "info")) {
        return (struct slice){0};
    }
    for (struct slice rest = operation->reply->text; rest.length > 0;) {
        struct slice line = slice_take_line(&rest);
        if (slice_is(slice_take_until(&line, ':'), name)) {
            return line;
        }
    }
    return (struct slice){0};
}

int64_t report_number(const struct history_operation *operation, const char *name)
{
    int64_t number;
    return parse_int64(report_field(operation, name), &number) ? number : -1;
}
