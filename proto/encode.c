#include "proto/encode.h"

void resp_append_bulk_integer(struct buffer *out, int64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    resp_append_bulk(out, format_int64(text, number));
}

void resp_append_line(struct buffer *out, char type, struct slice text)
{
    buffer_append_byte(out, type);
    char *line = buffer_reserve(out, text.length);
    for (size_t i = 0; i < text.length; i++) {
        line[i] = (char)(text.data[i] == '\r' || text.data[i] == '\n' ? ' ' : text.data[i]);
    }
    buffer_commit(out, text.length);
    buffer_append(out, SLICE("\r\n"));
}

void resp_append_command(struct buffer *out, const struct slice *args, size_t count)
{
    resp_append_array(out, count);
    for (size_t i = 0; i < count; i++) {
        resp_append_bulk(out, args[i]);
    }
}
