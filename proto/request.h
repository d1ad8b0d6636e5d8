/* Reads commands, as clients, the replication stream and the AOF carry them. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/words.h"
#include "proto/parse.h"

#define REQUEST_MAX_LINE (64 * KIB)
#define REQUEST_MAX_ARGUMENTS (16 * MIB)
#define REQUEST_DEFAULT_MAX_BULK (512 * MIB)

/* One parsed command. The slices point into the input, or into the parser for an inline one. */
struct request {
    const struct slice *args;
    size_t count;     /* 0 for a blank line or an empty array, which are to be skipped */
    struct slice raw; /* every byte that it took */
    bool is_inline;
};

/* Set the limits and zero the rest. */
struct request_parser {
    size_t max_bulk;
    size_t max_arguments;

    /* How far an incomplete command has been checked, so that its bytes are not read twice. */
    size_t checked;
    size_t arguments_left;

    ARRAY(struct slice) args;
    struct words inline_words;
};

#define REQUEST_PARSER_DEFAULTS                                                                    \
    ((struct request_parser){.max_bulk = REQUEST_DEFAULT_MAX_BULK,                                 \
                             .max_arguments = REQUEST_MAX_ARGUMENTS})

/* For commands that have passed someone's limits already. */
#define REQUEST_PARSER_UNLIMITED                                                                   \
    ((struct request_parser){.max_bulk = UINT32_MAX, .max_arguments = INT32_MAX})

/*
 * Parses the command at the start of `input`. The result is valid until the next call.
 * Error messages are Redis's, to follow "Protocol error: ". Nothing is allocated for a length
 * that is only announced.
 */
enum parse_status request_parse(struct request_parser *parser, struct slice input,
                                struct request *request, struct error *error);

/* Frees its memory and forgets any incomplete command. The parser stays usable. */
void request_parser_reset(struct request_parser *parser);
