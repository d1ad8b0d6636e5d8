/* Colour and the progress line. Both appear only on a terminal, and NO_COLOR turns colour off. */
#pragma once

#include "base/macros.h"

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_FAULT,
};

/* Writes to standard output, after wiping the progress line. Apart from line feeds, bytes that
 * could command the terminal are escaped, so the text may come from anyone. */
PRINTF_LIKE(2, 3) void terminal_print(enum style style, const char *format, ...);

/* Writes "lapse: " and the message as a line of standard error, escaped likewise. */
void terminal_complain(const char *message);

/* Writes the text to standard error, escaped likewise. */
void terminal_tell(const char *text);

/* Starts the two seconds for which a piece of work shows no progress line. */
void progress_begin(void);
/* Cheap to call often: it redraws at most ten times a second. */
PRINTF_LIKE(1, 2) void progress_show(const char *format, ...);
void progress_clear(void);
