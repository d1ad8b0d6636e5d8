#include "base/log.h"

#include <inttypes.h>
#include <time.h>

#include "base/buffer.h"
#include "base/words.h"

static void append_prefix(struct buffer *line, const struct log *log, enum log_level level)
{
    int64_t ms = MAX(host_wall_time(log->host).ms, 0);
    time_t seconds = ms / 1000;
    struct tm utc;
    char date[64];
    strftime(date, sizeof date, "%d %b %Y %H:%M:%S", gmtime_r(&seconds, &utc));
    buffer_printf(line, "%" PRId64 ":%c %s.%03" PRId64 " %c ", host_usage(log->host).process_id,
                  log->role, date, ms % 1000, ".-*#"[level]);
}

void log_write(const struct log *log, enum log_level level, const char *format, ...)
{
    if (level < log->threshold) {
        return;
    }
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);

    struct buffer line = {0};
    append_prefix(&line, log, level);
    append_printable(&line, buffer_slice(&message));
    buffer_append_byte(&line, '\n');
    log->host->ops->log(log->host, buffer_slice(&line));
    buffer_free(&line);
    buffer_free(&message);
}
