#include "persist/aof_reader.h"

#include <inttypes.h>

#include "persist/rdb_cursor.h"

/* How many places to try when looking for a whole command at the end of a tail. */
enum {
    MAX_COMMAND_STARTS = 16
};

void aof_reader_free(struct aof_reader *reader)
{
    request_parser_reset(&reader->parser);
}

/* A line such as "#TS:1700000000", which comes out as a request with no arguments. */
static enum parse_status parse_annotation(struct slice input, struct request *request,
                                          struct error *error)
{
    const char *newline = memchr(input.data, '\n', MIN(input.length, REQUEST_MAX_LINE));
    if (newline != NULL) {
        *request = (struct request){.raw = slice_head(input, (size_t)(newline - input.data) + 1)};
        return PARSE_DONE;
    }
    error_format(error, 0, "an annotation has no end");
    return input.length < REQUEST_MAX_LINE ? PARSE_INCOMPLETE : PARSE_INVALID;
}

static enum parse_status parse(struct request_parser *parser, struct slice input,
                               struct request *request, struct error *error)
{
    if (input.length == 0) {
        return PARSE_INCOMPLETE;
    }
    if (input.data[0] == '#') {
        return parse_annotation(input, request, error);
    }
    if (input.data[0] != '*') {
        error_format(error, 0, "no command starts with the byte 0x%02x",
                     (unsigned char)input.data[0]);
        return PARSE_INVALID;
    }
    /* What was accepted once must load, whatever the limits for clients are now. */
    parser->max_bulk = RDB_MAX_STRING;
    parser->max_arguments = INT32_MAX;
    enum parse_status status = request_parse(parser, input, request, error);
    if (status == PARSE_DONE && request->count == 0) {
        error_format(error, 0, "a command is empty");
        return PARSE_INVALID;
    }
    return status;
}

static bool is_command(const struct request *request, const char *name)
{
    return request->count == 1 && slice_is(request->args[0], name);
}

static enum parse_status find_exec(struct aof_reader *reader, struct slice input,
                                   struct error *error)
{
    struct request request;
    do {
        enum parse_status status =
            parse(&reader->parser, slice_skip(input, reader->checked), &request, error);
        if (status != PARSE_DONE) {
            return status;
        }
        if (is_command(&request, "multi")) {
            error_format(error, 0, "a transaction has no EXEC before the next MULTI");
            return PARSE_INVALID;
        }
        reader->checked += request.raw.length;
    } while (!is_command(&request, "exec"));
    reader->unit_left = reader->checked;
    reader->checked = 0;
    return PARSE_DONE;
}

/* Consumes one command, annotation, MULTI or EXEC, and leaves `request` empty for all but the
 * first. A MULTI stays where it is until its transaction is whole. */
static enum parse_status advance(struct aof_reader *reader, struct buffer *input,
                                 struct request *request, struct error *error)
{
    if (reader->checked > 0) {
        *request = (struct request){0};
        return find_exec(reader, buffer_slice(input), error);
    }
    enum parse_status status = parse(&reader->parser, buffer_slice(input), request, error);
    if (status != PARSE_DONE) {
        return status;
    }
    size_t length = request->raw.length;
    bool is_multi = is_command(request, "multi");
    if (reader->unit_left > 0) {
        reader->unit_left -= length;
        request->count = is_multi || reader->unit_left == 0 ? 0 : request->count;
    } else if (is_multi) {
        reader->checked = length;
        request->count = 0;
        return PARSE_DONE;
    } else if (is_command(request, "exec")) {
        request->count = 0; /* Redis 6.2 writes some that have no MULTI */
    }
    buffer_consume(input, length);
    reader->offset += length;
    return PARSE_DONE;
}

enum parse_status aof_reader_next(struct aof_reader *reader, struct buffer *input,
                                  struct request *request, struct error *error)
{
    enum parse_status status;
    do {
        status = advance(reader, input, request, error);
    } while (status == PARSE_DONE && request->count == 0);
    if (status == PARSE_INVALID) {
        error_prepend(error, "at offset %" PRIu64, reader->offset + reader->checked);
    }
    return status;
}

static bool is_one_command(struct slice bytes)
{
    struct request_parser parser = {0};
    struct request request;
    struct error ignored;
    bool is_one = parse(&parser, bytes, &request, &ignored) == PARSE_DONE &&
                  request.raw.length == bytes.length;
    request_parser_reset(&parser);
    return is_one;
}

static bool ends_with_command(struct slice bytes)
{
    size_t end = bytes.length;
    for (int tries = 0; tries < MAX_COMMAND_STARTS; tries++) {
        const char *star = memrchr(bytes.data, '*', end);
        if (star == NULL) {
            return false;
        }
        end = (size_t)(star - bytes.data);
        if (is_one_command(slice_skip(bytes, end))) {
            return true;
        }
    }
    return false;
}

bool aof_tail_is_torn(struct slice tail)
{
    while (tail.length > 0 && tail.data[tail.length - 1] == '\0') {
        tail.length--;
    }
    struct request_parser parser = {0};
    struct request request;
    struct error ignored;
    size_t transactions = 0;
    enum parse_status status = parse(&parser, tail, &request, &ignored);
    while (status == PARSE_DONE && (transactions += is_command(&request, "multi")) == 1) {
        tail = slice_skip(tail, request.raw.length);
        status = parse(&parser, tail, &request, &ignored);
    }
    /* A damaged length swallows the rest of the file, and would pass for a cut argument. */
    bool is_torn =
        status == PARSE_INCOMPLETE && !ends_with_command(slice_skip(tail, parser.checked));
    request_parser_reset(&parser);
    return is_torn;
}
