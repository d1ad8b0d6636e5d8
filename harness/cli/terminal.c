#include "harness/cli/terminal.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/words.h"

#define QUIET_START_US (2 * SECOND)
#define REDRAW_US (100 * MILLISECOND)
#define WIPE_LINE "\r\033[K"

enum {
    DEFAULT_COLUMNS = 80
};

static const char *const style_codes[] = {
    [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",    [STYLE_GOOD] = "32",
    [STYLE_WARNING] = "33", [STYLE_BAD] = "1;31", [STYLE_FAULT] = "35",
};

static struct {
    int64_t next_draw_us;
    bool is_shown;
} progress;

static bool is_capable_terminal(int descriptor)
{
    const char *type = getenv("TERM");
    return isatty(descriptor) && (type == NULL || strcmp(type, "dumb") != 0);
}

static bool wants_colour(void)
{
    const char *no_color = getenv("NO_COLOR");
    return (no_color == NULL || *no_color == '\0') && is_capable_terminal(STDOUT_FILENO);
}

static void write_escaped(FILE *stream, struct slice text)
{
    struct buffer line = {0};
    for (const char *end = text.data + text.length; text.length > 0;) {
        struct slice part = slice_take_until(&text, '\n');
        append_printable(&line, part);
        if (part.data + part.length < end) {
            buffer_append_byte(&line, '\n');
        }
    }
    fputs(buffer_text(&line), stream);
    buffer_free(&line);
}

void terminal_print(enum style style, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    progress_clear();
    bool is_styled = style != STYLE_PLAIN && wants_colour();
    if (is_styled) {
        printf("\033[%sm", style_codes[style]);
    }
    write_escaped(stdout, buffer_slice(&text));
    if (is_styled) {
        fputs("\033[0m", stdout);
    }
    /* A pipe gets each line as it happens too: a run can be long, and can be killed. */
    if (text.length > 0 && text.data[text.length - 1] == '\n') {
        fflush(stdout);
    }
    buffer_free(&text);
}

void terminal_tell(const char *text)
{
    progress_clear();
    fflush(stdout);
    write_escaped(stderr, slice_of(text));
}

void terminal_complain(const char *message)
{
    terminal_tell("lapse: ");
    terminal_tell(message);
    fputc('\n', stderr);
}

static int64_t real_micros(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static size_t terminal_columns(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col > 0 ? size.ws_col : DEFAULT_COLUMNS;
}

void progress_begin(void)
{
    progress.next_draw_us = real_micros() + QUIET_START_US;
}

void progress_show(const char *format, ...)
{
    int64_t now_us = real_micros();
    if (now_us < progress.next_draw_us) {
        return;
    }
    progress.next_draw_us = now_us + REDRAW_US;
    if (!is_capable_terminal(STDERR_FILENO)) {
        return;
    }
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    /* A line that wraps could not be wiped. */
    struct buffer line = {0};
    append_printable(&line, slice_head(buffer_slice(&text), terminal_columns() - 1));
    fprintf(stderr, WIPE_LINE "%s", buffer_text(&line));
    progress.is_shown = true;
    buffer_free(&line);
    buffer_free(&text);
}

void progress_clear(void)
{
    if (progress.is_shown) {
        fputs(WIPE_LINE, stderr);
        progress.is_shown = false;
    }
}
