/* Turns a client's bytes into commands. */
#include <inttypes.h>

#include "proto/encode.h"
#include "server/dispatch.h"

#define SMALLEST_READ (32 * KIB)
#define LARGEST_READ (4 * MIB)
#define MOST_INPUT_BEFORE_AUTH (64 * KIB)
#define KEPT_INPUT_CAPACITY (128 * KIB)

static void refuse_malformed(struct client *client, struct error *error)
{
    log_verbose(&client->node->log, "Closing client %" PRIu64 ": %s", client->id, error->message);
    error_prepend(error, "ERR Protocol error");
    resp_append_line(&client->output, '-', slice_of(error->message));
    client_close_after_reply(client);
}

/* A web page can make a browser send such lines, followed by commands of its choice. */
static bool looks_like_http(const struct request *request)
{
    return request->is_inline &&
           (slice_is(request->args[0], "post") || slice_is(request->args[0], "host:"));
}

static void run_request(struct client *client, const struct request *request)
{
    if (request->count > 0 && looks_like_http(request)) {
        log_warning(&client->node->log, "Closing client %" PRIu64 ": it speaks HTTP", client->id);
        client_close(client);
    } else if (client_is_backed_up(client)) {
        client_enter(client, CLIENT_POSTPONED);
    } else if (request->count > 0) {
        dispatch_request(client, request);
        client_wrote(client);
    }
    if (client->state != CLIENT_POSTPONED) {
        buffer_consume(&client->input, request->raw.length);
    }
}

void client_run_input(struct client *client)
{
    struct request_batch batch;
    struct error error;
    enum parse_status status = PARSE_DONE;
    while (status == PARSE_DONE && client->state == CLIENT_READY) {
        client->parser.max_bulk = (size_t)client->node->config->max_bulk_bytes;
        status = request_batch_parse(&batch, &client->parser, buffer_slice(&client->input), &error);
        dispatch_prefetch(client, &batch);
        for (size_t i = 0; i < batch.count && client->state == CLIENT_READY; i++) {
            run_request(client, &batch.requests[i]);
        }
    }
    if (client->state != CLIENT_READY) {
        /* What was parsed ahead is parsed again later. */
        request_parser_reset(&client->parser);
    }
    if (status == PARSE_INVALID && client->state == CLIENT_READY) {
        refuse_malformed(client, &error);
    }
    buffer_shrink(&client->input, KEPT_INPUT_CAPACITY);
}

static bool has_too_much_input(const struct client *client)
{
    size_t held = client->input.length + client->transaction.queue.length;
    return held > (client_needs_password(client) ? MOST_INPUT_BEFORE_AUTH
                                                 : (size_t)client->node->config->max_query_bytes);
}

void client_read(struct client *client)
{
    struct node *node = client->node;
    struct error error;
    size_t before = client->input.length;
    /* A long command is read in ever larger pieces. */
    size_t size = MIN(MAX(before, SMALLEST_READ), LARGEST_READ);
    enum io_status status = socket_receive(client->socket, &client->input, size, &error);
    node->stats.bytes_received += client->input.length - before;

    if (status == IO_FAILED) {
        client_close(client);
    } else if (status == IO_CLOSED) {
        client_close_after_reply(client);
    } else if (status == IO_DONE) {
        client->last_active = host_now(node->host);
        client_run_input(client);
    }
    if (client->state != CLIENT_CLOSED && has_too_much_input(client)) {
        node->stats.query_overflows++;
        log_warning(&node->log, "Closing client %" PRIu64 ": it overran client-query-buffer-limit",
                    client->id);
        client_close(client);
    }
}
