/* Parses several pipelined commands ahead, so that their keys can be fetched together. */
#pragma once

#include "proto/request.h"

enum {
    BATCH_MAX_REQUESTS = 32,
    BATCH_MAX_ARGUMENTS = 8 * BATCH_MAX_REQUESTS,
};

struct request_batch {
    size_t count;
    struct request requests[BATCH_MAX_REQUESTS];
    struct slice args[BATCH_MAX_ARGUMENTS];
};

/*
 * Fills the batch from the start of `input`, and returns the status of what follows it:
 * PARSE_DONE means that there may be more. A caller that does not consume the whole batch must
 * reset the parser.
 */
enum parse_status request_batch_parse(struct request_batch *batch, struct request_parser *parser,
                                      struct slice input, struct error *error);
