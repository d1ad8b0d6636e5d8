/* Reads replies, in RESP2 or RESP3. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/slice.h"
#include "proto/parse.h"

enum {
    RESP_MAX_DEPTH = 64
};

/* Named by their type byte. RESP2's two nulls become RESP_NULL, and a bulk error RESP_ERROR. */
enum resp_type {
    RESP_STATUS = '+',
    RESP_ERROR = '-',
    RESP_INTEGER = ':',
    RESP_BULK = '$',
    RESP_NULL = '_',
    RESP_DOUBLE = ',',
    RESP_BOOLEAN = '#',
    RESP_BIG_NUMBER = '(',
    RESP_VERBATIM = '=',
    RESP_ARRAY = '*',
    RESP_SET = '~',
    RESP_PUSH = '>',
    RESP_MAP = '%',
};

struct resp_value {
    enum resp_type type;
    struct slice text;        /* of any scalar, numbers included; borrowed from the input */
    int64_t integer;          /* of an integer or a boolean */
    struct resp_value *items; /* a map's keys and values alternate */
    size_t count;
};

static inline bool resp_is_aggregate(enum resp_type type)
{
    return type == RESP_ARRAY || type == RESP_SET || type == RESP_PUSH || type == RESP_MAP;
}

/* Parses the value at the start of `input`, which took `length` bytes. Only PARSE_DONE leaves
 * something to free. */
enum parse_status resp_parse(struct slice input, struct resp_value *value, size_t *length,
                             struct error *error);
void resp_value_free(struct resp_value *value);
