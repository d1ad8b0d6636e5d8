#include "harness/history/history.h"

#include "base/contract.h"

static const struct {
    const char *name;
    bool has_peer;
} event_kinds[EVENT_KIND_COUNT] = {
    [EVENT_START] = {"start", true},
    [EVENT_KILL] = {"kill", false},
    [EVENT_STOP] = {"stop", false},
    [EVENT_CRASH] = {"crash", false},
    [EVENT_POWER_LOSS] = {"power_loss", false},
    [EVENT_PAUSE] = {"pause", false},
    [EVENT_RESUME] = {"resume", false},
    [EVENT_PROMOTE] = {"promote", false},
    [EVENT_FOLLOW] = {"follow", true},
    [EVENT_CLOCK] = {"clock", false},
    [EVENT_PARTITION] = {"partition", true},
    [EVENT_LINK] = {"link", true},
    [EVENT_RESET] = {"reset", true},
    [EVENT_HEAL] = {"heal", true},
    [EVENT_DISK_FAULT] = {"disk_fault", false},
    [EVENT_DISK_REPAIR] = {"disk_repair", false},
    [EVENT_UNRECORDED] = {"unrecorded", false},
    [EVENT_CAUGHT_UP] = {"caught_up", false},
    [EVENT_NOT_CAUGHT_UP] = {"not_caught_up", false},
    [EVENT_DIVERGED] = {"diverged", false},
    [EVENT_MOVE_SLOT] = {"move_slot", true},
    [EVENT_STAND_IN] = {"stand_in", false},
    [EVENT_BAD_REPLY] = {"bad_reply", false},
};

const char *history_event_name(enum event_kind kind)
{
    return event_kinds[kind].name;
}

static bool history_event_has_peer(enum event_kind kind)
{
    return event_kinds[kind].has_peer;
}

bool history_is_link_event(enum event_kind kind)
{
    return kind == EVENT_PARTITION || kind == EVENT_LINK || kind == EVENT_RESET ||
           kind == EVENT_HEAL;
}

const char *history_party_name(const struct history *history, int party)
{
    if (party < 0) {
        return party == NODE_CLIENTS ? "clients" : "another server";
    }
    return history->nodes.items[party].name;
}

void history_free(struct history *history)
{
    ARRAY_EACH(node, &history->nodes) {
        ARRAY_FREE(&node->config);
    }
    ARRAY_EACH(link, &history->links) {
        ARRAY_FREE(&link->commands);
        ARRAY_FREE(&link->acks);
    }
    ARRAY_EACH(dump, &history->dumps) {
        ARRAY_FREE(&dump->entries);
    }
    ARRAY_FREE(&history->nodes);
    ARRAY_FREE(&history->clients);
    ARRAY_FREE(&history->operations);
    ARRAY_FREE(&history->leases);
    ARRAY_FREE(&history->messages);
    ARRAY_FREE(&history->disconnects);
    ARRAY_FREE(&history->events);
    ARRAY_FREE(&history->links);
    ARRAY_FREE(&history->samples);
    ARRAY_FREE(&history->dumps);
    ARRAY_FREE(&history->kept);
    secrets_free(&history->secrets);
    arena_free(&history->arena);
    *history = (struct history){0};
}

static const char *copy_text(struct history *history, const char *text)
{
    return arena_copy(&history->arena, slice_of(text)).data;
}

struct slice history_copy_masked(struct history *history, struct slice text)
{
    struct buffer masked = {0};
    secrets_mask(&history->secrets, text, &masked);
    struct slice copy = arena_copy(&history->arena, buffer_slice(&masked));
    buffer_free(&masked);
    return copy;
}

static const struct slice *copy_args(struct history *history, const struct slice *args,
                                     size_t count)
{
    struct slice *copy = ARENA_NEW(&history->arena, struct slice, count);
    for (size_t i = 0; i < count; i++) {
        if (secret_is_argument(args, count, i)) {
            secrets_add(&history->secrets, slice_skip(args[i], slice_is(args[0], "acl")));
            copy[i] = SLICE(SECRET_MASK);
        } else {
            copy[i] = arena_copy(&history->arena, args[i]);
        }
    }
    return copy;
}

static void copy_reply(struct history *history, struct resp_value *copy,
                       const struct resp_value *reply)
{
    *copy = (struct resp_value){.type = reply->type, .text = SLICE("")};
    if (!resp_is_aggregate(reply->type)) {
        /* An error may quote its command, and so do the lines of MONITOR. */
        bool may_quote = reply->type == RESP_ERROR || reply->type == RESP_STATUS;
        copy->text = may_quote && reply->text.length > strlen("QUEUED")
                         ? history_copy_masked(history, reply->text)
                         : arena_copy(&history->arena, reply->text);
        copy->integer = reply->integer;
        return;
    }
    copy->count = reply->count;
    copy->items = ARENA_NEW(&history->arena, struct resp_value, reply->count);
    for (size_t i = 0; i < reply->count; i++) {
        copy_reply(history, &copy->items[i], &reply->items[i]);
        if (secret_is_item(reply, i)) {
            copy->items[i].text = history_copy_masked(history, reply->items[i].text);
        }
    }
}

void history_set_leases(struct history *history, const struct slice *patterns, size_t count)
{
    history->has_leases = true;
    history->leases.count = 0;
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(&history->leases, arena_copy(&history->arena, patterns[i]));
    }
}

int history_add_node(struct history *history, struct slice name, const char *server)
{
    REQUIRE(history->nodes.count < HISTORY_MAX_NODES);
    struct history_node node = {
        .name = arena_copy(&history->arena, name).data,
        .server = copy_text(history, server != NULL ? server : ""),
    };
    ARRAY_PUSH(&history->nodes, node);
    return (int)history->nodes.count - 1;
}

void history_set_server(struct history *history, int node, const char *server)
{
    history->nodes.items[node].server = copy_text(history, server);
}

void history_add_setting(struct history *history, int node, const char *name, const char *value)
{
    bool is_secret = value[0] != '\0' && secret_is_setting(slice_of(name));
    secrets_add_setting(&history->secrets, slice_of(name), slice_of(value));
    struct history_setting setting = {copy_text(history, name),
                                      is_secret ? SECRET_MASK : copy_text(history, value)};
    ARRAY_PUSH(&history->nodes.items[node].config, setting);
}

int history_add_client(struct history *history, struct slice name)
{
    struct history_client client = {arena_copy(&history->arena, name).data};
    ARRAY_PUSH(&history->clients, client);
    return (int)history->clients.count - 1;
}

size_t history_invoke(struct history *history, const struct history_operation *operation)
{
    REQUIRE(operation->count > 0 && (size_t)operation->node < history->nodes.count &&
            (size_t)operation->client < history->clients.count);
    struct history_operation copy = *operation;
    copy.args = copy_args(history, operation->args, operation->count);
    copy.end = TIME_NEVER;
    copy.reply = NULL;
    ARRAY_PUSH(&history->operations, copy);
    return history->dropped + history->operations.count - 1;
}

/* In other replies, what follows "requirepass" may be data, and only a known password goes. */
static void mask_reply(const struct history_operation *operation, struct resp_value *reply)
{
    if (reply->type != RESP_ERROR && secret_is_reply(operation->args, operation->count)) {
        *reply = (struct resp_value){.type = RESP_BULK, .text = SLICE(SECRET_MASK)};
    }
    for (size_t i = 0; i < reply->count && slice_is(operation->args[0], "config"); i++) {
        if (secret_is_item(reply, i)) {
            reply->items[i].text = SLICE(SECRET_MASK);
        }
    }
}

/* A misspelt command has its password in a place that no table knows. */
static void mask_arguments(struct history *history, struct history_operation *operation)
{
    struct slice *args = ARENA_NEW(&history->arena, struct slice, operation->count);
    for (size_t i = 0; i < operation->count; i++) {
        args[i] = history_copy_masked(history, operation->args[i]);
    }
    operation->args = args;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* False if the operation has been dropped. */
static bool find_operation(const struct history *history, size_t number, size_t *index)
{
    const operation_numbers *kept = &history->kept;
    if (number >= history->dropped + kept->count) {
        *index = number - history->dropped;
        return true;
    }
    const size_t *found = kept->count == 0 ? NULL
                                           : bsearch(&number, kept->items, kept->count,
                                                     sizeof number, compare_numbers);
    *index = found != NULL ? (size_t)(found - kept->items) : 0;
    return found != NULL;
}

void history_complete(struct history *history, size_t operation, int64_t end,
                      const struct resp_value *reply)
{
    if (!find_operation(history, operation, &operation)) {
        return;
    }
    history->operations.items[operation].end = end;
    if (reply != NULL) {
        struct resp_value *copy = ARENA_NEW(&history->arena, struct resp_value, 1);
        copy_reply(history, copy, reply);
        mask_reply(&history->operations.items[operation], copy);
        if (reply->type == RESP_ERROR && slice_starts_with(reply->text, "ERR unknown")) {
            mask_arguments(history, &history->operations.items[operation]);
        }
        history->operations.items[operation].reply = copy;
    }
}

void history_set_client(struct history *history, int connection, int64_t since, int client)
{
    for (size_t i = history->operations.count;
         i-- > 0 && history->operations.items[i].start >= since;) {
        if (history->operations.items[i].connection == connection) {
            history->operations.items[i].client = client;
        }
    }
    for (size_t i = history->messages.count; i-- > 0 && history->messages.items[i].time >= since;) {
        if (history->messages.items[i].connection == connection) {
            history->messages.items[i].client = client;
        }
    }
}

void history_add_message(struct history *history, const struct history_message *message)
{
    struct resp_value *value = ARENA_NEW(&history->arena, struct resp_value, 1);
    copy_reply(history, value, message->value);
    ARRAY_PUSH(&history->messages, *message);
    ARRAY_LAST(&history->messages)->value = value;
}

void history_add_disconnect(struct history *history, const struct history_disconnect *disconnect)
{
    ARRAY_PUSH(&history->disconnects, *disconnect);
}

size_t history_add_event(struct history *history, const struct history_event *event)
{
    struct history_event copy = *event;
    copy.text = arena_copy(&history->arena, event->text);
    copy.by = arena_copy(&history->arena, event->by);
    if (!history_event_has_peer(event->kind) || event->node == NO_NODE) {
        copy.peer = NO_NODE;
    }
    ARRAY_PUSH(&history->events, copy);
    return history->events.count - 1;
}

void history_end_event(struct history *history, size_t event, int64_t end)
{
    history->events.items[event].end = end;
}

size_t history_add_link(struct history *history, const struct history_link *link)
{
    struct history_link copy = {
        .primary = link->primary,
        .replica = link->replica,
        .full = link->full,
        .offset = link->offset,
        .start = link->start,
        .closed = TIME_NEVER,
        .unrecorded_from = TIME_NEVER,
    };
    memcpy(copy.id, link->id, HISTORY_ID_SIZE - 1);
    ARRAY_PUSH(&history->links, copy);
    return history->links.count - 1;
}

bool history_is_bulk_key(const struct history *history, struct slice key)
{
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_UNRECORDED && event->text.length > 0 &&
            slice_equal(slice_head(key, event->text.length), event->text)) {
            return true;
        }
    }
    return false;
}

/* Only the commands that load and reap, which are sure to touch no other key. */
static bool is_bulk_command(const struct history *history, const struct history_command *command)
{
    if (command->count < 2) {
        return false;
    }
    struct slice name = command->args[0];
    bool one_key = slice_is(name, "set") || slice_is(name, "hset") || slice_is(name, "pexpireat") ||
                   (command->count == 2 && (slice_is(name, "del") || slice_is(name, "unlink")));
    return one_key && history_is_bulk_key(history, command->args[1]);
}

void history_stream(struct history *history, size_t link, const struct history_command *command)
{
    struct history_link *target = &history->links.items[link];
    if (command->count == 0 || is_bulk_command(history, command)) {
        return;
    }
    if (history->stream_count == HISTORY_MAX_STREAM) {
        target->unrecorded_from = MIN(target->unrecorded_from, command->seen);
        return;
    }
    struct history_command copy = *command;
    copy.args = copy_args(history, command->args, command->count);
    copy.delivered = TIME_NEVER;
    ARRAY_PUSH(&target->commands, copy);
    history->stream_count++;
}

void history_deliver(struct history *history, size_t link, int64_t offset, int64_t time)
{
    struct history_link *target = &history->links.items[link];
    while (target->delivered_count < target->commands.count &&
           target->commands.items[target->delivered_count].offset <= offset) {
        target->commands.items[target->delivered_count++].delivered = time;
    }
}

void history_ack(struct history *history, size_t link, int64_t offset, int64_t time)
{
    struct history_link *target = &history->links.items[link];
    /* A repeated offset tells nothing new, and an idle day would bring 86,400 of them. */
    if (target->acks.count == 0 || ARRAY_LAST(&target->acks)->offset != offset) {
        ARRAY_PUSH(&target->acks, (struct history_ack){time, offset});
    }
}

void history_close_link(struct history *history, size_t link, int64_t time)
{
    history->links.items[link].closed = time;
}

void history_add_sample(struct history *history, const struct history_sample *sample)
{
    ARRAY_PUSH(&history->samples, *sample);
}

size_t history_add_dump(struct history *history, const struct history_dump *dump)
{
    ARRAY_PUSH(&history->dumps, *dump);
    memset(&ARRAY_LAST(&history->dumps)->entries, 0, sizeof(dump->entries));
    return history->dumps.count - 1;
}

void history_add_entry(struct history *history, size_t dump, const struct history_entry *entry)
{
    struct history_entry copy = *entry;
    copy.key = arena_copy(&history->arena, entry->key);
    copy.type = arena_copy(&history->arena, entry->type);
    copy.digest = arena_copy(&history->arena, entry->digest);
    if (entry->field.data != NULL) {
        copy.field = arena_copy(&history->arena, entry->field);
    }
    ARRAY_PUSH(&history->dumps.items[dump].entries, copy);
}

static int64_t latest(int64_t so_far, int64_t start, int64_t end)
{
    return MAX(so_far, end == TIME_NEVER ? start : end);
}

int64_t history_duration(const struct history *history)
{
    int64_t last = 0;
    ARRAY_EACH(operation, &history->operations) {
        last = latest(last, operation->start, operation->end);
    }
    ARRAY_EACH(message, &history->messages) {
        last = MAX(last, message->time);
    }
    ARRAY_EACH(disconnect, &history->disconnects) {
        last = latest(last, disconnect->start, disconnect->end);
    }
    ARRAY_EACH(event, &history->events) {
        last = latest(last, event->start, event->end);
    }
    ARRAY_EACH(link, &history->links) {
        last = latest(last, link->start, link->closed);
        ARRAY_EACH(command, &link->commands) {
            last = latest(last, command->seen, command->delivered);
        }
    }
    ARRAY_EACH(sample, &history->samples) {
        last = latest(last, sample->start, sample->end);
    }
    ARRAY_EACH(dump, &history->dumps) {
        last = latest(last, dump->start, dump->end);
    }
    return last;
}
