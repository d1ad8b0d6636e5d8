#include "replica/applier.h"

void applier_reset(struct applier *applier)
{
    request_parser_reset(&applier->parser);
    request_parser_reset(&applier->lookahead);
    /* The primary's own limits have let these commands through, and may be higher than ours. */
    applier->parser = REQUEST_PARSER_UNLIMITED;
    applier->lookahead = applier->parser;
    applier->looked_ahead = 0;
    applier->in_transaction = false;
    applier->was_asked_for_offset = false;
}

static bool is_command(const struct request *request, const char *name)
{
    return request->count > 0 && slice_is(request->args[0], name);
}

/* `input` starts at a MULTI. */
static enum parse_status look_for_exec(struct applier *applier, struct slice input,
                                       struct error *error)
{
    struct request request;
    do {
        struct slice rest = slice_skip(input, applier->looked_ahead);
        enum parse_status status = request_parse(&applier->lookahead, rest, &request, error);
        if (status != PARSE_DONE) {
            return status;
        }
        applier->looked_ahead += request.raw.length;
    } while (!is_command(&request, "exec"));
    applier->looked_ahead = 0;
    return PARSE_DONE;
}

static bool apply_command(struct applier *applier, const struct request *request,
                          struct error *error)
{
    if (is_command(request, "replconf")) {
        if (request->count > 1 && slice_is(request->args[1], "getack")) {
            applier->was_asked_for_offset = true;
        }
        return true;
    }
    /* Redis 6.2 ends some transactions on its stream that it never began there. */
    return request->count == 0 || is_command(request, "exec") ||
           applier->hooks->apply(applier->context, request, error);
}

/* `request` is at the start of `input`. */
static enum parse_status apply_request(struct applier *applier, const struct request *request,
                                       struct slice input, struct error *error)
{
    bool opens = !applier->in_transaction && is_command(request, "multi");
    bool closes = applier->in_transaction && is_command(request, "exec");
    enum parse_status status = opens ? look_for_exec(applier, input, error) : PARSE_DONE;
    if (status != PARSE_DONE) {
        return status;
    }
    if (!applier->in_transaction) {
        applier->hooks->begin_unit(applier->context);
    }
    bool ok = opens || closes || apply_command(applier, request, error);
    if (ok) {
        backlog_append(&applier->stream->backlog, request->raw);
    }
    applier->in_transaction = ok && (opens || (applier->in_transaction && !closes));
    if (!applier->in_transaction) {
        applier->hooks->end_unit(applier->context);
    }
    return ok ? PARSE_DONE : PARSE_INVALID;
}

bool applier_apply(struct applier *applier, struct buffer *input, struct error *error)
{
    struct request_batch batch;
    enum parse_status status = PARSE_DONE;
    while (status == PARSE_DONE) {
        status = request_batch_parse(&batch, &applier->parser, buffer_slice(input), error);
        applier->hooks->begin_batch(applier->context, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            const struct request *request = &batch.requests[i];
            enum parse_status applied = apply_request(applier, request, buffer_slice(input), error);
            if (applied != PARSE_DONE) {
                request_parser_reset(&applier->parser);
                return applied == PARSE_INCOMPLETE;
            }
            buffer_consume(input, request->raw.length);
        }
    }
    return status == PARSE_INCOMPLETE;
}
