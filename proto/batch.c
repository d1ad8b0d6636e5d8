#include "proto/batch.h"

enum parse_status request_batch_parse(struct request_batch *batch, struct request_parser *parser,
                                      struct slice input, struct error *error)
{
    size_t used = 0;
    batch->count = 0;
    while (batch->count < BATCH_MAX_REQUESTS) {
        struct request *request = &batch->requests[batch->count];
        enum parse_status status = request_parse(parser, input, request, error);
        if (status != PARSE_DONE) {
            return status;
        }
        batch->count++;
        /* Such a request stays in the parser's storage, which the next would overwrite. */
        if (request->is_inline || request->count > BATCH_MAX_ARGUMENTS - used) {
            break;
        }
        for (size_t i = 0; i < request->count; i++) {
            batch->args[used + i] = request->args[i];
        }
        request->args = &batch->args[used];
        used += request->count;
        input = slice_skip(input, request->raw.length);
    }
    return PARSE_DONE;
}
