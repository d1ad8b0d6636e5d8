#include "server/reply.h"

#include "proto/encode.h"
#include "server/call.h"

#define SHORT_REPLY MIB

static struct buffer *output(const struct call *call)
{
    return &call->client->output;
}

static bool speaks_resp3(const struct call *call)
{
    return call->client->protocol == 3;
}

void reply_ok(struct call *call)
{
    buffer_append(output(call), SLICE("+OK\r\n"));
}

void reply_status(struct call *call, const char *status)
{
    resp_append_line(output(call), '+', slice_of(status));
}

void reply_integer(struct call *call, int64_t number)
{
    resp_append_number(output(call), ':', number);
}

void reply_double(struct call *call, double number)
{
    char text[NUMBER_TEXT_SIZE];
    if (speaks_resp3(call)) {
        resp_append_line(output(call), ',', format_double(text, number));
    } else {
        reply_bulk(call, format_double(text, number));
    }
}

/* A longer reply would have to repeat the data. A write gets twice the room, so that reads before
 * it cannot crowd out what it removes. For the same reason, the data counts at its largest. */
static bool is_within_limit(const struct call *call, size_t length)
{
    struct clients *clients = &call->node->clients;
    if (call->command == NULL) {
        return true;
    }
    size_t used = length - (call->client == clients->running ? clients->reply_start : 0);
    size_t share = call->command->flags & COMMAND_WRITE ? used / 2 : used;
    if (share > clients->reply_room) {
        clients->reply_room =
            MAX(clients->reply_room, SHORT_REPLY + (size_t)call->node->config->max_bulk_bytes +
                                         2 * dataset_footprint(call->node->dataset));
    }
    return share <= clients->reply_room;
}

bool reply_has_room(struct call *call, size_t more)
{
    size_t length = output(call)->length + more;
    if (length > SHORT_REPLY && !call->is_reply_too_long) {
        call->is_reply_too_long = !is_within_limit(call, length);
    }
    return !call->is_reply_too_long;
}

void reply_withdraw(struct call *call, size_t mark)
{
    buffer_truncate(output(call), mark);
}

void reply_refuse_if_too_long(struct call *call, size_t mark)
{
    if (!call->is_reply_too_long) {
        return;
    }
    call->is_reply_too_long = false;
    reply_withdraw(call, mark);
    if (!(call->command->flags & COMMAND_WRITE)) {
        reply_error(call,
                    "ERR the reply would be longer than proto-max-bulk-len plus twice the data");
    } else if (!call_is_replayed(call)) {
        reply_error(call, "ERR the command ran, but its reply would be longer than twice "
                          "proto-max-bulk-len plus four times the data");
    }
}

void reply_bulk(struct call *call, struct slice bytes)
{
    if (reply_has_room(call, bytes.length)) {
        resp_append_bulk(output(call), bytes);
    }
}

void reply_text(struct call *call, const char *text)
{
    reply_bulk(call, slice_of(text));
}

void reply_bulk_integer(struct call *call, int64_t number)
{
    resp_append_bulk_integer(output(call), number);
}

void reply_verbatim(struct call *call, struct slice text)
{
    if (!speaks_resp3(call)) {
        reply_bulk(call, text);
        return;
    }
    resp_append_number(output(call), '=', (int64_t)(strlen("txt:") + text.length));
    buffer_append(output(call), SLICE("txt:"));
    buffer_append(output(call), text);
    buffer_append(output(call), SLICE("\r\n"));
}

void reply_null(struct call *call)
{
    buffer_append(output(call), speaks_resp3(call) ? SLICE("_\r\n") : SLICE("$-1\r\n"));
}

void reply_null_array(struct call *call)
{
    buffer_append(output(call), speaks_resp3(call) ? SLICE("_\r\n") : SLICE("*-1\r\n"));
}

void reply_array(struct call *call, size_t count)
{
    resp_append_array(output(call), count);
}

void reply_set(struct call *call, size_t count)
{
    resp_append_number(output(call), speaks_resp3(call) ? '~' : '*', (int64_t)count);
}

void reply_push(struct call *call, size_t count)
{
    resp_append_number(output(call), speaks_resp3(call) ? '>' : '*', (int64_t)count);
}

void reply_map(struct call *call, size_t pairs)
{
    if (speaks_resp3(call)) {
        resp_append_number(output(call), '%', (int64_t)pairs);
    } else {
        reply_array(call, 2 * pairs);
    }
}

size_t reply_mark(const struct call *call)
{
    return output(call)->length;
}

void reply_insert_header(struct call *call, size_t mark, void (*header)(struct call *, size_t),
                         size_t count)
{
    struct buffer *out = output(call);
    size_t end = out->length;
    header(call, count);

    char line[NUMBER_TEXT_SIZE];
    size_t length = out->length - end;
    memcpy(line, out->data + end, length);
    buffer_truncate(out, end);
    buffer_insert(out, mark, (struct slice){line, length});
}

void reply_error(struct call *call, const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    resp_append_line(output(call), '-', buffer_slice(&message));
    buffer_free(&message);
    call->has_failed = true;
    call->node->stats.error_replies++;
}

void reply_syntax_error(struct call *call)
{
    reply_error(call, "ERR syntax error");
}

void reply_wrong_type(struct call *call)
{
    reply_error(call, "WRONGTYPE Operation against a key holding the wrong kind of value");
}

void reply_wrong_arity(struct call *call)
{
    reply_error(call, "ERR wrong number of arguments for '%s' command", call->command->name);
}

void reply_help(struct call *call)
{
    const struct command *parent = command_find(&call->node->commands, call->args[0])->command;
    size_t mark = reply_mark(call);
    size_t lines = 0;
    struct buffer usage = {0};
    struct command_walk walk = {0};
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        if (!command_is_under(command, parent)) {
            continue;
        }
        buffer_clear(&usage);
        command_append_usage(&usage, command);
        reply_status(call, buffer_text(&usage));
        buffer_printf(output(call), "+    %s\r\n", command->summary);
        lines += 2;
    }
    reply_insert_header(call, mark, reply_array, lines);
    buffer_free(&usage);
}
