#include "harness/history/records.h"

#include "base/suggest.h"
#include "harness/history/format.h"
#include "harness/history/json.h"
#include "harness/history/link_size.h"

static bool read_members(struct record_reader *reader, const struct json_item *line,
                         const struct record_member *members, void *record, struct error *error)
{
    return members_read(line, members, record, reader->history, &reader->scratch, error);
}

static bool check_order(int64_t start, int64_t end, struct error *error)
{
    return start <= end || error_set(error, "\"end\" is before \"start\"");
}

static bool read_leases(struct record_reader *reader, const struct json_item *json,
                        struct error *error)
{
    const struct slice *patterns = NULL;
    size_t count = json->count;
    if (!item_is(json, ITEM_ARRAY) ||
        (count > 0 && !command_from_json(json, &reader->scratch, &patterns, &count, error))) {
        return error_set(error, "\"leases\" must be a list of patterns, such as [\"lock:*\"]");
    }
    history_set_leases(reader->history, patterns, count);
    return true;
}

static bool read_header(struct record_reader *reader, const struct json_item *line,
                        struct error *error)
{
    const struct json_item *version = item_member(line, "lapse_history");
    if (!item_is(version, ITEM_INTEGER)) {
        return error_set(error, "a history starts with the line {\"lapse_history\": 1}");
    }
    if (version->integer != HISTORY_VERSION) {
        return error_set(error, "this is a history of version %lld; this Lapse reads version %d",
                         (long long)version->integer, HISTORY_VERSION);
    }
    reader->has_header = true;
    reader->awaits_end = item_is(item_member(line, "has_end"), ITEM_TRUE);
    const struct json_item *leases = item_member(line, "leases");
    return (leases == NULL || read_leases(reader, leases, error)) &&
           read_members(reader, line, header_members, reader->history, error) &&
           (reader->history->clock_error_us >= 0 ||
            error_set(error, "\"clock_error_us\" is negative"));
}

/* `name` is for a client that is new, and may be NULL. */
static bool find_client(struct record_reader *reader, const struct json_item *line,
                        const struct json_item *name, int *client, struct error *error)
{
    struct slice id;
    if (!bytes_from_json(item_member(line, "client"), &reader->scratch, &id, error)) {
        return error_set(error, "\"client\" must be there, as a number or a name");
    }
    const json_t *known = json_object_getn(reader->clients, id.data, id.length);
    if (known != NULL) {
        *client = (int)json_integer_value(known);
        return true;
    }
    struct slice shown = id;
    if (name != NULL && !bytes_from_json(name, &reader->scratch, &shown, error)) {
        return error_wrap(error, "\"name\"");
    }
    *client = history_add_client(reader->history, shown);
    json_object_setn_new_nocheck(reader->clients, id.data, id.length, json_integer(*client));
    return true;
}

/* Recorders may add members of their own, but a misspelt one would silently change a verdict. */
static bool check_spelling(const struct json_item *line, struct error *error)
{
    static const char *const names[] = {"end", "reply", "connection", "db"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (item_member(line, names[i]) != NULL) {
            continue;
        }
        ITEM_EACH(member, line) {
            if (ascii_lower(member->name.data[0]) != names[i][0] ||
                strcmp(member->name.data, "client") == 0 ||
                strcmp(member->name.data, "command") == 0) {
                continue;
            }
            struct suggestion suggestion = {.typed = member->name};
            suggestion_consider(&suggestion, names[i]);
            if (suggestion.nearest != NULL) {
                return error_suggest(error, &suggestion, "member");
            }
        }
    }
    return true;
}

static bool read_outcome(struct record_reader *reader, const struct json_item *json,
                         size_t operation, int64_t end, struct error *error)
{
    if (end == TIME_NEVER) {
        return json == NULL || item_is(json, ITEM_NULL) ||
               error_set(error, "there is a \"reply\" but no \"end\"");
    }
    struct resp_value reply;
    if (json != NULL && !reply_from_json(json, &reader->scratch, &reply, error)) {
        return error_wrap(error, "\"reply\"");
    }
    history_complete(reader->history, operation, end, json != NULL ? &reply : NULL);
    return true;
}

static bool read_operation(struct record_reader *reader, const struct json_item *line,
                           struct error *error)
{
    struct history_operation operation = {0};
    return command_from_json(item_member(line, "command"), &reader->scratch, &operation.args,
                             &operation.count, error) &&
           find_client(reader, line, NULL, &operation.client, error) &&
           read_members(reader, line, operation_members, &operation, error) &&
           check_spelling(line, error) && check_order(operation.start, operation.end, error) &&
           read_outcome(reader, item_member(line, "reply"),
                        history_invoke(reader->history, &operation), operation.end, error);
}

static bool read_message(struct record_reader *reader, const struct json_item *line,
                         struct error *error)
{
    struct resp_value value;
    struct history_message message = {.value = &value};
    if (!find_client(reader, line, NULL, &message.client, error) ||
        !read_members(reader, line, message_members, &message, error)) {
        return false;
    }
    if (!reply_from_json(item_member(line, "value"), &reader->scratch, &value, error)) {
        return error_wrap(error, "\"value\"");
    }
    history_add_message(reader->history, &message);
    return true;
}

static bool read_disconnect(struct record_reader *reader, const struct json_item *line,
                            struct error *error)
{
    struct history_disconnect disconnect = {0};
    if (!find_client(reader, line, NULL, &disconnect.client, error) ||
        !read_members(reader, line, disconnect_members, &disconnect, error)) {
        return false;
    }
    history_add_disconnect(reader->history, &disconnect);
    return check_order(disconnect.start, disconnect.end, error);
}

static bool read_link_size(struct record_reader *reader, const struct json_item *line,
                           struct history_event *event, struct error *error)
{
    for (const struct record_member *member = link_size_members; member->name != NULL; member++) {
        if (item_member(line, member->name) != NULL) {
            return read_members(reader, line, link_size_members, &event->link, error);
        }
    }
    link_size_from_text(reader->history, event);
    return true;
}

static bool read_event(struct record_reader *reader, const struct json_item *line,
                       enum event_kind kind, struct error *error)
{
    struct history_event event = {.kind = kind};
    const struct record_member *members = event_members_of(kind);
    if (!read_members(reader, line, members, &event, error) ||
        (kind == EVENT_LINK && !read_link_size(reader, line, &event, error)) ||
        !check_order(event.start, event.end, error)) {
        return false;
    }
    if (event.node == NO_NODE && kind != EVENT_HEAL && kind != EVENT_UNRECORDED) {
        return error_set(error, "\"node\" is missing");
    }
    history_add_event(reader->history, &event);
    return true;
}

static bool read_setting(struct record_reader *reader, int node, const struct json_item *json,
                         struct error *error)
{
    const struct slice *pair;
    size_t count;
    if (!command_from_json(json, &reader->scratch, &pair, &count, error) || count != 2) {
        return error_set(error, "each item of \"config\" must be a name and a value in a list");
    }
    history_add_setting(reader->history, node, arena_copy(&reader->scratch, pair[0]).data,
                        arena_copy(&reader->scratch, pair[1]).data);
    return true;
}

static bool read_node(struct record_reader *reader, const struct json_item *line,
                      struct error *error)
{
    int node;
    if (!node_from_json(item_member(line, "node"), reader->history, &node, error)) {
        return error_wrap(error, "\"node\"");
    }
    const struct json_item *server = item_member(line, "server");
    history_set_server(reader->history, node,
                       item_is(server, ITEM_STRING) ? server->text.data : "");
    reader->history->nodes.items[node].is_sentinel =
        item_is(item_member(line, "sentinel"), ITEM_TRUE);
    const struct json_item *config = item_member(line, "config");
    if (config == NULL) {
        return true;
    }
    if (!item_is(config, ITEM_ARRAY)) {
        return error_set(error, "\"config\" must be a list, such as [[\"hz\", \"10\"]]");
    }
    ITEM_EACH(setting, config) {
        if (!read_setting(reader, node, setting, error)) {
            return false;
        }
    }
    return true;
}

static bool read_client(struct record_reader *reader, const struct json_item *line,
                        struct error *error)
{
    int client;
    return find_client(reader, line, item_member(line, "name"), &client, error);
}

static bool read_link(struct record_reader *reader, const struct json_item *line,
                      struct error *error)
{
    struct history_link link = {0};
    if (!read_members(reader, line, link_members, &link, error)) {
        return false;
    }
    size_t index = history_add_link(reader->history, &link);
    history_close_link(reader->history, index, link.closed);
    reader->history->links.items[index].unrecorded_from = link.unrecorded_from;
    return true;
}

static bool check_parent(size_t count, const char *parent, struct error *error)
{
    return count > 0 || error_set(error, "this line must come after a \"%s\" line", parent);
}

static bool read_command(struct record_reader *reader, const struct json_item *line,
                         struct error *error)
{
    struct history *history = reader->history;
    struct history_command command = {0};
    if (!check_parent(history->links.count, "sync", error) ||
        !read_members(reader, line, command_members, &command, error) ||
        !command_from_json(item_member(line, "command"), &reader->scratch, &command.args,
                           &command.count, error)) {
        return false;
    }
    const struct history_link *link = ARRAY_LAST(&history->links);
    if (command.offset <=
        (link->commands.count > 0 ? ARRAY_LAST(&link->commands)->offset : link->offset)) {
        return error_set(error, "\"offset\" must grow along the stream");
    }
    history_stream(history, history->links.count - 1, &command);
    if (command.delivered != TIME_NEVER) {
        history_deliver(history, history->links.count - 1, command.offset, command.delivered);
    }
    return true;
}

static bool read_ack(struct record_reader *reader, const struct json_item *line,
                     struct error *error)
{
    struct history_ack ack = {0};
    if (!check_parent(reader->history->links.count, "sync", error) ||
        !read_members(reader, line, ack_members, &ack, error)) {
        return false;
    }
    history_ack(reader->history, reader->history->links.count - 1, ack.offset, ack.time);
    return true;
}

static bool read_sample(struct record_reader *reader, const struct json_item *line,
                        struct error *error)
{
    struct history_sample sample = {0};
    if (!read_members(reader, line, sample_members, &sample, error)) {
        return false;
    }
    history_add_sample(reader->history, &sample);
    return check_order(sample.start, sample.end, error);
}

static bool read_dump(struct record_reader *reader, const struct json_item *line,
                      struct error *error)
{
    struct history_dump dump = {0};
    if (!read_members(reader, line, dump_members, &dump, error)) {
        return false;
    }
    history_add_dump(reader->history, &dump);
    return check_order(dump.start, dump.end, error);
}

static bool read_entry(struct record_reader *reader, const struct json_item *line,
                       struct error *error)
{
    struct history_entry entry = {0};
    if (!check_parent(reader->history->dumps.count, "dump", error) ||
        !read_members(reader, line, entry_members, &entry, error)) {
        return false;
    }
    history_add_entry(reader->history, reader->history->dumps.count - 1, &entry);
    return true;
}

static bool read_end(struct record_reader *reader, const struct json_item *line,
                     struct error *error)
{
    (void)line;
    (void)error;
    reader->awaits_end = false;
    return true;
}

static const struct {
    const char *name;
    bool (*read)(struct record_reader *reader, const struct json_item *line, struct error *error);
} line_kinds[] = {
    {"stream", read_command},
    {"entry", read_entry},
    {"ack", read_ack},
    {"sample", read_sample},
    {"sync", read_link},
    {"dump", read_dump},
    {"client", read_client},
    {"node", read_node},
    {"end", read_end},
    {"message", read_message},
    {"disconnect", read_disconnect},
};

static bool read_named(struct record_reader *reader, const struct json_item *line,
                       struct slice name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(line_kinds); i++) {
        if (slice_is(name, line_kinds[i].name)) {
            return line_kinds[i].read(reader, line, error);
        }
    }
    struct suggestion suggestion = {.typed = name};
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        if (slice_is(name, history_event_name(kind))) {
            return read_event(reader, line, kind, error);
        }
        suggestion_consider(&suggestion, history_event_name(kind));
    }
    return error_suggest(error, &suggestion, "event");
}

bool record_read(struct record_reader *reader, const struct json_item *line, struct error *error)
{
    arena_clear(&reader->scratch);
    if (!item_is(line, ITEM_OBJECT)) {
        return error_set(error, "each line of a history must be one JSON object");
    }
    if (!reader->has_header) {
        reader->clients = json_object();
        return read_header(reader, line, error);
    }
    if (item_member(line, "lapse_history") != NULL) {
        return error_set(error, "a second history starts here; check one at a time");
    }
    const struct json_item *event = item_member(line, "event");
    if (event == NULL) {
        return read_operation(reader, line, error);
    }
    if (!item_is(event, ITEM_STRING)) {
        return error_set(error, "\"event\" must be a name, such as \"kill\"");
    }
    return read_named(reader, line, slice_of(event->text.data), error);
}

void record_reader_free(struct record_reader *reader)
{
    json_decref(reader->clients);
    arena_free(&reader->scratch);
}
