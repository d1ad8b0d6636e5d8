/* Writes a history as JSON Lines. */
#include <errno.h>

#include "harness/history/file.h"
#include "harness/history/format.h"
#include "harness/history/json.h"

struct writer {
    const struct history *history;
    FILE *out;
};

static json_t *begin_line(const char *event)
{
    return json_pack("{ss}", "event", event);
}

static void end_line(const struct writer *writer, json_t *line)
{
    json_dumpf(line, writer->out, 0);
    fputc('\n', writer->out);
    json_decref(line);
}

static void write_record(const struct writer *writer, json_t *line,
                         const struct record_member *members, const void *record)
{
    members_write(line, members, record, writer->history);
    end_line(writer, line);
}

static void write_node(const struct writer *writer, const struct history_node *node)
{
    json_t *config = json_array();
    ARRAY_EACH(setting, &node->config) {
        struct slice pair[] = {slice_of(setting->name), slice_of(setting->value)};
        json_array_append_new(config, command_to_json(pair, COUNT_OF(pair)));
    }
    end_line(writer, json_pack("{sssososo*so}", "event", "node", "node",
                               bytes_to_json(slice_of(node->name)), "server",
                               bytes_to_json(slice_of(node->server)), "sentinel",
                               node->is_sentinel ? json_true() : NULL, "config", config));
}

static void write_client(const struct writer *writer, size_t client)
{
    json_t *name = bytes_to_json(slice_of(writer->history->clients.items[client].name));
    end_line(writer,
             json_pack("{sssIso}", "event", "client", "client", (json_int_t)client, "name", name));
}

static void write_operation(const struct writer *writer, const struct history_operation *operation)
{
    /* The placeholder keeps "node" before "command", where people look for it. */
    json_t *line = json_pack("{sisnso}", "client", operation->client, "node", "command",
                             command_to_json(operation->args, operation->count));
    members_write(line, operation_members, operation, writer->history);
    if (operation->reply != NULL) {
        json_object_set_new(line, "reply", reply_to_json(operation->reply));
    }
    end_line(writer, line);
}

static void write_event(const struct writer *writer, const struct history_event *event)
{
    json_t *line = begin_line(history_event_name(event->kind));
    members_write(line, event_members_of(event->kind), event, writer->history);
    if (event->kind == EVENT_LINK) {
        /* With no size at all, a reader would take one from the text. */
        json_object_set_new(line, "delay_us", json_integer(0));
        members_write(line, link_size_members, &event->link, writer->history);
    }
    end_line(writer, line);
}

static void write_message(const struct writer *writer, const struct history_message *message)
{
    json_t *line = json_pack("{sssi}", "event", "message", "client", message->client);
    members_write(line, message_members, message, writer->history);
    json_object_set_new(line, "value", reply_to_json(message->value));
    end_line(writer, line);
}

/* Events go among the operations, so that the file reads as a story. */
static void write_story(const struct writer *writer)
{
    const struct history *history = writer->history;
    size_t next = 0;
    ARRAY_EACH(event, &history->events) {
        while (next < history->operations.count &&
               history->operations.items[next].start < event->start) {
            write_operation(writer, &history->operations.items[next++]);
        }
        write_event(writer, event);
    }
    while (next < history->operations.count) {
        write_operation(writer, &history->operations.items[next++]);
    }
}

static void write_link(const struct writer *writer, const struct history_link *link)
{
    write_record(writer, begin_line("sync"), link_members, link);
    ARRAY_EACH(command, &link->commands) {
        json_t *line = begin_line("stream");
        json_object_set_new(line, "command", command_to_json(command->args, command->count));
        write_record(writer, line, command_members, command);
    }
    ARRAY_EACH(ack, &link->acks) {
        write_record(writer, begin_line("ack"), ack_members, ack);
    }
}

static void write_dump(const struct writer *writer, const struct history_dump *dump)
{
    write_record(writer, begin_line("dump"), dump_members, dump);
    ARRAY_EACH(entry, &dump->entries) {
        write_record(writer, begin_line("entry"), entry_members, entry);
    }
}

void history_write(const struct history *history, FILE *out)
{
    const struct writer writer = {history, out};
    json_t *header = json_pack("{sisb}", "lapse_history", HISTORY_VERSION, "has_end", true);
    if (history->has_leases) {
        json_object_set_new(header, "leases",
                            command_to_json(history->leases.items, history->leases.count));
    }
    write_record(&writer, header, header_members, history);
    ARRAY_EACH(node, &history->nodes) {
        write_node(&writer, node);
    }
    for (size_t client = 0; client < history->clients.count; client++) {
        write_client(&writer, client);
    }
    write_story(&writer);
    ARRAY_EACH(message, &history->messages) {
        write_message(&writer, message);
    }
    ARRAY_EACH(disconnect, &history->disconnects) {
        write_record(&writer,
                     json_pack("{sssi}", "event", "disconnect", "client", disconnect->client),
                     disconnect_members, disconnect);
    }
    ARRAY_EACH(link, &history->links) {
        write_link(&writer, link);
    }
    ARRAY_EACH(sample, &history->samples) {
        write_record(&writer, begin_line("sample"), sample_members, sample);
    }
    ARRAY_EACH(dump, &history->dumps) {
        write_dump(&writer, dump);
    }
    end_line(&writer, begin_line("end"));
}

bool history_save(const struct history *history, const char *path, struct error *error)
{
    FILE *out = fopen(path, "we");
    if (out == NULL) {
        return error_set_system(error, errno, "cannot create %s", path);
    }
    history_write(history, out);
    bool failed = ferror(out) != 0;
    if (fclose(out) != 0 || failed) {
        return error_set_system(error, errno, "cannot write %s", path);
    }
    return true;
}
