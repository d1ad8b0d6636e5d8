/* Writes RESP. */
#pragma once

#include "base/buffer.h"
#include "base/number.h"

/* A line that carries one number, such as ":42\r\n" or "*3\r\n". */
static inline void resp_append_number(struct buffer *out, char type, int64_t number)
{
    char *line = buffer_reserve(out, NUMBER_TEXT_SIZE);
    size_t length = 0;
    line[length++] = type;
    if (number >= 0 && number < 100) {
        /* Nearly every length is this small. */
        line[length] = (char)('0' + number / 10);
        length += number >= 10;
        line[length++] = (char)('0' + number % 10);
    } else {
        char text[NUMBER_TEXT_SIZE];
        struct slice digits = format_int64(text, number);
        memcpy(line + length, digits.data, digits.length);
        length += digits.length;
    }
    line[length++] = '\r';
    line[length++] = '\n';
    buffer_commit(out, length);
}

static inline void resp_append_array(struct buffer *out, size_t count)
{
    resp_append_number(out, '*', (int64_t)count);
}

static inline void resp_append_bulk(struct buffer *out, struct slice bytes)
{
    resp_append_number(out, '$', (int64_t)bytes.length);
    buffer_append(out, bytes);
    buffer_append(out, SLICE("\r\n"));
}

void resp_append_bulk_integer(struct buffer *out, int64_t number);

/* A status or error line. Line breaks in `text` become spaces, so it cannot forge a reply. */
void resp_append_line(struct buffer *out, char type, struct slice text);

void resp_append_command(struct buffer *out, const struct slice *args, size_t count);

/* RESP_APPEND_COMMAND(out, SLICE("GET"), key) */
#define RESP_APPEND_COMMAND(out, ...)                                                              \
    resp_append_command(out, (const struct slice[]){__VA_ARGS__},                                  \
                        COUNT_OF(((const struct slice[]){__VA_ARGS__})))
