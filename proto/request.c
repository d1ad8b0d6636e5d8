#include "proto/request.h"

#include "base/number.h"

static enum parse_status invalid(struct error *error, const char *message)
{
    error_format(error, 0, "%s", message);
    return PARSE_INVALID;
}

static enum parse_status parse_inline(struct request_parser *parser, struct slice input,
                                      struct request *request, struct error *error)
{
    const char *newline = memchr(input.data, '\n', MIN(input.length, REQUEST_MAX_LINE + 1));
    if (newline == NULL) {
        return input.length > REQUEST_MAX_LINE ? invalid(error, "too big inline request")
                                               : PARSE_INCOMPLETE;
    }
    struct slice line = slice_head(input, (size_t)(newline - input.data) + 1);
    if (!words_split(&parser->inline_words, line)) {
        return invalid(error, "unbalanced quotes in request");
    }
    *request = (struct request){.args = parser->inline_words.list.items,
                                .count = parser->inline_words.list.count,
                                .raw = line,
                                .is_inline = true};
    return PARSE_DONE;
}

static enum parse_status parse_any_length(struct slice input, size_t *at, int64_t *length,
                                          struct error *error)
{
    bool is_array = input.data[*at] == '*';
    struct slice rest = slice_skip(input, *at + 1);
    const char *end = memchr(rest.data, '\r', MIN(rest.length, REQUEST_MAX_LINE));
    if (end == NULL && rest.length >= REQUEST_MAX_LINE) {
        return invalid(error,
                       is_array ? "too big mbulk count string" : "too big bulk count string");
    }
    if (end == NULL || end + 1 == rest.data + rest.length) {
        return PARSE_INCOMPLETE;
    }
    struct slice digits = slice_head(rest, (size_t)(end - rest.data));
    if (end[1] != '\n' || !parse_int64(digits, length)) {
        return invalid(error, is_array ? "invalid multibulk length" : "invalid bulk length");
    }
    *at += digits.length + 3;
    return PARSE_DONE;
}

/* Reads the line whose type byte is at `at`, and moves past it. */
static inline enum parse_status parse_length(struct slice input, size_t *at, int64_t *length,
                                             struct error *error)
{
    /* Nearly every length has one or two digits. */
    if (input.length - *at >= 5) {
        const char *line = input.data + *at;
        unsigned first = (unsigned)(line[1] - '0');
        unsigned second = (unsigned)(line[2] - '0');
        if (first <= 9 && line[2] == '\r' && line[3] == '\n') {
            *length = first;
            *at += 4;
            return PARSE_DONE;
        }
        if (first - 1 <= 8 && second <= 9 && line[3] == '\r' && line[4] == '\n') {
            *length = first * 10 + second;
            *at += 5;
            return PARSE_DONE;
        }
    }
    return parse_any_length(input, at, length, error);
}

/* Moves `at` only when the whole argument is there. */
static inline enum parse_status parse_argument(size_t max_bulk, struct slice input, size_t *at,
                                               struct slice *argument, struct error *error)
{
    size_t start = *at;
    if (start == input.length) {
        return PARSE_INCOMPLETE;
    }
    if (input.data[start] != '$') {
        error_format(error, 0, "expected '$', got '%c'", input.data[start]);
        return PARSE_INVALID;
    }
    int64_t length = 0;
    enum parse_status status = parse_length(input, &start, &length, error);
    if (status != PARSE_DONE) {
        return status;
    }
    if ((uint64_t)length > max_bulk) {
        return invalid(error, "invalid bulk length");
    }
    size_t end = start + (size_t)length;
    if (input.length < end + 2) {
        return PARSE_INCOMPLETE;
    }
    if (input.data[end] != '\r' || input.data[end + 1] != '\n') {
        return invalid(error, "expected CRLF after bulk data");
    }
    *argument = (struct slice){input.data + start, (size_t)length};
    *at = end + 2;
    return PARSE_DONE;
}

/* Keeps no slices: the input may move again before the command is whole. */
static enum parse_status check_remainder(struct request_parser *parser, struct slice input,
                                         struct error *error)
{
    for (; parser->arguments_left > 0; parser->arguments_left--) {
        struct slice argument;
        enum parse_status status =
            parse_argument(parser->max_bulk, input, &parser->checked, &argument, error);
        if (status != PARSE_DONE) {
            return status;
        }
    }
    return PARSE_DONE;
}

static enum parse_status parse_array(struct request_parser *parser, struct slice input,
                                     struct request *request, struct error *error)
{
    size_t at = 0;
    int64_t count = 0;
    enum parse_status status = parse_length(input, &at, &count, error);
    if (status != PARSE_DONE) {
        return status;
    }
    if (count > (int64_t)parser->max_arguments) {
        return invalid(error, "invalid multibulk length");
    }
    parser->args.count = 0;
    for (; count > 0; count--) {
        struct slice argument;
        status = parse_argument(parser->max_bulk, input, &at, &argument, error);
        if (status != PARSE_DONE) {
            parser->checked = at;
            parser->arguments_left = (size_t)count;
            return status;
        }
        ARRAY_PUSH(&parser->args, argument);
    }
    *request = (struct request){
        .args = parser->args.items, .count = parser->args.count, .raw = slice_head(input, at)};
    return PARSE_DONE;
}

enum parse_status request_parse(struct request_parser *parser, struct slice input,
                                struct request *request, struct error *error)
{
    if (input.length == 0) {
        return PARSE_INCOMPLETE;
    }
    if (input.data[0] != '*') {
        return parse_inline(parser, input, request, error);
    }
    enum parse_status status = check_remainder(parser, input, error);
    return status == PARSE_DONE ? parse_array(parser, input, request, error) : status;
}

void request_parser_reset(struct request_parser *parser)
{
    parser->checked = 0;
    parser->arguments_left = 0;
    ARRAY_FREE(&parser->args);
    words_free(&parser->inline_words);
}
