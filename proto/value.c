#include "proto/value.h"

#include <errno.h>

#include "base/alloc.h"
#include "base/number.h"

enum {
    SMALLEST_VALUE = sizeof "_\r\n" - 1,
    VERBATIM_PREFIX = sizeof "txt:" - 1,
};

static enum parse_status parse_value(struct slice *rest, struct resp_value *value, int depth,
                                     struct error *error);

static enum parse_status malformed(struct error *error, const char *what)
{
    error_format(error, 0, "malformed reply: %s", what);
    return PARSE_INVALID;
}

static enum parse_status parse_blob(struct slice *rest, struct resp_value *value, size_t length,
                                    struct error *error)
{
    if (rest->length < length + 2) {
        return PARSE_INCOMPLETE;
    }
    if (!slice_starts_with(slice_skip(*rest, length), "\r\n")) {
        return malformed(error, "a string is longer than announced");
    }
    value->text = slice_head(*rest, length);
    if (value->type == RESP_VERBATIM) {
        value->text = slice_skip(value->text, MIN(length, VERBATIM_PREFIX));
    }
    *rest = slice_skip(*rest, length + 2);
    return PARSE_DONE;
}

static enum parse_status parse_items(struct slice *rest, struct resp_value *value, size_t count,
                                     int depth, struct error *error)
{
    if (depth == RESP_MAX_DEPTH) {
        error_format(error, E2BIG, "a reply is nested more than %d deep", RESP_MAX_DEPTH);
        return PARSE_INVALID;
    }
    if (count > rest->length / SMALLEST_VALUE) {
        return PARSE_INCOMPLETE;
    }
    count *= value->type == RESP_MAP ? 2 : 1;
    value->items = allocate_zeroed(count, sizeof *value->items);
    enum parse_status status = PARSE_DONE;
    while (status == PARSE_DONE && value->count < count) {
        status = parse_value(rest, &value->items[value->count++], depth + 1, error);
    }
    return status;
}

static enum parse_status parse_sized(struct slice *rest, struct resp_value *value, int depth,
                                     struct error *error)
{
    int64_t size;
    if (!parse_int64(value->text, &size) || size < -1) {
        return malformed(error, "a bad length");
    }
    value->text = SLICE("");
    if (size == -1) {
        value->type = RESP_NULL;
        return PARSE_DONE;
    }
    return resp_is_aggregate(value->type) ? parse_items(rest, value, (size_t)size, depth, error)
                                          : parse_blob(rest, value, (size_t)size, error);
}

/* An attribute is a map that comes before a value, and that a client may ignore. */
static enum parse_status parse_after_attribute(struct slice *rest, struct resp_value *value,
                                               int depth, struct error *error)
{
    value->type = RESP_MAP;
    enum parse_status status = parse_sized(rest, value, depth, error);
    if (status != PARSE_DONE) {
        return status;
    }
    if (value->type != RESP_MAP) {
        return malformed(error, "a bad length");
    }
    resp_value_free(value);
    return parse_value(rest, value, depth + 1, error);
}

static enum parse_status parse_value(struct slice *rest, struct resp_value *value, int depth,
                                     struct error *error)
{
    const char *end = rest->length == 0 ? NULL : memmem(rest->data, rest->length, "\r\n", 2);
    if (end == NULL) {
        return PARSE_INCOMPLETE;
    }
    struct slice line = slice_head(*rest, (size_t)(end - rest->data));
    if (line.length == 0) {
        return malformed(error, "an empty line");
    }
    *rest = slice_skip(*rest, line.length + 2);
    *value = (struct resp_value){.type = (enum resp_type) * line.data, .text = slice_skip(line, 1)};

    switch (*line.data) {
    case RESP_STATUS:
    case RESP_ERROR:
    case RESP_NULL:
    case RESP_DOUBLE:
    case RESP_BIG_NUMBER:
        return PARSE_DONE;
    case RESP_BOOLEAN:
        value->integer = slice_is(value->text, "t");
        return PARSE_DONE;
    case RESP_INTEGER:
        return parse_int64(value->text, &value->integer) ? PARSE_DONE
                                                         : malformed(error, "a bad integer");
    case '|':
        return parse_after_attribute(rest, value, depth, error);
    case '!':
        value->type = RESP_ERROR;
        return parse_sized(rest, value, depth, error);
    case RESP_BULK:
    case RESP_VERBATIM:
    case RESP_ARRAY:
    case RESP_SET:
    case RESP_PUSH:
    case RESP_MAP:
        return parse_sized(rest, value, depth, error);
    default:
        return malformed(error, "an unknown type byte");
    }
}

enum parse_status resp_parse(struct slice input, struct resp_value *value, size_t *length,
                             struct error *error)
{
    struct slice rest = input;
    *value = (struct resp_value){0};
    enum parse_status status = parse_value(&rest, value, 0, error);
    if (status != PARSE_DONE) {
        resp_value_free(value);
    }
    *length = input.length - rest.length;
    return status;
}

void resp_value_free(struct resp_value *value)
{
    for (size_t i = 0; i < value->count; i++) {
        resp_value_free(&value->items[i]);
    }
    free(value->items);
    *value = (struct resp_value){0};
}
