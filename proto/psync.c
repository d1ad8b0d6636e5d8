#include "proto/psync.h"

#include <inttypes.h>

#include "base/number.h"

enum {
    MAX_LINE = 4096
};

enum parse_status psync_take_line(struct buffer *input, struct slice *line, struct error *error)
{
    while (input->length > 0) {
        const char *end = memchr(input->data, '\n', MIN(input->length, MAX_LINE));
        if (end == NULL && input->length >= MAX_LINE) {
            error_format(error, 0, "the primary sent a line of over %d bytes", MAX_LINE);
            return PARSE_INVALID;
        }
        if (end == NULL) {
            break;
        }
        *line = (struct slice){input->data, (size_t)(end - input->data)};
        buffer_consume(input, line->length + 1);
        line->length -= line->length > 0 && end[-1] == '\r';
        if (line->length > 0) {
            return PARSE_DONE;
        }
    }
    return PARSE_INCOMPLETE;
}

void psync_append_answer(struct buffer *out, const struct psync_answer *answer)
{
    if (answer->is_full) {
        buffer_printf(out, "+FULLRESYNC %s %" PRId64 "\r\n", answer->id.text, answer->offset);
    } else {
        buffer_printf(out, "+CONTINUE%s%s\r\n", *answer->id.text ? " " : "", answer->id.text);
    }
}

bool psync_parse_answer(struct slice line, struct psync_answer *answer)
{
    struct slice word = slice_take_until(&line, ' ');
    *answer = (struct psync_answer){.is_full = slice_is(word, "+FULLRESYNC")};
    if (answer->is_full) {
        return replication_id_parse(slice_take_until(&line, ' '), &answer->id) &&
               parse_int64(slice_take_until(&line, ' '), &answer->offset) && answer->offset >= 0 &&
               answer->offset <= PSYNC_MAX_OFFSET;
    }
    return slice_is(word, "+CONTINUE") &&
           (line.length == 0 || replication_id_parse(slice_take_until(&line, ' '), &answer->id));
}

void psync_append_framing(struct buffer *out, const struct psync_framing *framing)
{
    if (framing->has_marker) {
        buffer_printf(out, "$EOF:%.*s\r\n", PSYNC_MARKER_LENGTH, framing->marker);
    } else {
        buffer_printf(out, "$%" PRIu64 "\r\n", framing->length);
    }
}

bool psync_parse_framing(struct slice line, struct psync_framing *framing)
{
    *framing = (struct psync_framing){.has_marker = slice_starts_with(line, "$EOF:")};
    if (!framing->has_marker) {
        return slice_starts_with(line, "$") && parse_uint64(slice_skip(line, 1), &framing->length);
    }
    struct slice marker = slice_skip(line, strlen("$EOF:"));
    if (marker.length != PSYNC_MARKER_LENGTH) {
        return false;
    }
    memcpy(framing->marker, marker.data, marker.length);
    return true;
}
