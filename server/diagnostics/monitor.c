#include "server/diagnostics/monitor.h"

#include <inttypes.h>

void monitor_show(const struct call *call)
{
    struct node *node = call->node;
    if ((call->command->flags & COMMAND_ADMIN) || node_is_loading(node)) {
        return;
    }
    int64_t now_us = host_wall_micros(node->host);
    struct buffer line = {0};
    buffer_printf(&line, "+%" PRId64 ".%06" PRId64 " [%u ", now_us / SECOND, now_us % SECOND,
                  call->client->db);
    client_append_address(&line, call->client);
    buffer_append_byte(&line, ']');
    for (size_t i = 0; i < call->count; i++) {
        buffer_append_byte(&line, ' ');
        append_quoted(&line, call_shown_argument(call, i));
    }
    buffer_append(&line, SLICE("\r\n"));
    LIST_EACH(monitor, &node->clients.monitors, struct client, in_monitors) {
        buffer_append(client_push_output(monitor), buffer_slice(&line));
        client_wrote(monitor);
    }
    buffer_free(&line);
}
