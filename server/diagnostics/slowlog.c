#include "server/diagnostics/slowlog.h"

#include "proto/encode.h"
#include "server/call.h"

enum {
    MOST_ARGUMENTS = 32,
    LONGEST_ARGUMENT = 128,
};

static void append_arguments(struct buffer *out, const struct call *call)
{
    size_t count = MIN(call->count, MOST_ARGUMENTS);
    struct buffer word = {0};
    resp_append_array(out, count);
    for (size_t i = 0; i < count; i++) {
        struct slice argument = call_shown_argument(call, i);
        buffer_clear(&word);
        if (i == count - 1 && count < call->count) {
            buffer_printf(&word, "... (%zu more arguments)", call->count - i);
        } else if (argument.length > LONGEST_ARGUMENT) {
            buffer_append(&word, slice_head(argument, LONGEST_ARGUMENT));
            buffer_printf(&word, "... (%zu more bytes)", argument.length - LONGEST_ARGUMENT);
        } else {
            buffer_append(&word, argument);
        }
        resp_append_bulk(out, buffer_slice(&word));
    }
    buffer_free(&word);
}

void slowlog_add(const struct call *call, int64_t duration_us)
{
    struct node *node = call->node;
    struct slow_command *command = NEW(struct slow_command);
    struct buffer *out = &command->reply;
    struct buffer address = {0};
    client_append_address(&address, call->client);

    resp_append_array(out, 6);
    resp_append_number(out, ':', node->slowlog.next_id++);
    resp_append_number(out, ':', host_wall_micros(node->host) / SECOND);
    resp_append_number(out, ':', duration_us);
    append_arguments(out, call);
    resp_append_bulk(out, buffer_slice(&address));
    resp_append_bulk(out, slice_of(call->client->name != NULL ? call->client->name : ""));
    buffer_free(&address);

    list_append(&node->slowlog.commands, &command->in_log);
    slowlog_trim(&node->slowlog, (size_t)node->config->slowlog_length);
}

void slowlog_trim(struct slowlog *slowlog, size_t length)
{
    LIST_EACH(command, &slowlog->commands, struct slow_command, in_log) {
        if (slowlog->commands.count <= length) {
            return;
        }
        list_remove(&slowlog->commands, &command->in_log);
        buffer_free(&command->reply);
        free(command);
    }
}
